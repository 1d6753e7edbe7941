//! The skills that a workspace has: those under `skills/`, and behind them those that its plugins bring.
//!
//! A skill's name is its folder's, so finding one reads no other.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nocturn_gate::InstallId;
use nocturn_support::folder;
use nocturn_support::store::Stamp;
use nocturn_support::text::{clip, escape_line, suggestion};
use nocturn_tool::{Code, Name, ToolError};
use nocturn_tools::{Audience, BASE_TOOLS, SkillFolders};

use super::{Contents, FILE_NAME, ScriptStatus, SkillDocument, SkillName, SourceFolder, scripts};
use crate::plugin::{Permissions, Registry};
use crate::python::Packages;

/// A workspace's skills.
#[derive(Debug)]
pub struct Library {
    pub(crate) folder: PathBuf,
    plugins: Arc<Registry>,
}

/// An installed skill.
#[derive(Debug)]
pub struct Skill {
    /// What its main file says. The name is the one that it is installed under.
    pub document: SkillDocument,
    /// The plugin that brought it.
    pub plugin: Option<Name>,
    /// Where its files are.
    pub folder: PathBuf,
}

/// A skill's folder, and the plugin that brought it.
type Place = (PathBuf, Option<Name>);

impl Library {
    /// The skills in `folder`, and those that `plugins` bring.
    pub fn new(folder: PathBuf, plugins: Arc<Registry>) -> Self {
        Self { folder, plugins }
    }

    /// Every skill by name, or the reason why it cannot be read.
    pub fn all(&self) -> Vec<Result<Skill, ToolError>> {
        self.places()
            .iter()
            .map(|(name, place)| Skill::read(name, place.clone()))
            .collect()
    }

    /// The names of the skills that models may know of, sorted. A skill is read only when it is reached.
    pub fn names_for_models(&self) -> impl Iterator<Item = String> {
        self.names_for(Audience::Model, "")
    }

    /// Those of them that come after `last`.
    pub fn names_for_models_after(&self, last: &str) -> impl Iterator<Item = String> {
        self.names_for(Audience::Model, last)
    }

    /// Something that differs whenever a skill has been installed, replaced or removed.
    pub fn stamp(&self) -> [Option<Stamp>; 2] {
        [&self.folder, self.plugins.folder()].map(|folder| Stamp::of(folder).ok())
    }

    /// The skill with this name, however that is spelt.
    pub fn get(&self, name: &str) -> Result<Skill, ToolError> {
        let (name, place) = self.find(name, Audience::User)?;
        Skill::read(&name, place)
    }

    /// The same for a model, to which a skill that is kept from it is as one that is not installed.
    pub fn get_for_model(&self, name: &str) -> Result<Skill, ToolError> {
        let (name, place) = self.find(name, Audience::Model)?;
        Skill::read(&name, place)
    }

    /// Which install of the skill `name` is here now.
    pub fn install_id(&self, name: &str) -> Option<InstallId> {
        Some(InstallId::of(self.get(name).ok()?.folder.join(FILE_NAME)))
    }

    /// Whether the user has installed a skill with this name.
    pub fn has_own(&self, name: &SkillName) -> bool {
        self.home(name).symlink_metadata().is_ok()
    }

    /// The name of the user's own skill that `name` means, whether or not it can be read.
    pub fn own(&self, name: &str) -> Result<SkillName, ToolError> {
        match self.find(name, Audience::User)? {
            (name, (_, None)) => Ok(name),
            (name, (_, Some(plugin))) => Err(ToolError::usage(format!(
                "the skill {name} comes and goes with the plugin {plugin}; remove that instead"
            ))),
        }
    }

    /// The tools that a skill's scripts have, not counting their way to its own files.
    pub fn permissions_of(&self, skill: &Skill) -> Result<Permissions, ToolError> {
        let mut permissions = match &skill.plugin {
            // Its credentials stay the plugin's alone.
            Some(plugin) => Permissions {
                credentials: Vec::new(),
                ..self.plugins.get(plugin)?.permissions().clone()
            },
            None => Permissions {
                uses: BASE_TOOLS.iter().map(|tool| tool.name.to_owned()).collect(),
                ..Permissions::default()
            },
        };
        if let Some(allowed) = &skill.document.allowed_tools {
            permissions.uses.retain(|tool| allowed.contains(tool));
        }
        Ok(permissions)
    }

