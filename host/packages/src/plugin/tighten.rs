//! A manifest, held against what the plugin's recordings show that it needs.

use std::collections::BTreeSet;
use std::path::Path;

use nocturn_gate::{Kind, NetPattern, PathPattern};
use nocturn_runtime::Needs;
use nocturn_tool::{ToolError, admits};
use serde::Serialize;

use super::cases::recorded;
use super::{Case, Manifest, Permissions};

/// The narrowest cage and ceilings under which every recording could have been made.
#[derive(Debug, Serialize)]
pub struct Tightening {
    /// The cage.
    pub uses: BTreeSet<String>,
    /// The ceiling on hosts.
    pub hosts: Vec<NetPattern>,
    /// The ceiling on reads, if that cage has a way to read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reads: Option<Vec<PathPattern>>,
    /// The ceiling on changes, if it has a way to make one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub writes: Option<Vec<PathPattern>>,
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
        let hosts = needs.hosts(permissions.hosts.as_deref().unwrap_or_default());
        let mut narrowest = Permissions {
            uses: uses.clone(),
            hosts: Some(hosts.clone()),
            ..permissions.clone()
        };
        // A manifest is refused if a credential's host is not in `hosts`, so these have to go with theirs.
        narrowest
            .credentials
            .retain(|credential| hosts.iter().any(|host| host.hosts().includes(&credential.host)));
        // With no way to the network or to files, it needs no ceiling to keep it off them.
        if permissions.hosts.is_none() && !permissions.has_tool_for(Kind::Net) {
            narrowest.hosts = None;
        }
        let [reads, writes] = [Kind::Read, Kind::File].map(|kind| narrowest.has_tool_for(kind));
        narrowest.reads = reads.then(|| needs.reads());
        narrowest.writes = writes.then(|| needs.writes());
        Ok(Self {
            recordings: paths.len(),
            unneeded: permissions.beyond(&narrowest),
            missing: needs.unmet(|tool| admits(&permissions.uses, tool), &permissions.ceilings()),
            unrecorded,
            uses,
            hosts,
            reads: narrowest.reads,
            writes: narrowest.writes,
        })
    }
}
