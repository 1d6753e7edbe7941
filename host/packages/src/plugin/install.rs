//! Installing and removing. A plugin's grants never outlive what the user agreed to when they gave them.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use nocturn_gate::{Caller, Grant};
use nocturn_runtime::Session;
use nocturn_secrets::SecretEdits;
use nocturn_support::folder::Draft;
use nocturn_support::store::{Store, StoreError};
use nocturn_tool::{Name, ToolError};

use super::registry::{PIN, Pin, SKILL};
use super::{Package, Permissions, Use};
use crate::Installer;
use crate::installer::{Drafts, Revocation};
use crate::plugin::CredentialSpec;
use crate::private_sources::ensure_none_private;
use crate::skill::{Found, Links, SkillName, SourceFolder};
use crate::source::{Entry, Kind, LockEdit};

/// An install that has been checked, and waits for the user's consent.
#[derive(Debug)]
pub struct Installation {
    /// What would be installed.
    pub package: Package,
    /// What it could touch.
    pub permissions: Permissions,
    /// The folder that it would run from, instead of a copy.
    pub link: Option<PathBuf>,
    /// What the plugin that it would replace can touch.
    pub previous: Option<Permissions>,
    /// The skill that it brings.
    pub skill: Option<Found>,
    /// What the scripts of the skill that it would replace can use.
    previous_skill: Permissions,
    /// What the lock would say of it, if it was fetched.
    pub locked: Option<Entry>,
    /// Whether its files are already in the workspace, where the user put them.
    is_in_place: bool,
}

impl Installation {
    /// Reads the plugin in `source`, and works out what installing it would mean. Nothing changes yet.
    pub fn plan(installer: &Installer, source: &Path, link: bool, links: Links) -> Result<Self, ToolError> {
        let package = Package::read_to_install(source, &installer.workspace, links)?;
        let source = source.canonicalize().map_err(StoreError::io("read", source))?;
        let name = &package.manifest.name;
        let home = installer.plugins.home(&package.manifest.name);
        let is_in_place = home.canonicalize().is_ok_and(|home| home == source);
        if links == Links::Anywhere && (link || is_in_place) {
            return Err(ToolError::usage(
                "--follow-links makes a copy, and this plugin would run from its own folder",
            ));
        }
        let pin = installer.plugins.pin(name)?;
        if pin.as_ref().is_none_or(|pin| pin.is_in_place) && !is_in_place && home.symlink_metadata().is_ok() {
            return Err(in_the_way(&home));
        }
        ensure_no_collision(installer, &package)?;
        let mut skill = Found::in_plugin(
            &SourceFolder::without_own_data(source.clone(), &installer.workspace, links),
            name,
        )?;
        if let Some(Found { document, .. }) = &mut skill {
            document.deviations.extend(installer.skills.clash(&document.name, name));
        }
        let adds_a_skill = skill.is_some() && pin.as_ref().is_none_or(|pin| pin.skill.is_none());
        if is_in_place && adds_a_skill && home.join(SKILL).symlink_metadata().is_ok() {
            return Err(in_the_way(&home.join(SKILL)));
        }
        let link = (link && !is_in_place).then_some(source);
        let old_skill = installer
            .plugins
            .skill_of(name)
            .and_then(|it| installer.skills.get(&it).ok());
        let previous_skill = old_skill
            .filter(|it| it.plugin.is_some())
            .map(|it| Entry::permissions_of_skill(&it.document));
        let previous = pin.map(|pin| pin.permissions);
        Ok(Self {
            permissions: Permissions::of(&package.manifest),
            package,
            link,
            previous,
            skill,
            previous_skill: previous_skill.unwrap_or_default(),
            locked: None,
            is_in_place,
        })
    }

    /// Fails if any of its files, or of its skill's, is private in the workspace of `session`.
    pub fn ensure_not_private(&self, session: &Session) -> Result<(), ToolError> {
        ensure_none_private(session, self.package.sources())?;
        self.skill
            .iter()
            .try_for_each(|skill| skill.ensure_not_private(session))
    }

    /// Installs exactly what was planned, and returns the grants that were dropped.
    pub fn install(mut self, installer: &Installer) -> Result<Vec<Grant>, ToolError> {
        let _lock = installer.lock_plugins()?;
        let name = &self.package.manifest.name;
        // Another process may have installed something while the user was deciding.
        ensure_no_collision(installer, &self.package)?;
        self.previous = installer.plugins.pin(name)?.map(|pin| pin.permissions);
        let home = &installer.plugins.home(name);
        let held = installer.plugins.credentials_of(name);
        let claims = |all: &[CredentialSpec]| Vec::from_iter(all.iter().map(|it| it.of_plugin(name)));
        let secrets = if held == self.permissions.credentials {
            SecretEdits::default()
        } else {
            let prefix = CredentialSpec::prefix_of(name);
            installer
                .vault
                .edits_to_rebind(&prefix, &claims(&held), &claims(&self.permissions.credentials))?
        };
        let skill = self.skill.as_ref().map(|skill| &skill.document.name);
        let callers = revoked(installer, name, self.keeps_grants(), skill);
        let lock = Some(LockEdit::for_install(Kind::Plugin, name, self.locked.as_ref()));
        installer.install(home, self.draft(home)?, Revocation { callers, secrets, lock })
    }