    /// Which skill would hide which, if `plugin` brought one with this name.
    pub(crate) fn clash(&self, name: &SkillName, plugin: &Name) -> Option<String> {
        if self.has_own(name) {
            return Some(format!("your own skill {name} hides it"));
        }
        let (other, ..) = self
            .plugins
            .skills()
            .into_iter()
            .find(|(other, skill, _)| skill == name && other != plugin)?;
        Some(if *other < **plugin {
            format!("the plugin {other}'s skill {name} hides it")
        } else {
            format!("it hides the plugin {other}'s skill {name}")
        })
    }

    pub(super) fn home(&self, name: &SkillName) -> PathBuf {
        self.folder.join(&**name)
    }

    fn find(&self, written: &str, audience: Audience) -> Result<(SkillName, Place), ToolError> {
        let written = clip(written, 200);
        if written.contains(['/', '\\']) {
            return Err(
                Code::InvalidArgs.because(format!("`{}` is a path, and not a skill's name", escape_line(&written)))
            );
        }
        let name = SkillName::normalised(&written);
        let place = if self.has_own(&name) {
            Some((self.home(&name), None))
        } else {
            self.of_plugins().remove(&*name)
        };
        let place = place.filter(|place| is_shown(&name, place, audience));
        place.map(|place| (name, place)).ok_or_else(|| {
            let names = Vec::from_iter(self.names_for(audience, ""));
            let meant = suggestion(&written, names.iter().map(String::as_str));
            Code::NotFound.because(format!(
                "no skill named `{}` is installed{meant}",
                escape_line(&written)
            ))
        })
    }

    fn names_for(&self, audience: Audience, after: &str) -> impl Iterator<Item = String> {
        self.places()
            .into_iter()
            .filter(move |(name, place)| name.as_str() > after && is_shown(name, place, audience))
            .map(|(name, _)| name)
    }

    fn places(&self) -> BTreeMap<String, Place> {
        let own = folder::names(&self.folder)
            .into_iter()
            .map(|name| (name.clone(), (self.folder.join(name), None)));
        self.of_plugins().into_iter().chain(own).collect()
    }

    /// Of two plugins that bring skills of one name, the first in the alphabet wins.
    pub(super) fn of_plugins(&self) -> BTreeMap<String, Place> {
        self.plugins
            .skills()
            .into_iter()
            .rev()
            .map(|(plugin, name, folder)| (name.to_string(), (folder, Some(plugin))))
            .collect()
    }
}

/// Whether `audience` may know of a skill. One that cannot be read is shown, so that asking for it tells why.
fn is_shown(name: &str, place: &Place, audience: Audience) -> bool {
    audience == Audience::User
        || Skill::read(name, place.clone())
            .ok()
            .is_none_or(|skill| skill.document.is_for_models)
}

impl SkillFolders for Library {
    fn folder(&self, name: &str, audience: Audience) -> Result<(String, PathBuf), ToolError> {
        self.find(name, audience)
            .map(|(name, (folder, _))| (name.to_string(), folder))
    }
}

impl Skill {
    fn read(name: &str, (folder, plugin): Place) -> Result<Self, ToolError> {
        let read = name.parse().and_then(|name: SkillName| {
            Ok(SkillDocument {
                name: name.clone(),
                ..SkillDocument::read(&folder.join(FILE_NAME), &name)?
            })
        });
        let document = read.map_err(|reason| {
            let advice = match &plugin {
                Some(plugin) => format!("install the plugin {plugin} again"),
                None => "move it out of the workspace, and add it with `nocturn skill install`".to_owned(),
            };
            Code::Failed.because(format!(
                "the skill in {} cannot be read: {reason}; {advice}",
                folder.display()
            ))
        })?;
        Ok(Self {
            document,
            plugin,
            folder,
        })
    }

    /// Its scripts, and whether each can run beside `packages`.
    pub fn scripts(&self, packages: &Packages) -> Result<Vec<ScriptStatus>, ToolError> {
        let places: Vec<_> = self
            .files()?
            .into_iter()
            .map(|path| (path.clone(), self.folder.join(path)))
            .collect();
        Ok(scripts::statuses(
            &places,
            self.document.allowed_tools.as_ref(),
            packages,
        ))
    }

    /// The paths of its other files.
    pub fn files(&self) -> Result<Vec<String>, ToolError> {
        let failed =
            |reason: String| Code::Failed.because(format!("cannot list the skill {}: {reason}", self.document.name));
        let folder = self.folder.canonicalize().map_err(|error| failed(error.to_string()))?;
        let contents =
            Contents::list(&folder.join(FILE_NAME), &SourceFolder::new(folder), &|_| false).map_err(failed)?;
        Ok(contents
            .paths()
            .filter(|path| *path != Path::new(FILE_NAME))
            .map(|path| path.display().to_string())
            .collect())
    }
}
