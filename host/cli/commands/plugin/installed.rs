//! `nocturn plugin install`, `list`, `show` and `remove`

use std::path::Path;

use nocturn_packages::plugin::{self, CredentialSpec, Installation};
use nocturn_packages::skill::Links;
use nocturn_support::text::escape_line;

use super::describe::Description;
use super::languages::is_stale;
use crate::args::Global;
use crate::exit::Stop;
use crate::terminal::{self, Console, Table};

pub async fn install(folder: &Path, link: bool, links: Links, global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    let plan = Installation::plan(workspace.installer(), folder, link, links)?;
    let session = Console::new().session(&workspace);
    plan.ensure_not_private(&session)?;
    plugin::check(&session, &plan.package).await?;
    let name = plan.package.manifest.name.clone();
    let skill = plan.skill.as_ref().map(|skill| skill.document.name.clone());
    let description = Description {
        skill,
        ..Description::of_package(&plan.package, plan.link.clone())
    }
    .in_words()
        + &changes(&plan);
    for deviation in plan.skill.iter().flat_map(|skill| &skill.document.deviations) {
        terminal::warn(&format!("its skill: {}", escape_line(deviation)));
    }
    if is_stale(folder, &plan.package) {
        terminal::warn(
            "its sources are newer than what was built from them; run `nocturn plugin build`, and install again",
        );
    }
    let credentials = plan.permissions.credentials.clone();
    terminal::confirm(&description, &format!("Install {name}?"), global.yes).await?;
    let dropped = plan.install(workspace.installer())?;
    terminal::say(&format!("Installed {name}.{}", terminal::dropped(&dropped)));
    let stored = if credentials.is_empty() {
        Vec::new()
    } else {
        workspace.vault().list().unwrap_or_default()
    };
    for secret in credentials.iter().map(|credential| credential.of_plugin(&name).secret) {
        if !stored.iter().any(|(name, _)| *name == secret) {
            terminal::say(&format!("To give it its credential, run: nocturn secret set {secret}"));
        }
    }
    if global.json { show(&name, global) } else { Ok(()) }
}

/// How an upgrade's permissions differ from those that it replaces.
fn changes(plan: &Installation) -> String {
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
    format!("\nThis replaces the installed one. It {grants}.\n{gained}{lost}{deleted}")
}

pub fn list(global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    let loaded = workspace.plugins().all().into_iter();
    let loaded: Vec<_> = loaded
        .filter_map(|(_, plugin)| plugin.inspect_err(|error| terminal::warn(&error.message)).ok())
        .collect();
    let descriptions: Vec<_> = loaded
        .iter()
        .map(|plugin| Description::of_installed(plugin, &workspace))
        .collect();
    let headings = ["PLUGIN", "VERSION", "USES", "DESCRIPTION"];
    Ok(Table {
        headings,
        row: Description::row,
        when_empty: "No plugin is installed.",
    }
    .print(&descriptions, global.json)?)
}

pub fn show(name: &str, global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    let plugin = workspace.plugins().get(name)?;
    let mut grants = workspace.gate().grants().list()?;
    grants.retain(|grant| grant.caller == *plugin.caller());
    Ok(Description {
        grants: Some(grants),
        ..Description::of_installed(&plugin, &workspace)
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
