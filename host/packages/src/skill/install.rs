//! Installing and removing skills. Grants belong to the skill that they were given to, and never pass to a namesake.

use nocturn_gate::{Caller, Grant};
use nocturn_tool::ToolError;

use super::{Found, SkillName};
use crate::Installer;
use crate::installer::{Drafts, Revocation};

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
    let _lock = installer.lock(&installer.skills.folder)?;
    let mut dropped = Vec::new();
    for skill in skills {
        let name = &skill.document.name;
        let outcome = if installer.skills.has_own(name) {
            Outcome::Replaced
        } else {
            Outcome::Installed
        };
        let home = installer.skills.home(name);
        let installed = skill
            .draft(&home)
            .map_err(ToolError::failed)
            .and_then(|draft| installer.install(&home, Drafts::Whole(draft), revocation(name)));
        match installed {
            Ok(grants) => {
                dropped.extend(grants);
                report(skill, outcome);
            }
            Err(error) => report(skill, Outcome::Failed(format!("it cannot be copied: {error}"))),
        }
    }
    Ok(dropped)
}

/// Removes one of the user's own skills, and returns the grants that went with it.
pub fn remove(installer: &Installer, name: &str) -> Result<Vec<Grant>, ToolError> {
    let _lock = installer.lock(&installer.skills.folder)?;
    let name = installer.skills.own(name)?;
    installer.remove(&installer.skills.home(&name), &revocation(&name))
}

fn revocation(name: &SkillName) -> Revocation {
    Revocation {
        callers: vec![Caller::Skill(name.to_string())],
        ..Revocation::default()
    }
}
