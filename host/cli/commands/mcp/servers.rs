//! `nocturn mcp add`, `import`, `list` and `remove`

use std::path::Path;

use nocturn_mcp_client::{NewServer, read_server_list};
use nocturn_support::document::Document;
use nocturn_support::text::escape_line;
use nocturn_workspace::ServerEdits;
use serde::Serialize;
use serde_json::{Map, json};

use crate::args::Global;
use crate::exit::Stop;
use crate::terminal::{self, Table};

pub const EXAMPLES: &str = "\
Examples:
  nocturn mcp add docs https://example.com/mcp
  nocturn mcp add notes --env NOTES_TOKEN=… -- npx -y some-notes-server
  nocturn mcp import .mcp.json

A variable or a header that looks like a credential goes to the vault, and not into nocturn.toml.";

#[derive(Debug, clap::Args)]
pub struct Add {
    /// What its tools' names start with
    name: String,
    /// Its streamable HTTP endpoint
    #[arg(required_unless_present = "command", conflicts_with_all = ["command", "env"])]
    url: Option<String>,
    /// A variable for its command; without a value, it gets yours
    #[arg(short, long, value_name = "NAME[=VALUE]")]
    env: Vec<String>,
    /// A header for its URL
    #[arg(short = 'H', long, value_name = "NAME: VALUE", conflicts_with = "command")]
    with_header: Vec<String>,
    /// The command that starts it
    #[arg(last = true)]
    command: Vec<String>,
}

pub fn add(
    Add {
        name,
        url,
        env,
        with_header,
        command,
    }: Add,
    global: &Global,
) -> Result<(), Stop> {
    let variable = |text: &String| {
        let given = text
            .split_once('=')
            .map(|(name, value)| (name.to_owned(), value.into()));
        let given = given.or_else(|| Some((text.clone(), std::env::var(text).ok()?.into())));
        given.ok_or_else(|| Stop::usage(format!("the variable {} is not set", escape_line(text))))
    };
    let header = |text: &String| {
        let (name, value) = text
            .split_once(':')
            .ok_or_else(|| Stop::usage("write a header as 'NAME: VALUE'"))?;
        Ok((name.trim().to_owned(), value.trim().into()))
    };
    let env = env.iter().map(variable).collect::<Result<Map<_, _>, Stop>>()?;
    let headers = with_header.iter().map(header).collect::<Result<Map<_, _>, Stop>>()?;
    let entry = json!({ "url": url, "command": command, "env": env, "headers": headers });
    let workspace = global.open()?;
    let mut edits = ServerEdits::begin(&workspace)?;
    let added = NewServer::typed(&entry, &std::env::current_dir()?).and_then(|server| plan(&mut edits, &name, server));
    let added = added.map_err(|why| Stop::usage(escape_line(&format!("cannot add {name}: {why}"))))?;
    let dropped = edits.commit()?;
    terminal::say(&format!("{added}Added 1 server.{}", terminal::dropped(&dropped)));
    Ok(())
}

pub async fn import(file: &Path, global: &Global) -> Result<(), Stop> {
    let document = Document::read(file).map_err(Stop::usage)?;
    // An editor's settings lie in a hidden folder of the project's.
    let folder = std::path::absolute(file)?.with_file_name("");
    let is_editors = [".vscode", ".cursor"].iter().any(|name| folder.ends_with(name));
    let folder = folder
        .parent()
        .filter(|_| is_editors)
        .unwrap_or(&folder)
        .components()
        .as_path();
    let refused = |why: String| Stop::usage(escape_line(&format!("cannot import {}: {why}", file.display())));
    let listed = read_server_list(document.text(), folder).map_err(refused)?;
    let workspace = global.open()?;
    let mut edits = ServerEdits::begin(&workspace)?;
    let mut planned = Vec::new();
    for (name, server) in listed {
        match server
            .and_then(unless_nocturn)
            .and_then(|server| plan(&mut edits, &name, server))
        {
            Ok(lines) => planned.push(lines),
            Err(why) => terminal::warn(&escape_line(&format!("{name} is left out: {why}"))),
        }
    }
    if planned.is_empty() {
        return Err(refused("it has no server that can be added".to_owned()));
    }
    let count = terminal::count(planned.len(), "server");
    let question = format!("A command runs outside the sandbox. Add {count}?");
    terminal::confirm(&planned.concat(), &question, global.yes).await?;
    let dropped = edits.commit()?;
    terminal::say(&format!("Added {count}.{}", terminal::dropped(&dropped)));
    Ok(())
}

/// A client's list usually has nocturn itself in it, which would then start itself without end.
fn unless_nocturn(server: NewServer) -> Result<NewServer, String> {
    let program = server
        .table
        .get("command")
        .and_then(|words| words.as_array()?.get(0)?.as_str());
    if program.is_some_and(|program| Path::new(program).ends_with("nocturn")) {
        return Err("it is nocturn itself; to reach another workspace, use `nocturn mcp add`".to_owned());
    }
    Ok(server)
}

/// Adds `server` to `edits`, and returns lines that say all that it will be given.
fn plan(edits: &mut ServerEdits<'_>, wanted: &str, server: NewServer) -> Result<String, String> {
    let name = edits.name_for(wanted)?;
    let mut lines = vec![format!("{name}  {}", server.address)];
    if name != wanted {
        lines.push(format!(
            "    It is named {name}, because `{wanted}` is reserved or cannot start its tools' names."
        ));
    }
    let settings = server
        .table
        .iter()
        .filter(|(key, _)| ["cwd", "env", "headers"].contains(key));
    lines.extend(settings.map(|(key, value)| format!("    {key} = {}", value.to_string().trim())));
    lines.extend(server.credentials.iter().map(|(own, value)| match value {
        Some(_) => format!("    The vault keeps its secret mcp:{name}/{own}."),
        None => format!("    It needs a secret: run `nocturn secret set mcp:{name}/{own}`."),
    }));
    edits.add(name, server);
    Ok(lines.iter().map(|line| format!("{}\n", escape_line(line))).collect())
}

#[derive(Serialize)]
struct Row {
    name: String,
    address: String,
}

pub fn list(global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    let rows = Vec::from_iter(workspace.servers().iter().map(|server| Row {
        name: server.name().to_owned(),
        address: server.address(),
    }));
    let table = Table {
        headings: ["SERVER", "COMMAND OR URL"],
        row: |row: &Row| [row.name.clone(), row.address.clone()],
        when_empty: "No MCP server has been added; see `nocturn mcp add --help`.",
    };
    Ok(table.print(&rows, global.json)?)
}

pub async fn remove(name: &str, global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    workspace.servers().get(name)?;
    terminal::confirm_removal(name, global.yes).await?;
    let mut edits = ServerEdits::begin(&workspace)?;
    edits.remove(name);
    let dropped = edits.commit()?;
    terminal::say(&format!("Removed {name}.{}", terminal::dropped(&dropped)));
    Ok(())
}
