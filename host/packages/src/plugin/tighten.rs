//! A manifest, held against what the plugin's recordings show that it needs.

use std::collections::BTreeSet;
use std::path::Path;

use nocturn_gate::HostPattern;
use nocturn_runtime::{Needs, is_on_network};
use nocturn_tool::{ToolError, admits};
use nocturn_tools::base_tool;
use serde::Serialize;

use super::cases::recorded;
use super::{Case, Manifest, Permissions};

/// The narrowest `uses` and `hosts` under which every recording could have been made.
#[derive(Debug, Serialize)]
pub struct Tightening {
    /// The cage.
    pub uses: BTreeSet<String>,
    /// The ceiling.
    pub hosts: Vec<HostPattern>,
    /// How many recordings that rests on.
    pub recordings: usize,
    /// What the manifest has and no recording needs, in words.
    pub unneeded: Vec<String>,
    /// What a recording needs and the manifest lacks, in words.
    pub missing: Vec<String>,
    /// The plugin's tools of which there is no recording, and whose needs are therefore unknown.
    pub unrecorded: Vec<String>,
}

impl Tightening {
    /// Reads the recordings in the tests of the plugin in `folder`. It runs nothing.
    pub fn of(manifest: &Manifest, folder: &Path) -> Result<Self, ToolError> {
        let paths: Vec<_> = Case::find(folder)
            .into_iter()
            .filter(|path| recorded::is_recording(path))
            .collect();
        if paths.is_empty() {
            return Err(ToolError::usage(format!(
                "there is no recording in {0}; make one with `nocturn call --plugin {1} TOOL --record {0}/NAME.jsonl`",
                folder.join("tests").display(),
                folder.display()
            )));
        }
        let mut needs = Needs::default();
        let mut unrecorded: Vec<_> = manifest.tools.iter().map(|tool| tool.name.to_string()).collect();
        for path in &paths {
            let recording = recorded::read(path, folder)?;
            let call = recording.call_of(&manifest.name)?;
            unrecorded.retain(|tool| tool != call.tool);
            needs.add(&recording);
        }
        let permissions = Permissions::of(manifest);
        let uses = needs.uses();
        let hosts = needs.hosts();
        let mut narrowest = Permissions {
            uses: uses.clone(),
            hosts: Some(hosts.clone()),
            ..permissions.clone()
        };
        // A manifest is refused if a credential's host is not in `hosts`, so these have to go with theirs.
        narrowest
            .credentials
            .retain(|credential| hosts.iter().any(|host| host.includes(&credential.host)));
        if permissions.hosts.is_none()
            && !permissions
                .uses
                .iter()
                .any(|tool| base_tool(tool).is_some_and(is_on_network))
        {
            // With no way to the network, it needs no ceiling to keep it off.
            narrowest.hosts = None;
        }
        Ok(Self {
            recordings: paths.len(),
            unneeded: permissions.beyond(&narrowest),
            missing: needs.unmet(|tool| admits(&permissions.uses, tool), permissions.hosts.as_deref()),
            unrecorded,
            uses,
            hosts,
        })
    }
}
