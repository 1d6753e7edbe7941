//! Installing and removing. A plugin's grants never outlive what the user agreed to when they gave them.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use nocturn_gate::{Caller, Grant};
use nocturn_support::folder::{self, Draft};
use nocturn_support::store::{Store, lock_beside};
use nocturn_tool::{Code, Name, ToolError};

use super::registry::{PIN, Pin, SKILL};
use super::{Package, Reach, Use};
use crate::Workspace;
use crate::plugin::CredentialSpec;
use crate::skill::{Bounds, Found, SkillName};

/// An install that has been checked, and waits for the user's consent.
#[derive(Debug)]
pub struct Installation {
    /// What would be installed.
    pub package: Package,
    /// What it could touch.
    pub reach: Reach,
    /// The folder that it would run from, instead of a copy.
    pub link: Option<PathBuf>,
    /// What the plugin that it would replace can touch.
    pub previous: Option<Reach>,
    /// The skill that it brings.
    pub skill: Option<Found>,
    /// Whether its files are already in the workspace, where the user put them.
    is_in_place: bool,
}

impl Installation {
    /// Whether it replaces a plugin, and asks for nothing more than that one had.
    pub fn keeps_grants(&self) -> bool {
        self.previous.as_ref().is_some_and(|previous| self.reach.beyond(previous).is_empty())
    }
}

impl Workspace {
    /// Reads the plugin in `source`, and works out what installing it would mean. Nothing changes yet.
    pub fn plan_install(&self, source: &Path, link: bool) -> Result<Installation, ToolError> {
        let package = Package::read(source)?;
        let source = source.canonicalize().map_err(failed("read", source))?;
        let (name, home) = (&package.manifest.name, self.plugins.home(&package.manifest.name));
        let is_in_place = home.canonicalize().is_ok_and(|home| home == source);
        let pin = self.plugins.pin(name)?;
        if pin.as_ref().is_none_or(|pin| pin.is_in_place) && !is_in_place && home.symlink_metadata().is_ok() {
            return Err(in_the_way(&home));
        }
        self.ensure_no_collision(&package)?;
        let mut skill = Found::in_plugin(&Bounds::sparing(source.clone(), self.folder()), name)?;
        if let Some(Found { document, .. }) = &mut skill {
            document.deviations.extend(self.skills.clash(&document.name, name));
        }
        let adds_a_skill = skill.is_some() && pin.as_ref().is_none_or(|pin| pin.skill.is_none());
        if is_in_place && adds_a_skill && home.join(SKILL).symlink_metadata().is_ok() {
            return Err(in_the_way(&home.join(SKILL)));
        }
        let (link, previous) = ((link && !is_in_place).then_some(source), pin.map(|pin| pin.reach));
        Ok(Installation { reach: Reach::of(&package.manifest), package, link, previous, skill, is_in_place })
    }

    /// Installs exactly what was planned, and returns the grants that were dropped.
    pub fn install(&self, mut plan: Installation) -> Result<Vec<Grant>, ToolError> {
        let _lock = lock_beside(&self.plugins.folder).map_err(|error| Code::Failed.because(error))?;
        let name = plan.package.manifest.name.clone();
        // Another process may have installed something while the user was deciding.
        self.ensure_no_collision(&plan.package)?;
        plan.previous = self.plugins.pin(&name)?.map(|pin| pin.reach);
        let keeps_grants = plan.keeps_grants();
        let Installation { package, reach, link, skill, is_in_place, .. } = plan;

        let home = self.plugins.home(&name);
        // For a plugin that is in place, the draft is only of its skill.
        let (destination, skill_folder) = if is_in_place { (home.join(SKILL), "") } else { (home.clone(), SKILL) };
        let drafted = Draft::new(&destination).and_then(|draft| {
            if link.is_none() && !is_in_place {
                copy(&package, &draft)?;
            }
            skill.iter().try_for_each(|skill| skill.contents.copy(&draft, skill_folder.as_ref())).map(|()| draft)
        });
        let draft = drafted.map_err(failed("write", &home))?;
        let (uses_all, skill) = (package.manifest.uses.contains(&Use::All), skill.map(|skill| skill.document.name));
        let pin = Pin { link, tools: full_names(&package), reach, uses_all, is_in_place, skill: skill.clone() };
        let pin_in = |folder: &Path| {
            Store::new(folder.join(PIN)).write(pin.clone()).map_err(|error| Code::Failed.because(error))
        };
        if !is_in_place {
            pin_in(draft.path())?;
        }
        // Secrets and grants go once the draft is whole, so that a full disk costs none, and before the plugin comes, so
        // that a crash in between leaves less permitted and never more.
        let held = self.plugins.credentials_of(&name);
        if held != pin.reach.credentials {
            let claims = |all: &[CredentialSpec]| Vec::from_iter(all.iter().map(|it| it.of_plugin(&name)));
            self.vault.rebind(&CredentialSpec::prefix_of(&name), &claims(&held), &claims(&pin.reach.credentials))?;
        }
        let dropped = self.forget_plugin(&name, keeps_grants, skill.as_ref())?;
        if is_in_place {
            pin_in(&home)?;
        }
        if !is_in_place || skill.is_some() {
            draft.commit().map_err(failed("write", &home))?;
        }
        Ok(dropped)
    }

