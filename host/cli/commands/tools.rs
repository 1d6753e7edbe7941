//! `nocturn tools`

use nocturn_gate::Kind;
use nocturn_workspace::{Listing, Workspace, server_warnings};

use crate::args::Global;
use crate::exit::Stop;
use crate::terminal::{self, Table};

pub async fn run(global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    let listing = Listing::all(&workspace).await;
    warn_of_missing(&workspace);
    let row = |tool: &Listing| {
        let gate = tool.gate.map_or("-", Kind::as_str);
        [
            &tool.name,
            &tool.source,
            gate,
            terminal::summary(&tool.description).as_str(),
        ]
        .map(str::to_owned)
    };
    let table = Table {
        headings: ["TOOL", "SOURCE", "GATE", "DESCRIPTION"],
        row,
        when_empty: "There are no tools.",
    };
    Ok(table.print(&listing, global.json)?)
}

/// Says which plugins cannot load, and what was wrong when the MCP servers were last asked for their tools.
pub fn warn_of_missing(workspace: &Workspace) {
    let plugins = workspace
        .plugins()
        .all()
        .into_iter()
        .filter_map(|(_, plugin)| Some(plugin.err()?.message));
    plugins
        .chain(server_warnings(workspace))
        .for_each(|warning| terminal::warn(&warning));
}
