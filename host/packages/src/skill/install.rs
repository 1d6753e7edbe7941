//! Installing and removing skills. Grants belong to the skill that they were given to, and never pass to a namesake.

use nocturn_gate::{Caller, Grant};
use nocturn_support::store::lock_beside;
use nocturn_tool::ToolError;

use super::{Found, SkillName};
use crate::Installer;
use crate::installer::{Change, Files, SecretChange};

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

/// Installs each skill atomically, and tells `report` how it went. Returns the grants that were dropped.
pub fn install(
    installer: &Installer,
    skills: &[Found],
    mut report: impl FnMut(&Found, Outcome),
) -> Result<Vec<Grant>, ToolError> {
    let _lock = lock_beside(&installer.skills.folder)?;
    let mut dropped = Vec::new();
    for skill in skills {
        let name = &skill.document.name;
        let outcome = if installer.skills.has_own(name) {
            Outcome::Replaced
        } else {
            Outcome::Installed
        };
        match skill.draft(&installer.skills.home(name)) {
            Ok(draft) => {
                dropped.extend(commit(installer, name, Files::Put(vec![draft]))?);
                report(skill, outcome);
            }
            Err(error) => report(skill, Outcome::Failed(format!("it cannot be copied: {error}"))),
        }
    }
    Ok(dropped)
}

/// Removes one of the user's own skills, and returns the grants that went with it.
pub fn remove(installer: &Installer, name: &str) -> Result<Vec<Grant>, ToolError> {
    let _lock = lock_beside(&installer.skills.folder)?;
    commit(installer, &installer.skills.own(name)?, Files::Remove)
}

fn commit(installer: &Installer, name: &SkillName, files: Files) -> Result<Vec<Grant>, ToolError> {
    let revoked = vec![Caller::Skill(name.to_string())];
    installer.commit(Change {
        home: &installer.skills.home(name),
        files,
        revoked,
        secrets: SecretChange::None,
    })
}
