//! `nocturn plugin install`, `list`, `show` and `remove`

use std::path::Path;

use nocturn_packages::plugin::{self, CredentialSpec, Installation};
use nocturn_packages::skill::Links;
use nocturn_packages::source::{Kind, Origin, Source};
use nocturn_support::text::escape_line;
use nocturn_workspace::Workspace;

use super::describe::Description;
use super::languages::is_stale;
use crate::args::Global;
use crate::exit::Stop;
use crate::source;
use crate::terminal::{self, Console, Table};

/// Installs from `source`, or else from `folder`.
pub async fn install(
    folder: &Path,
    source: Option<Source>,
    link: bool,
    links: Links,
    global: &Global,
) -> Result<(), Stop> {
    let workspace = global.open()?;
    let fetched = source::fetch(source, &workspace).await?;
    let plan = match &fetched {
        Some(fetched) => fetched.plugin(workspace.installer())?,
        None => Installation::plan(workspace.installer(), folder, link, links)?,
    };
    let session = Console::new().session(&workspace);
    plan.ensure_not_private(&session)?;
    plugin::check(&session, &plan.package).await?;
    let name = plan.package.manifest.name.clone();
    for deviation in plan.skill.iter().flat_map(|skill| &skill.document.deviations) {
        terminal::warn(&format!("its skill: {}", escape_line(deviation)));
    }
    if fetched.is_none() && is_stale(folder, &plan.package) {
        terminal::warn(
            "its sources are newer than what was built from them; run `nocturn plugin build`, and install again",
        );
    }
    let credentials = plan.permissions.credentials.clone();
    terminal::confirm(
        &plan_in_words(&plan, &workspace),
        &format!("Install {name}?"),
        global.yes,
    )
    .await?;
    let dropped = plan.install(workspace.installer())?;
    terminal::say(&format!("Installed {name}.{}", terminal::dropped(&dropped)));
    remind_of_secrets(&name, &credentials, &workspace);
    if global.json { show(&name, global) } else { Ok(()) }
}

/// What the user agrees to with an install.
pub fn plan_in_words(plan: &Installation, workspace: &Workspace) -> String {
    let description = Description {
        skill: plan.skill.as_ref().map(|skill| skill.document.name.clone()),
        origin: plan.locked.as_ref().map(|entry| Origin {
            source: entry.source.clone(),
            modified: false,
        }),
        ..Description::of_package(&plan.package, plan.link.clone())
    };
    let lock = source::lock_or_warn(workspace);
    let earlier = lock.find(Kind::Plugin, description.name).map(|entry| &entry.source.url);
    let moved = earlier
        .filter(|earlier| plan.locked.as_ref().is_none_or(|new| new.source.url != **earlier))
        .map(|earlier| format!("The installed one came from somewhere else: {earlier}\n"));
    description.in_words(false) + &upgrade_in_words(plan) + &moved.unwrap_or_default()
}

/// Says how to set those of a plugin's credentials that have no value.
pub fn remind_of_secrets(plugin: &str, credentials: &[CredentialSpec], workspace: &Workspace) {
    if credentials.is_empty() {
        return;
    }
    let stored = workspace.vault().list().unwrap_or_default();
    for secret in credentials.iter().map(|credential| credential.of_plugin(plugin).secret) {
        if !stored.iter().any(|(name, _)| *name == secret) {
            terminal::say(&format!("To give it its credential, run: nocturn secret set {secret}"));
        }
    }
}

/// How an upgrade's permissions differ from those that it replaces.
pub fn upgrade_in_words(plan: &Installation) -> String {
    let Some(previous) = &plan.previous else {
        return String::new();
    };
    let lines = |verb, things: Vec<String>| {
        things
            .iter()
            .map(|thing| format!("  {verb} {thing}\n"))
            .collect::<String>()
    };
    let gained = lines("+ gains", plan.permissions.beyond(previous));
    let lost = lines("- loses", previous.beyond(&plan.permissions));
    let grants = if plan.keeps_grants() {
        "asks for nothing new, so its grants are kept"
    } else {
        "asks for more, so its grants are dropped"
    };
    let is_kept = |old: &&CredentialSpec| {
        plan.permissions
            .credentials
            .iter()
            .any(|new| (&new.name, &new.host) == (&old.name, &old.host))
    };
    let stranded = previous.credentials.iter().filter(|old| !is_kept(old));
    let deleted = lines(
        "- deletes",
        stranded
            .map(|old| format!("any value stored as {} for {}", old.name, old.host))
            .collect(),
    );
    let skill = plan.skill.as_ref().map(|skill| {
        let gained = lines("+ gains", plan.skill_gains());
        format!(
            "Its skill {} is replaced too, and so loses any grants of its own.\n{gained}",
            skill.document.name
        )
    });
    format!("\nThis replaces the installed one. It {grants}.\n{gained}{lost}{deleted}") + &skill.unwrap_or_default()
}

pub fn list(global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    let loaded = workspace.plugins().all().into_iter();
    let loaded: Vec<_> = loaded
        .filter_map(|(_, plugin)| plugin.inspect_err(|error| terminal::warn(&error.message)).ok())
        .collect();
    let lock = source::lock_or_warn(&workspace);
    let descriptions: Vec<_> = loaded
        .iter()
        .map(|plugin| Description::of_installed(plugin, &workspace, &lock))
        .collect();
    let when_empty = "No plugin is installed.";
    if descriptions.iter().all(|description| description.origin.is_none()) {
        let table = Table {
            headings: ["PLUGIN", "VERSION", "USES", "DESCRIPTION"],
            row: Description::row,
            when_empty,
        };
        return Ok(table.print(&descriptions, global.json)?);
    }
    let table = Table {
        headings: ["PLUGIN", "VERSION", "SOURCE", "USES", "DESCRIPTION"],
        row: |description: &Description<'_>| {
            let [name, version, uses, about] = description.row();
            let origin = description.origin.as_ref().map_or("-".to_owned(), source::in_brief);
            [name, version, origin, uses, about]
        },
        when_empty,
    };
    Ok(table.print(&descriptions, global.json)?)
}

pub fn show(name: &str, global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    let plugin = workspace.plugins().get(name)?;
    let mut grants = workspace.gate().grants().list()?;
    grants.retain(|grant| grant.caller == *plugin.caller());
    Ok(Description {
        grants: Some(grants),
        ..Description::of_installed(&plugin, &workspace, &source::lock_or_warn(&workspace))
    }
    .print(global.json)?)
}

pub async fn remove(name: &str, global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    let plugins = workspace.plugins();
    if let Some(folder) = plugins.originals_of(&plugins.existing(name)?) {
        let warning = format!(
            "This deletes {} and all that is in it, which may be your only copy.",
            folder.display()
        );
        terminal::confirm(
            &warning,
            &format!("Remove {name}, its files and its grants?"),
            global.yes,
        )
        .await?;
    } else {
        terminal::confirm_removal(name, global.yes).await?;
    }
    terminal::say(&format!(
        "Removed {name}.{}",
        terminal::dropped(&plugin::remove(workspace.installer(), name)?)
    ));
    Ok(())
}
