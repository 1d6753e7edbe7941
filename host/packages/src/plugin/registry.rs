//! The installed plugins: one folder each under `plugins/`, with a pin that records what the user agreed to.
//!
//! A plugin is read when one of its tools is first wanted, and again when its files have changed. So plugins cost a
//! run nothing unless it uses them, and a running host sees an install without a restart.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use nocturn_gate::{Caller, InstallId};
use nocturn_runtime::Context;
use nocturn_secrets::Credential;
use nocturn_support::store::{Format, Stamp, Store};
use nocturn_support::text::{shell_word, suggestion};
use nocturn_support::{folder, lock};
use nocturn_tool::{Name, Tool, ToolError, ToolSource};
use serde::{Deserialize, Serialize};

use super::{CredentialSpec, Package, Permissions, Plugin};
use crate::installer::ensure_finished;
use crate::skill::SkillName;

pub(crate) const PIN: &str = "installed.json";

/// The folder, in an installed plugin's, of the skill that it brought.
pub(crate) const SKILL: &str = "skill";

/// What was agreed at install. It lives in the plugin's folder, so one rename installs both.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Pin {
    /// For a linked plugin, the folder that has its files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link: Option<PathBuf>,
    /// The full names of the tools that it had, which no other plugin can take.
    pub tools: BTreeSet<String>,
    #[serde(rename = "reach")]
    pub permissions: Permissions,
    /// The name of the skill that it brought.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skill: Option<SkillName>,
    /// Whether its cage was written as `*`. If not, a `*` in its manifest asks for more.
    #[serde(default)]
    pub uses_all: bool,
    /// Whether the user put its files here, so that they may be the only copy.
    #[serde(default)]
    pub is_in_place: bool,
}

impl Format for Pin {
    /// Version 2 has `reads` and `writes`, and methods and paths in `hosts`.
    const VERSION: u32 = 2;
}

/// A workspace's installed plugins.
#[derive(Debug)]
pub struct Registry {
    pub(super) folder: PathBuf,
    loaded: Mutex<HashMap<Name, Arc<Loaded>>>,
}

#[derive(Debug)]
struct Loaded {
    plugin: Arc<Plugin>,
    pin: Pin,
    /// The files that it was read from, as they were.
    sources: Vec<(PathBuf, Option<Stamp>)>,
}

