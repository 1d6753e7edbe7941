//! Finding the skills in a folder that the user named. Whatever looks like one is either found or skipped with a reason.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use nocturn_runtime::Session;
use nocturn_support::folder::Draft;
use nocturn_support::text::suggestion;
use nocturn_support::units::Size;
use nocturn_tool::ToolError;
use serde::Serialize;

use super::search::{folder_name, is_among_skills, is_main, real_folder, search};
use super::{Contents, FILE_NAME, Links, ScriptStatus, SkillDocument, SkillName, SourceFolder, name_clashes, scripts};
use crate::Installer;
use crate::private_sources::ensure_none_private;
use crate::python::Packages;
use crate::source::Entry;

/// A skill that can be installed.
#[derive(Debug)]
pub struct Found {
    /// Its main file, from the folder that was searched.
    pub path: PathBuf,
    /// What that file says. The name is the one that it would be installed under.
    pub document: SkillDocument,
    /// What the lock would say of it, if it was fetched.
    pub locked: Option<Entry>,
    pub(crate) contents: Contents,
}

/// Something that looks like a skill, and is not installed.
#[derive(Debug, Serialize)]
pub struct Skipped {
    /// Where it is, from the folder that was searched.
    pub path: String,
    /// Why not.
    pub reason: String,
}

/// What a folder holds.
#[derive(Debug, Default)]
pub struct Survey {
    /// The skills, by name.
    pub found: Vec<Found>,
    /// The rest.
    pub skipped: Vec<Skipped>,
}

impl Skipped {
    pub(super) fn at(path: &Path, source: &SourceFolder, reason: String) -> Self {
        Self {
            path: source.relative(path).display().to_string(),
            reason,
        }
    }
}

impl Found {
    /// Fails if any of its files is private in the workspace of `session`.
    pub fn ensure_not_private(&self, session: &Session) -> Result<(), ToolError> {
        ensure_none_private(session, self.contents.sources())
    }

    /// How many files an install would copy, and their size together.
    pub fn extent(&self) -> (usize, Size) {
        (self.contents.paths().count(), self.contents.size())
    }

    /// Its scripts, and whether each could run beside `packages`.
    pub fn scripts(&self, packages: &Packages) -> Vec<ScriptStatus> {
        scripts::statuses(&self.contents.places(), self.document.allowed_tools.as_ref(), packages)
    }

    /// A copy of it that is ready to become the folder `destination`.
    pub(crate) fn draft(&self, destination: &Path) -> io::Result<Draft> {
        let draft = Draft::new(destination)?;
        self.contents.copy(&draft, Path::new("")).map(|()| draft)
    }

    /// Reads the skill whose main file is `main`.
    fn read(main: &Path, folder: &str, source: &SourceFolder, excludes: &dyn Fn(&str) -> bool) -> Result<Self, String> {
        source.resolve(main)?;
        let mut document = SkillDocument::read(main, folder)?;
        if main.file_name().is_some_and(|name| name != FILE_NAME) {
            document
                .deviations
                .push(format!("its file is not named {FILE_NAME}, in those capitals"));
        }
        let mut contents = Contents::list(main, source, &|name| {
            name.eq_ignore_ascii_case(FILE_NAME) || excludes(name)
        })?;
        document.deviations.append(&mut contents.warnings);
        Ok(Self {
            path: source.relative(main).to_owned(),
            document,
            locked: None,
            contents,
        })
    }

    /// The skill that the plugin in `source` brings, if it brings one.
    pub(crate) fn in_plugin(source: &SourceFolder, plugin: &str) -> Result<Option<Self>, ToolError> {
        let is_the_plugins_own = |name: &str| {
            name.starts_with('.')
                || name.to_lowercase().starts_with("plugin.")
                || ["installed.json", "skill", "target", "tests"].contains(&name)
        };
        let main = source
            .folder
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .filter(|path| is_main(path))
            .min();
        let read = |main: PathBuf| {
            let found = Self::read(&main, plugin, source, &is_the_plugins_own);
            found.map_err(|reason| ToolError::usage(format!("{} is not a skill: {reason}", main.display())))
        };
        main.map(read).transpose()
    }
}