    /// Removes a plugin and its secrets, whether or not it loads, and returns the grants that went with it.
    pub fn remove_plugin(&self, name: &str) -> Result<Vec<Grant>, ToolError> {
        let _lock = lock_beside(&self.plugins.folder).map_err(|error| Code::Failed.because(error))?;
        let name = self.plugins.existing(name)?;
        // A vault that cannot be opened need not keep a plugin that never had a credential.
        self.vault
            .remove_under(&CredentialSpec::prefix_of(&name))
            .or_else(|error| if self.plugins.credentials_of(&name).is_empty() { Ok(()) } else { Err(error) })?;
        let (dropped, home) = (self.forget_plugin(&name, false, None)?, self.plugins.home(&name));
        folder::remove(&home).map_err(failed("remove", &home))?;
        Ok(dropped)
    }

    /// Drops a plugin's grants, and those of the skill that it had and of the one that it brings now.
    fn forget_plugin(
        &self,
        name: &Name,
        keeps_own: bool,
        new_skill: Option<&SkillName>,
    ) -> Result<Vec<Grant>, ToolError> {
        let old_skill = self.plugins.skill_of(name);
        // Where the user has a skill of the same name, the grants are that one's.
        let skills = old_skill.iter().chain(new_skill).filter(|skill| !self.skills.has_own(skill));
        let own = (!keeps_own).then(|| Caller::Plugin(name.to_string()));
        self.forget(skills.map(|skill| Caller::Skill(skill.to_string())).chain(own))
    }

    fn ensure_no_collision(&self, package: &Package) -> Result<(), ToolError> {
        let (name, tools) = (&package.manifest.name, full_names(package));
        let held = self.plugins.pin(name).ok().flatten().map(|pin| pin.tools).unwrap_or_default();
        if let Some((tool, server)) = tools.difference(&held).find_map(|it| Some((it, self.servers.owner_of(it)?))) {
            let server = server.name();
            return Err(ToolError::usage(format!(
                "the name {tool} belongs to the MCP server {server}; rename [mcp.{server}] in nocturn.toml"
            )));
        }
        for other in
            self.plugins.names().iter().filter_map(|other| other.parse::<Name>().ok()).filter(|other| other != name)
        {
            // On some file systems the two would be one folder.
            if other.eq_ignore_ascii_case(name) {
                return Err(ToolError::usage(format!(
                    "the plugin {other} is installed, and {name} differs only in letter case"
                )));
            }
            let taken = self.plugins.pin(&other).ok().flatten().map(|pin| pin.tools).unwrap_or_default();
            if let Some(tool) = tools.intersection(&taken).next() {
                return Err(ToolError::usage(format!("the plugin {other} already has a tool named {tool}")));
            }
        }
        Ok(())
    }
}

/// Only what runs is copied, and from memory: what the user was shown.
fn copy(package: &Package, draft: &Draft) -> io::Result<()> {
    let files = [(package.document.path(), package.document.text().as_bytes()), (&package.code_path, &package.code)];
    files
        .iter()
        .try_for_each(|(path, content)| draft.write(path.file_name().unwrap_or_default().to_ascii_lowercase(), content))
}

fn in_the_way(path: &Path) -> ToolError {
    ToolError::usage(format!("{} is in the way, and nocturn did not put it there; move it away", path.display()))
}

fn full_names(package: &Package) -> BTreeSet<String> {
    package.manifest.tools.iter().map(|tool| package.manifest.full_name(tool)).collect()
}

fn failed<'a>(verb: &'static str, path: &'a Path) -> impl Fn(io::Error) -> ToolError + 'a {
    move |error| Code::Failed.because(format!("cannot {verb} {}: {error}", path.display()))
}
