//! `nocturn skill list`, `show` and `remove`

use std::collections::BTreeSet;
use std::io::{self, Write};

use nocturn_packages::python::Packages;
use nocturn_packages::skill::{self, ScriptStatus, Skill, SkillName};
use nocturn_packages::source::{Kind, Lock, Origin};
use nocturn_support::text::{escape_block, escape_line};
use nocturn_workspace::Workspace;
use serde::Serialize;

use super::on_one_line;
use crate::args::Global;
use crate::exit::Stop;
use crate::source;
use crate::terminal::{self, Table};

#[derive(Serialize)]
struct Summary {
    name: SkillName,
    /// `user`, or `plugin:<name>`.
    source: String,
    description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<Origin>,
}

#[derive(Serialize)]
struct Details {
    #[serde(flatten)]
    summary: Summary,
    uses: BTreeSet<String>,
    files: Vec<String>,
    scripts: Vec<ScriptStatus>,
    instructions: String,
    #[serde(skip)]
    is_for_models: bool,
}

impl Summary {
    fn of(skill: &Skill, workspace: &Workspace, lock: &Lock) -> Self {
        let source = skill
            .plugin
            .as_ref()
            .map_or("user".to_owned(), |plugin| format!("plugin:{plugin}"));
        Self {
            name: skill.document.name.clone(),
            source,
            description: skill.document.description.clone(),
            origin: match &skill.plugin {
                Some(_) => None,
                None => lock.origin(workspace.installer(), Kind::Skill, &skill.document.name),
            },
        }
    }
}

pub fn list(global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    let lock = source::lock_or_warn(&workspace);
    let skills = workspace.skills().all().into_iter();
    let skills = skills.filter_map(|skill| skill.inspect_err(|error| terminal::warn(&error.message)).ok());
    let row = |skill: &Summary| {
        [
            skill.name.to_string(),
            skill
                .origin
                .as_ref()
                .map_or_else(|| skill.source.clone(), source::in_brief),
            terminal::summary(&on_one_line(&skill.description)),
        ]
    };
    let table = Table {
        headings: ["SKILL", "SOURCE", "DESCRIPTION"],
        row,
        when_empty: "No skill is installed.",
    };
    Ok(table.print(
        &skills
            .map(|skill| Summary::of(&skill, &workspace, &lock))
            .collect::<Vec<_>>(),
        global.json,
    )?)
}

pub fn show(name: &str, global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    let skill = workspace.skills().get(name).map_err(Stop::usage)?;
    let summary = Summary::of(&skill, &workspace, &source::lock_or_warn(&workspace));
    let uses = workspace.skills().permissions_of(&skill)?.uses;
    let files = skill.files()?;
    let details = Details {
        summary,
        uses,
        files,
        scripts: skill.scripts(&Packages::of(workspace.folder()))?,
        instructions: skill.document.instructions,
        is_for_models: skill.document.is_for_models,
    };
    Ok(writeln!(
        io::stdout(),
        "{}",
        if global.json {
            terminal::json_line(&details)
        } else {
            in_words(details)
        }
    )?)
}

fn in_words(
    Details {
        summary,
        uses,
        files,
        scripts,
        instructions,
        is_for_models,
    }: Details,
) -> String {
    let listed = |things: Vec<String>| {
        if things.is_empty() {
            "none".to_owned()
        } else {
            escape_line(&things.join(", ")).into_owned()
        }
    };
    let description = on_one_line(&summary.description);
    let about = escape_line(&description);
    let uses = listed(Vec::from_iter(uses));
    let files = listed(files);
    let scripts: String = scripts
        .iter()
        .map(|script| format!("  Script  {}\n", super::in_words(script)))
        .collect();
    let models = if is_for_models {
        ""
    } else {
        "  Models  are not told of it\n"
    };
    let name = &summary.name;
    let source = summary.origin.as_ref().map_or(summary.source, source::in_full);
    format!(
        "{name}  {about}\n  Source  {source}\n  Tools   {uses}\n  Files   {files}\n{scripts}{models}\n{}",
        escape_block(&instructions)
    )
}

pub async fn remove(name: &str, global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    let name = workspace.skills().own(name).map_err(Stop::usage)?;
    terminal::confirm_removal(&name, global.yes).await?;
    terminal::say(&format!(
        "Removed {name}.{}",
        terminal::dropped(&skill::remove(workspace.installer(), &name)?)
    ));
    Ok(())
}
