//! What a plugin offers and can reach, in plain words or as JSON. Its author wrote much of this, so every part of
//! theirs stays on its own line and cannot pass for nocturn's.

use std::io::{self, Write};
use std::path::PathBuf;

use nocturn_gate::{Grant, Kind};
use nocturn_packages::plugin::{Instance, Language, Package, Permissions, Plugin};
use nocturn_packages::skill::SkillName;
use nocturn_packages::source::{Kind as Installed, Lock, Origin};
use nocturn_support::text::{clip, escape_line};
use nocturn_tool::Name;
use nocturn_tools::base_tool;
use nocturn_workspace::Workspace;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::{parameters, source, terminal};

#[derive(Serialize)]
pub struct Description<'a> {
    pub name: &'a Name,
    pub version: &'a str,
    pub description: &'a str,
    pub language: Language,
    pub digest: String,
    pub link: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    pub instance: Instance,
    pub skill: Option<SkillName>,
    pub tools: Vec<Offer<'a>>,
    #[serde(flatten)]
    pub permissions: Permissions,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grants: Option<Vec<Grant>>,
}

#[derive(Serialize)]
pub struct Offer<'a> {
    name: String,
    description: &'a str,
    parameters: &'a Map<String, Value>,
}

impl Offer<'_> {
    fn lines(&self, with_parameters: bool) -> Vec<String> {
        let mut lines = vec![format!("{}  {}", self.name, terminal::summary(self.description))];
        if with_parameters {
            let parameters = parameters::in_words(&self.parameters.clone().into());
            lines.extend(parameters.iter().map(|line| format!("  {line}")));
        }
        lines
    }
}

impl<'a> Description<'a> {
    pub fn of_package(package: &'a Package, link: Option<PathBuf>) -> Self {
        let manifest = &package.manifest;
        let offers = manifest.tools.iter();
        Self {
            name: &manifest.name,
            version: &manifest.version,
            description: &manifest.description,
            language: package.language(),
            digest: package.digest(),
            link,
            origin: None,
            instance: manifest.instance,
            tools: offers
                .map(|tool| Offer {
                    name: manifest.full_name(tool),
                    description: &tool.description,
                    parameters: &tool.parameters,
                })
                .collect(),
            permissions: Permissions::of(manifest),
            skill: None,
            grants: None,
        }
    }

    pub fn of_installed(plugin: &'a Plugin, workspace: &Workspace, lock: &Lock) -> Self {
        let plugins = workspace.plugins();
        let name = &plugin.manifest().name;
        Self {
            permissions: plugin.permissions().clone(),
            skill: plugins.skill_of(name),
            origin: lock.origin(workspace.installer(), Installed::Plugin, name),
            ..Self::of_package(plugin.package(), plugins.link_of(name))
        }
    }

    pub fn print(&self, json: bool) -> io::Result<()> {
        writeln!(
            io::stdout(),
            "{}",
            if json {
                terminal::json_line(self)
            } else {
                self.in_words(true)
            }
            .trim_end()
        )
    }

    pub fn row(&self) -> [String; 4] {
        let uses = if self.permissions.uses.is_empty() {
            "-".to_owned()
        } else {
            joined(&self.permissions.uses)
        };
        let linked = if self.link.is_some() { " (linked)" } else { "" };
        [
            self.name.to_string(),
            format!("{}{linked}", clip(self.version, 30)),
            uses,
            terminal::summary(self.description),
        ]
    }

    /// What it can reach comes last, so that no number of tools can push that off the screen.
    pub fn in_words(&self, with_parameters: bool) -> String {
        let version = clip(self.version, 30);
        let about = terminal::summary(self.description);
        let mut text = format!(
            "{}\n",
            escape_line(format!("{} {version}  {about}", self.name).trim_end())
        );
        let mut section = |heading: &str, lines: Vec<String>| {
            for (number, line) in lines.iter().enumerate() {
                text += &format!(
                    "  {:13}{}\n",
                    if number == 0 { heading } else { "" },
                    escape_line(line.trim_end())
                );
            }
        };
        section(
            "Tools",
            self.tools.iter().flat_map(|tool| tool.lines(with_parameters)).collect(),
        );
        section(
            "Skill",
            self.skill
                .iter()
                .map(|name| format!("{name}, whose scripts stay inside this cage"))
                .collect(),
        );
        section("Source", Vec::from_iter(self.origin.as_ref().map(source::in_full)));
        section("Digest", vec![self.digest.clone()]);
        section(
            "Linked to",
            self.link
                .iter()
                .map(|folder| format!("{}, where its code can change", folder.display()))
                .collect(),
        );
        section(
            "Instance",
            Vec::from_iter((self.instance == Instance::Kept).then(|| "kept from one call to the next".to_owned())),
        );
        section(
            "Headers",
            Vec::from_iter((!self.permissions.headers.is_empty()).then(|| joined(&self.permissions.headers))),
        );
        let credentials = self.permissions.credentials.iter();
        section(
            "Credentials",
            credentials
                .map(|it| format!("{}: sent to {} as {}", it.name, it.host, it.header))
                .collect(),
        );
        let Permissions {
            hosts, reads, writes, ..
        } = &self.permissions;
        let [reads_files, changes_files] = [Kind::Read, Kind::File].map(|kind| self.permissions.has_tool_for(kind));
        section("Reads", Vec::from_iter(reads_files.then(|| ceiling(reads, true))));
        section("Changes", Vec::from_iter(changes_files.then(|| ceiling(writes, true))));
        section("Hosts", vec![ceiling(hosts, self.permissions.has_tool_for(Kind::Net))]);
        section("Can use", self.uses());
        section(
            "Grants",
            self.grants
                .iter()
                .flatten()
                .map(|grant| grant.pattern.to_string())
                .collect(),
        );
        text
    }

    fn uses(&self) -> Vec<String> {
        let explain = |tool: &nocturn_tools::Definition| {
            let condition = match tool.gate {
                Some(Kind::Read) => "without asking, unless a rule says otherwise",
                Some(_) => "if the gate allows",
                None => "without asking",
            };
            format!("{}  {} ({condition})", tool.name, tool.description)
        };
        let lines: Vec<_> = self
            .permissions
            .uses
            .iter()
            .filter_map(|name| base_tool(name))
            .map(explain)
            .collect();
        if lines.is_empty() {
            vec!["no tool: it can only compute".to_owned()]
        } else {
            lines
        }
    }
}

/// A ceiling in words. Without one, it matters whether the plugin `has_tool` for what it is on.
fn ceiling(patterns: &Option<Vec<impl ToString>>, has_tool: bool) -> String {
    match patterns.as_deref() {
        Some(patterns @ [_, ..]) => format!("at most {}", joined(patterns.iter().map(ToString::to_string))),
        None if has_tool => "any that the gate allows".to_owned(),
        _ => "none".to_owned(),
    }
}

fn joined(things: impl IntoIterator<Item = impl ToString>) -> String {
    things
        .into_iter()
        .map(|thing| thing.to_string())
        .collect::<Vec<_>>()
        .join(", ")
}