impl Survey {
    /// Searches `folder` at every depth. A skill's main file stands for its folder.
    pub fn of(folder: &Path) -> Result<Self, ToolError> {
        Self::within(&SourceFolder::new(real_folder(folder)?))
    }

    /// Like [`Self::of`], for an install.
    pub fn for_install(installer: &Installer, folder: &Path, links: Links) -> Result<Self, ToolError> {
        let real = real_folder(folder)?;
        // The copy would take the original's place, without its `.git` or whatever else is left out.
        if real == installer.workspace
            || installer
                .skills
                .folder
                .canonicalize()
                .is_ok_and(|skills| real.starts_with(skills))
        {
            return Err(ToolError::usage(format!(
                "cannot install from {}, which is where skills are installed to; move them out of the workspace first",
                folder.display()
            )));
        }
        let mut survey = Self::within(&SourceFolder::without_own_data(real, &installer.workspace, links))?;
        let brought = installer.skills.of_plugins();
        for Found { document, .. } in &mut survey.found {
            let plugin = brought.get(&*document.name).and_then(|(_, plugin)| plugin.as_ref());
            document
                .deviations
                .extend(plugin.map(|plugin| format!("it hides the plugin {plugin}'s skill of that name")));
        }
        Ok(survey)
    }

    fn within(source: &SourceFolder) -> Result<Self, ToolError> {
        let mut survey = Self::default();
        let mut candidates = Vec::new();
        for main in search(source, &mut survey.skipped) {
            match Found::read(&main, &folder_name(&main), source, &|_| false) {
                Ok(found) => candidates.push(found),
                Err(reason) => survey.skipped.push(Skipped::at(&main, source, reason)),
            }
        }
        survey.found = name_clashes::resolve(candidates, source, &mut survey.skipped);
        // What a skill leaves out of its own folder is one of its warnings already, and not another skill.
        let homes: HashSet<_> = survey.found.iter().filter_map(|found| found.path.parent()).collect();
        survey.skipped.retain(|skipped| {
            let path = Path::new(&skipped.path);
            is_main(path) || is_among_skills(path) || !path.ancestors().any(|above| homes.contains(above))
        });
        survey.skipped.sort_by(|a, b| a.path.cmp(&b.path));
        if survey.found.is_empty() && survey.skipped.is_empty() {
            return Err(ToolError::usage(format!(
                "there is no {FILE_NAME} in {}, at any depth",
                source.folder.display()
            )));
        }
        Ok(survey)
    }

    /// Keeps only what these names mean: each is a skill's, or else a folder's.
    pub fn pick(&mut self, names: &[String]) -> Result<(), ToolError> {
        let wanted: Vec<_> = names.iter().map(|name| SkillName::normalised(name)).collect();
        let home = |skipped: &Skipped| {
            let path = Path::new(&skipped.path);
            SkillName::normalised(&folder_name(&if is_main(path) {
                path.to_owned()
            } else {
                path.join(FILE_NAME)
            }))
        };
        let taken: HashSet<_> = self.found.iter().map(|found| found.document.name.clone()).collect();
        let is_meant = |name: &SkillName, found: &Found| {
            found.document.name == *name
                || !taken.contains(name) && SkillName::normalised(&folder_name(&found.path)) == *name
        };
        let is_here = |name: &&SkillName| {
            self.found.iter().any(|it| is_meant(name, it)) || self.skipped.iter().any(|it| home(it) == **name)
        };
        if let Some(name) = wanted.iter().find(|name| !is_here(name)) {
            let meant = suggestion(name, self.found.iter().map(|found| &*found.document.name));
            return Err(ToolError::usage(format!(
                "the folder has no skill named `{name}`{meant}"
            )));
        }
        self.found
            .retain(|found| wanted.iter().any(|name| is_meant(name, found)));
        self.skipped.retain(|skipped| wanted.contains(&home(skipped)));
        Ok(())
    }
}
