//! What the gate would say of one action that a user names. Nothing is done, asked or logged.

use std::sync::Arc;

use nocturn_fs::{Last, Reader, Root};
use nocturn_gate::{Action, Decision, Explanation, Kind, Mark, Nobody, Target, WrittenAction};
use nocturn_tool::ToolError;
use nocturn_tools::BASE_TOOLS;
use serde::Serialize;

use crate::{Role, Runtime};

/// The gate's answer to a question that was only asked.
#[derive(Debug, Serialize)]
pub struct Explained {
    /// The answer, and what gives it.
    #[serde(flatten)]
    pub explanation: Explanation,
    /// For a read of a private file, why it is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub private: Option<String>,
}

impl Runtime {
    /// What would become of `written`, if `role` wanted it.
    pub fn explain(&self, role: &Role, written: WrittenAction) -> Result<Explained, ToolError> {
        let run = self.gate.begin(Arc::new(Nobody), Mark::default());
        let reader = |root: &Root| Reader::new(root.clone(), run.view(&role.principal, root.id()));
        let change = |root: &Root, path: &str| reader(root).write_target(path, Last::Follow).map(|it| it.action());
        let of_action = |action: Action| (action.kind(), self.gate.explain(&role.principal, &action), None);
        let (kind, explanation, private) = match written {
            WrittenAction::Read(path) => {
                let reader = reader(&self.world.files);
                let target = reader.read_target(&path, Last::Follow)?;
                let location = reader.root().location_of(&target.path);
                let origin = reader
                    .root()
                    .private_files()
                    .origin_at(&location)
                    .map_err(ToolError::failed)?;
                let private = reader
                    .view()
                    .private_by(&target)
                    .or(origin.map(|from| format!("made of {from}")));
                (Kind::Read, self.gate.explain_read(&role.principal, &target), private)
            }
            WrittenAction::File(path) => of_action(change(&self.world.files, &path)?),
            WrittenAction::Memory(path) => of_action(change(&self.world.memory.open()?, &path)?),
            WrittenAction::Other(action) => of_action(action),
        };
        let explanation = if has_tool_for(role, kind) {
            explanation
        } else {
            Explanation {
                decision: Decision::Deny,
                by: "its cage, which has no tool for that".to_owned(),
            }
        };
        Ok(Explained { explanation, private })
    }
}

/// A role with a cage is a plugin's or a skill's, and so has only base tools.
fn has_tool_for(role: &Role, kind: Kind) -> bool {
    let kind = if kind == Kind::Send { Kind::Net } else { kind };
    role.tools.cage().is_none()
        || BASE_TOOLS
            .iter()
            .any(|tool| tool.gate == Some(kind) && role.tools.admits(tool.name))
}