    /// Its whole folder or, if its files are in place, only its pin and its skill.
    fn draft(&self, home: &Path) -> Result<Drafts, StoreError> {
        let failed = StoreError::io("write", home);
        let pin = Pin {
            link: self.link.clone(),
            tools: full_names(&self.package),
            permissions: self.permissions.clone(),
            skill: self.skill.as_ref().map(|skill| skill.document.name.clone()),
            uses_all: self.package.manifest.uses.contains(&Use::All),
            is_in_place: self.is_in_place,
        };
        if self.is_in_place {
            let draft = Draft::of_file(&home.join(PIN)).map_err(failed)?;
            Store::new(draft.path().to_owned()).write(pin)?;
            let skill = self
                .skill
                .as_ref()
                .map(|skill| skill.draft(&home.join(SKILL)))
                .transpose()
                .map_err(failed)?;
            return Ok(Drafts::Entries([draft].into_iter().chain(skill).collect()));
        }
        let draft = Draft::new(home).map_err(failed)?;
        if self.link.is_none() {
            copy(&self.package, &draft).map_err(failed)?;
        }
        self.skill
            .iter()
            .try_for_each(|skill| skill.contents.copy(&draft, SKILL.as_ref()))
            .map_err(failed)?;
        Store::new(draft.path().join(PIN)).write(pin)?;
        Ok(Drafts::Whole(draft))
    }

    /// What the scripts of its skill gain, in words. They still have only those tools that the plugin has too.
    pub fn skill_gains(&self) -> Vec<String> {
        let own = self.skill.as_ref().map(|it| Entry::permissions_of_skill(&it.document));
        Kind::Skill.beyond(&own.unwrap_or_default(), &self.previous_skill)
    }

    /// Whether it replaces a plugin, and asks for nothing more than that one had.
    pub fn keeps_grants(&self) -> bool {
        self.previous
            .as_ref()
            .is_some_and(|previous| self.permissions.beyond(previous).is_empty())
    }
}

/// Removes a plugin and its secrets, whether or not it loads, and returns the grants that went with it.
pub fn remove(installer: &Installer, name: &str) -> Result<Vec<Grant>, ToolError> {
    let _lock = installer.lock_plugins()?;
    let name = installer.plugins.existing(name)?;
    let secrets = match installer.vault.edits_to_remove(&CredentialSpec::prefix_of(&name)) {
        // A vault that cannot be opened need not keep a plugin that never had a credential.
        Err(_) if installer.plugins.credentials_of(&name).is_empty() => SecretEdits::default(),
        edits => edits?,
    };
    let callers = revoked(installer, &name, false, None);
    let lock = Some(LockEdit::Forget(Kind::Plugin, name.to_string()));
    installer.remove(&installer.plugins.home(&name), &Revocation { callers, secrets, lock })
}

/// The plugin unless it `keeps_own` grants, the skill that it had, and the one that it brings now.
fn revoked(installer: &Installer, name: &Name, keeps_own: bool, new_skill: Option<&SkillName>) -> Vec<Caller> {
    let old_skill = installer.plugins.skill_of(name);
    // Where the user has a skill of the same name, the grants are that one's.
    let skills = old_skill
        .iter()
        .chain(new_skill)
        .filter(|skill| !installer.skills.has_own(skill));
    let own = (!keeps_own).then(|| Caller::Plugin(name.to_string()));
    skills
        .map(|skill| Caller::Skill(skill.to_string()))
        .chain(own)
        .collect()
}

fn ensure_no_collision(installer: &Installer, package: &Package) -> Result<(), ToolError> {
    let name = &package.manifest.name;
    let tools = full_names(package);
    let held = installer
        .plugins
        .pin(name)
        .ok()
        .flatten()
        .map(|pin| pin.tools)
        .unwrap_or_default();
    if let Some((tool, server)) = tools
        .difference(&held)
        .find_map(|it| Some((it, installer.servers.owner_of(it)?)))
    {
        let server = server.name();
        return Err(ToolError::usage(format!(
            "the name {tool} belongs to the MCP server {server}; rename [mcp.{server}] in nocturn.toml"
        )));
    }
    for other in installer
        .plugins
        .names()
        .iter()
        .filter_map(|other| other.parse::<Name>().ok())
        .filter(|other| other != name)
    {
        // On some file systems the two would be one folder.
        if other.eq_ignore_ascii_case(name) {
            return Err(ToolError::usage(format!(
                "the plugin {other} is installed, and {name} differs only in letter case"
            )));
        }
        let taken = installer
            .plugins
            .pin(&other)
            .ok()
            .flatten()
            .map(|pin| pin.tools)
            .unwrap_or_default();
        if let Some(tool) = tools.intersection(&taken).next() {
            return Err(ToolError::usage(format!(
                "the plugin {other} already has a tool named {tool}"
            )));
        }
    }
    Ok(())
}

/// Only what runs is copied, and from memory: what the user was shown.
fn copy(package: &Package, draft: &Draft) -> io::Result<()> {
    let mut files = package.files().into_iter();
    files.try_for_each(|(name, _, content)| draft.write(name, content))
}

fn in_the_way(path: &Path) -> ToolError {
    ToolError::usage(format!(
        "{} is in the way, and nocturn did not put it there; move it away",
        path.display()
    ))
}

fn full_names(package: &Package) -> BTreeSet<String> {
    package
        .manifest
        .tools
        .iter()
        .map(|tool| package.manifest.full_name(tool))
        .collect()
}