impl Registry {
    /// The plugins in `folder`, which is not touched yet.
    pub fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            loaded: Mutex::default(),
        }
    }

    /// Every plugin by name, each loaded or with the reason why it is not.
    pub fn all(&self) -> Vec<(String, Result<Arc<Plugin>, ToolError>)> {
        let load = |name: String| {
            let plugin = self.get(&name);
            (name, plugin)
        };
        let names = self.names();
        // A kept instance ends with a plugin that another process has removed.
        lock(&self.loaded).retain(|name, _| names.binary_search_by(|other| other.as_str().cmp(name)).is_ok());
        names.into_iter().map(load).collect()
    }

    /// The plugin with this name.
    pub fn get(&self, name: &str) -> Result<Arc<Plugin>, ToolError> {
        Ok(self.load(&self.existing(name)?)?.plugin.clone())
    }

    /// The folder that a linked plugin's files are in.
    pub fn link_of(&self, name: &str) -> Option<PathBuf> {
        self.pin(&name.parse().ok()?).ok()??.link
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    /// The credentials that a plugin was installed with.
    pub(crate) fn credentials_of(&self, name: &Name) -> Vec<CredentialSpec> {
        self.pin(name)
            .ok()
            .flatten()
            .map(|pin| pin.permissions.credentials)
            .unwrap_or_default()
    }

    /// The secrets that the installed plugins ask for.
    pub fn credentials(&self) -> Vec<Credential> {
        let plugins = self.names().into_iter().filter_map(|name| name.parse::<Name>().ok());
        plugins
            .flat_map(|plugin| {
                self.credentials_of(&plugin)
                    .into_iter()
                    .map(move |it| it.of_plugin(&plugin))
            })
            .collect()
    }

    /// A plugin's folder, unless it is known to hold only copies that an install made.
    pub fn originals_of(&self, name: &Name) -> Option<PathBuf> {
        let is_copy = matches!(self.pin(name), Ok(Some(pin)) if !pin.is_in_place);
        Some(self.home(name)).filter(|home| !is_copy && !home.is_symlink())
    }

    /// The name of the skill that a plugin brought.
    pub fn skill_of(&self, name: &Name) -> Option<SkillName> {
        self.pin(name).ok()??.skill
    }

    /// The plugin that has the tool with this full name.
    pub fn owner_of(&self, tool: &str) -> Result<Option<Arc<Plugin>>, ToolError> {
        let mut newcomer = None;
        let mut failure = None;
        // `a_b_c` may be the tool `b_c` of `a`, or `c` of `a_b`.
        for (at, _) in tool.match_indices('_').take_while(|(at, _)| *at < Name::LONGEST) {
            let (name, rest) = tool.split_at(at);
            let Some(name) = name.parse().ok().filter(|name| self.home(name).exists()) else {
                continue;
            };
            match self.load(&name) {
                Ok(loaded) if loaded.plugin.tool(rest.get(1..).unwrap_or_default()).is_err() => {}
                Ok(loaded) if loaded.pin.tools.contains(tool) => return Ok(Some(loaded.plugin.clone())),
                // A linked plugin has gained this tool since it was installed.
                Ok(loaded) => newcomer = Some(loaded.plugin.clone()),
                // A stray folder with a reserved name must not break the base tools.
                Err(_) if name.ensure_free("a plugin").is_err() && !self.home(&name).join(PIN).exists() => {}
                Err(error) => failure = Some(error),
            }
        }
        failure.map_or(Ok(newcomer), Err)
    }

    pub(super) fn home(&self, name: &Name) -> PathBuf {
        self.folder.join(&**name)
    }

    /// Which install of the plugin `name` is here now.
    pub fn install_id(&self, name: &str) -> Option<InstallId> {
        Some(InstallId::of(self.home(&self.existing(name).ok()?).join(PIN)))
    }

    /// `name`, if a folder of that name is here.
    pub fn existing(&self, name: &str) -> Result<Name, ToolError> {
        let parsed: Name = name.parse().map_err(ToolError::usage)?;
        if self.home(&parsed).symlink_metadata().is_ok() {
            return Ok(parsed);
        }
        let meant = suggestion(name, self.names().iter().map(String::as_str));
        Err(ToolError::usage(format!(
            "no plugin named `{name}` is installed{meant}"
        )))
    }

    pub(super) fn pin(&self, name: &Name) -> Result<Option<Pin>, ToolError> {
        let path = self.home(name).join(PIN);
        path.exists()
            .then(|| Store::new(path).read().map_err(ToolError::failed))
            .transpose()
    }

    pub(crate) fn names(&self) -> Vec<String> {
        folder::names(&self.folder)
    }

    /// The skills that plugins bring: the plugin, the skill's name and its folder, in the plugins' order.
    pub(crate) fn skills(&self) -> Vec<(Name, SkillName, PathBuf)> {
        let brought = |name: Name| Some((name.clone(), self.skill_of(&name)?, self.home(&name).join(SKILL)));
        self.names()
            .iter()
            .filter_map(|name| brought(name.parse().ok()?))
            .collect()
    }

    fn load(&self, name: &Name) -> Result<Arc<Loaded>, ToolError> {
        let mut loaded = lock(&self.loaded);
        let is_current =
            |known: &&Arc<Loaded>| known.sources.iter().all(|(path, stamp)| Stamp::of(path).ok() == *stamp);
        if let Some(known) = loaded.get(name).filter(is_current) {
            return Ok(known.clone());
        }
        loaded.remove(name);
        let fresh = self
            .read(name)
            .map_err(|error| ToolError::usage(format!("the plugin {name} cannot load: {error}")))?;
        Ok(loaded.entry(name.clone()).or_insert(Arc::new(fresh)).clone())
    }

    fn read(&self, name: &Name) -> Result<Loaded, ToolError> {
        let stamped = |path: &Path| (path.to_owned(), Stamp::of(path).ok());
        let home = self.home(name);
        let install = InstallId::of(home.join(PIN));
        let mut sources = vec![stamped(&home.join(PIN))];
        let pin = self.pin(name)?;
        let link = pin.as_ref().and_then(|pin| pin.link.as_deref());
        let folder = link.unwrap_or(&home);
        sources.push(stamped(folder));
        let package = Package::read_installed(folder)?;
        ensure_finished(&home)?;
        sources.extend([package.document.path(), &package.code_path].map(stamped));

        let flag = if link.is_some() { "--link " } else { "" };
        let folder = folder.display().to_string();
        let refused = |why: String| {
            ToolError::usage(format!(
                "{why}; run `nocturn plugin install {flag}{}`",
                shell_word(&folder)
            ))
        };
        let pin = pin.ok_or_else(|| refused("it was never installed".to_owned()))?;
        if package.manifest.name != *name {
            return Err(refused(format!("its manifest now names it {}", package.manifest.name)));
        }
        let permissions = if pin.uses_all {
            Permissions::within(&package.manifest, &pin.permissions.uses)
        } else {
            Permissions::of(&package.manifest)
        };
        let extra = permissions.beyond(&pin.permissions);
        if !extra.is_empty() {
            return Err(refused(format!(
                "since it was installed, its manifest has come to ask for {}",
                extra.join(", ")
            )));
        }
        let plugin = Plugin::new(package, Caller::Plugin(name.to_string()), permissions, Some(install));
        Ok(Loaded {
            plugin: Arc::new(plugin),
            pin,
            sources,
        })
    }
}

impl ToolSource<Context> for Registry {
    fn find(&self, name: &str) -> Result<Option<Arc<dyn Tool<Context>>>, ToolError> {
        let Some(plugin) = self.owner_of(name)? else {
            return Ok(None);
        };
        Ok(Some(plugin.offer(plugin.tool(
            name.get(plugin.manifest().name.len() + 1..).unwrap_or_default(),
        )?)))
    }

    fn list(&self) -> Vec<Arc<dyn Tool<Context>>> {
        let plugins: Vec<_> = self.all().into_iter().filter_map(|(_, plugin)| plugin.ok()).collect();
        plugins.iter().flat_map(Plugin::tools).collect()
    }
}
