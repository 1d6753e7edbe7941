//! `nocturn private`

use std::path::{Path, PathBuf};

use nocturn_gate::{Caller, RelativePath, WrittenAction};
use nocturn_support::text::escape_line;
use nocturn_workspace::Workspace;
use serde::Serialize;

use crate::args::Global;
use crate::exit::Stop;
use crate::terminal::{self, Table};

pub const EXAMPLES: &str = "\
Examples:
  nocturn private list
  nocturn private forget out/report.md
  nocturn private forget --mnt ~/notes out    # all that is in a folder";

const REMINDER: &str = "reminder:";

/// The workspace's own folders that can hold something private: how its name starts, the folder, and how its file ends.
const OWN_FOLDERS: [(&str, &str, &str); 2] = [("memory:", "memory", ""), ("chat:", "chats", ".jsonl")];

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// List what has become private, by being written, copied or moved after a private file was read
    List,
    /// Make one of those ordinary again
    #[command(after_help = EXAMPLES)]
    Forget {
        /// As `list` names it: a path from the root, a whole path, memory:NOTE, chat:ID or reminder:ID
        #[arg(value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
        name: String,
    },
}

#[derive(Serialize)]
struct Row {
    path: String,
    /// A private file that it may be made of.
    from: String,
}

pub fn run(command: Command, global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    let Command::Forget { name } = command else {
        let table = Table {
            headings: ["PRIVATE", "MADE OF"],
            row: |row: &Row| [row.path.clone(), row.from.clone()],
            when_empty: "Nothing has become private. What `private` in nocturn.toml or --private names is not listed.",
        };
        return Ok(table.print(&list(&workspace)?, global.json)?);
    };
    let count = forget(&workspace, &name)?;
    let role = workspace.role_of(Caller::Direct)?;
    let rule = workspace
        .runtime()
        .explain(&role, WrittenAction::Read(name.clone()))
        .ok()
        .and_then(|it| it.private);
    let name = escape_line(&name);
    match (count, rule) {
        (_, Some(rule)) => Err(Stop::failed(format!(
            "{name} is private for as long as `{rule}` names it"
        ))),
        (0, None) => Err(Stop::failed(format!(
            "{name} is not private; see `nocturn private list`"
        ))),
        (_, None) => {
            terminal::say(&format!("{name} is no longer private."));
            Ok(())
        }
    }
}

fn list(workspace: &Workspace) -> Result<Vec<Row>, Stop> {
    let world = &workspace.runtime().world;
    let files = world.files.private_files().list()?.into_iter();
    let files = files.filter(|(location, _)| location.symlink_metadata().is_ok());
    let mut rows: Vec<_> = files
        .map(|(location, from)| Row {
            path: name_of(workspace, &location),
            from,
        })
        .collect();
    for reminder in world.reminders.waiting()? {
        let path = format!("{REMINDER}{}", reminder.id);
        rows.extend(reminder.origin().map(|from| Row {
            path,
            from: from.to_owned(),
        }));
    }
    Ok(rows)
}

fn name_of(workspace: &Workspace, location: &Path) -> String {
    let own = OWN_FOLDERS.iter().find_map(|(start, folder, end)| {
        let inside =
            spellings(workspace.folder().join(folder)).find_map(|folder| location.strip_prefix(folder).ok())?;
        Some(format!("{start}{}", inside.to_str()?.strip_suffix(end)?))
    });
    let in_root = || {
        Some(
            workspace
                .runtime()
                .world
                .files
                .folders()?
                .names_of(location)
                .next()?
                .to_string(),
        )
    };
    own.or_else(in_root).unwrap_or_else(|| location.display().to_string())
}

/// How many things were private under `name`.
fn forget(workspace: &Workspace, name: &str) -> Result<usize, Stop> {
    let world = &workspace.runtime().world;
    if let Some(id) = name.strip_prefix(REMINDER) {
        return Ok(world.reminders.forget_privacy(id)?.into());
    }
    let own = OWN_FOLDERS.iter().find_map(|(start, folder, end)| {
        Some(
            workspace
                .folder()
                .join(folder)
                .join(format!("{}{end}", name.strip_prefix(start)?)),
        )
    });
    // The first part of a path may be the name of an added folder.
    let in_root = RelativePath::exact(name.trim_start_matches("./").trim_end_matches('/'))
        .map(|path| world.files.location_of(&path));
    let location = own
        .or(in_root)
        .unwrap_or_else(|| world.files.location_of(&RelativePath::default()).join(name));
    let private = world.files.private_files();
    Ok(spellings(location)
        .map(|location| private.forget(&location))
        .sum::<Result<_, _>>()?)
}

/// `path`, and where it really is.
fn spellings(path: PathBuf) -> impl Iterator<Item = PathBuf> {
    path.canonicalize()
        .ok()
        .filter(|real| *real != path)
        .into_iter()
        .chain([path])
}
