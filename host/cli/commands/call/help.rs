//! `nocturn call TOOL --help`

use std::io::{self, Write};
use std::path::Path;

use nocturn_packages::plugin::{Package, Plugin};
use nocturn_support::text::escape_line;
use serde::Serialize;
use serde_json::Value;

use crate::args::Global;
use crate::exit::Stop;
use crate::{parameters, terminal};

#[derive(Serialize)]
struct Help<'a> {
    name: &'a str,
    description: String,
    parameters: Value,
}

/// Describes the tool `name`, of the folder `plugin` or else of the workspace. It calls nothing.
pub async fn run(name: &str, plugin: Option<&Path>, global: &Global) -> Result<(), Stop> {
    let (description, parameters) = match plugin {
        Some(file) if file.is_file() => {
            return Err(Stop::usage(
                "only a plugin's folder declares parameters; `nocturn call --help` has the options for a bare module",
            ));
        }
        Some(folder) => {
            let plugin = Plugin::local(Package::read(folder)?);
            let tool = plugin.tool(name).map_err(Stop::usage)?;
            (tool.description.clone(), tool.parameters.clone().into())
        }
        None => {
            let workspace = global.open()?;
            // Only an MCP server itself knows its tools.
            if let Some(owner) = workspace.servers().owner_of(name) {
                workspace.list_servers(|server| server == owner.name()).await;
            }
            let tool = workspace.tools().find(name).map_err(Stop::usage)?;
            (tool.description().to_owned(), tool.parameters())
        }
    };
    let help = Help {
        name,
        description,
        parameters,
    };
    let text = if global.json {
        terminal::json_line(&help)
    } else {
        help.in_words()
    };
    Ok(writeln!(io::stdout(), "{text}")?)
}

impl Help<'_> {
    fn in_words(&self) -> String {
        let indented = |line: &str| format!("  {}\n", escape_line(line));
        let about: String = self.description.trim().lines().map(indented).collect();
        let parameters: String = parameters::in_words(&self.parameters)
            .iter()
            .map(|line| indented(line))
            .collect();
        let heading = if parameters.is_empty() {
            "It declares no parameters."
        } else {
            "Parameters, each given as --arg KEY=VALUE or in a JSON object:"
        };
        format!(
            "{}\n{about}\n{heading}\n{parameters}\n`nocturn call --help` lists the options.",
            escape_line(self.name)
        )
    }
}
