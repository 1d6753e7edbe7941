//! Installing and removing skills. Grants belong to the skill that they were given to, and never pass to a namesake.

use nocturn_gate::{Caller, Grant};
use nocturn_tool::ToolError;

use super::{Found, SkillName};
use crate::Installer;
use crate::installer::{Drafts, Revocation};
use crate::source::{Entry, Kind, LockEdit};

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
        match put(installer, skill) {
            Ok(grants) => {
                dropped.extend(grants);
                report(skill, outcome);
            }
            Err(error) => report(skill, Outcome::Failed(format!("it cannot be copied: {error}"))),
        }
    }
    Ok(dropped)
}

/// Installs one skill, and returns the grants that were dropped.
pub(crate) fn install_one(installer: &Installer, skill: &Found) -> Result<Vec<Grant>, ToolError> {
    let _lock = installer.lock(&installer.skills.folder)?;
    put(installer, skill)
}

/// The caller holds the lock on the skills' folder.
fn put(installer: &Installer, skill: &Found) -> Result<Vec<Grant>, ToolError> {
    let name = &skill.document.name;
    let home = installer.skills.home(name);
    let draft = skill.draft(&home).map_err(ToolError::failed)?;
    installer.install(&home, Drafts::Whole(draft), revocation(name, skill.locked.as_ref()))
}

/// Removes one of the user's own skills, and returns the grants that went with it.
pub fn remove(installer: &Installer, name: &str) -> Result<Vec<Grant>, ToolError> {
    let _lock = installer.lock(&installer.skills.folder)?;
    let name = installer.skills.own(name)?;
    installer.remove(&installer.skills.home(&name), &revocation(&name, None))
}

fn revocation(name: &SkillName, locked: Option<&Entry>) -> Revocation {
    Revocation {
        callers: vec![Caller::Skill(name.to_string())],
        lock: Some(LockEdit::for_install(Kind::Skill, name, locked)),
        ..Revocation::default()
    }
}
