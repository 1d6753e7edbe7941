//! Installing and removing skills. Grants belong to the skill that they were given to, and never pass to a namesake.

use std::path::Path;

use nocturn_gate::{Caller, Grant};
use nocturn_support::folder::{self, Draft};
use nocturn_support::store::lock_beside;
use nocturn_tool::{Code, ToolError};

use super::Found;
use crate::Workspace;

/// What became of one skill.
#[derive(Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It is new.
    Installed,
    /// It took the place of one with its name.
    Replaced,
    /// It could not be copied, for this reason. One that it would have replaced is still there.
    Failed(String),
}

impl Workspace {
    /// Installs each skill atomically, and tells `report` how it went. Returns the grants that were dropped.
    pub fn install_skills(
        &self,
        skills: &[Found],
        mut report: impl FnMut(&Found, Outcome),
    ) -> Result<Vec<Grant>, ToolError> {
        let _lock = lock_beside(&self.skills.folder).map_err(|error| Code::Failed.because(error))?;
        let mut dropped = Vec::new();
        for skill in skills {
            let name = &skill.document.name;
            let outcome = if self.skills.has_own(name) { Outcome::Replaced } else { Outcome::Installed };
            let drafted = Draft::new(&self.skills.home(name))
                .and_then(|draft| skill.contents.copy(&draft, Path::new("")).map(|()| draft));
            // After the copy, so that a full disk costs no grants, and before the skill comes, so that a crash keeps none.
            if drafted.is_ok() {
                dropped.extend(self.forget([Caller::Skill(name.to_string())])?);
            }
            let copied = drafted.and_then(Draft::commit);
            report(
                skill,
                copied.map_or_else(|error| Outcome::Failed(format!("it cannot be copied: {error}")), |()| outcome),
            );
        }
        Ok(dropped)
    }

    /// Removes one of the user's own skills, and returns the grants that went with it.
    pub fn remove_skill(&self, name: &str) -> Result<Vec<Grant>, ToolError> {
        let _lock = lock_beside(&self.skills.folder).map_err(|error| Code::Failed.because(error))?;
        let name = self.skills.own(name)?;
        let (dropped, home) = (self.forget([Caller::Skill(name.to_string())])?, self.skills.home(&name));
        folder::remove(&home)
            .map_err(|error| Code::Failed.because(format!("cannot remove {}: {error}", home.display())))?;
        Ok(dropped)
    }
}
