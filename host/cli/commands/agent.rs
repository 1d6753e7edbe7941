//! `nocturn agent`

use jiff::Timestamp;
use nocturn_assistant::{Agent, Chat, TurnInput};
use serde::Serialize;

use super::chat::take_turn;
use crate::args::Global;
use crate::exit::Stop;
use crate::terminal::{self, Table};

pub const EXAMPLES: &str = "\
An agent is the file agents/NAME/agent.md in the workspace, such as agents/digest/agent.md:
  ---
  tools: [file_search, file_read, notify]
  schedule: 0 9 * * 1-5
  ---
  Tell me which tasks in my notes are due today.

Examples:
  nocturn agent list
  nocturn agent run digest
  nocturn grants add 'file:out/**' --for agent:digest";

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// List the agents, with their tools and schedules
    List,
    /// Run an agent once, now
    #[command(after_help = EXAMPLES)]
    Run {
        /// Its name
        name: String,
    },
}

#[derive(Serialize)]
struct Row {
    name: String,
    description: String,
    tools: Vec<String>,
    schedule: Option<String>,
    next: Option<Timestamp>,
}

impl Row {
    fn new(agent: Agent) -> Self {
        let schedule = agent.schedule().map(str::to_owned);
        let next = agent.next_run(Timestamp::now());
        let Agent {
            name,
            description,
            tools,
            ..
        } = agent;
        Self {
            name: name.to_string(),
            description,
            tools: tools.into_iter().collect(),
            schedule,
            next,
        }
    }

    fn cells(&self) -> [String; 5] {
        let schedule = self.schedule.clone();
        let next = self.next.map(terminal::local_time);
        let [schedule, next] = [schedule, next].map(|cell| cell.unwrap_or_else(|| "-".to_owned()));
        [
            self.name.clone(),
            schedule,
            next,
            self.tools.join(", "),
            terminal::summary(&self.description),
        ]
    }
}

pub async fn run(command: Command, global: &Global) -> Result<(), Stop> {
    let workspace = global.open()?;
    match command {
        Command::List => {
            let read = workspace.assistant().agents().all().into_iter();
            let read = read.filter_map(|agent| agent.inspect_err(|error| terminal::warn(&error.message)).ok());
            let check = |agent: &Agent| {
                agent
                    .check_tools(workspace.tools())
                    .unwrap_or_else(|it| terminal::warn(&it.message))
            };
            let read = read.inspect(check);
            let headings = ["AGENT", "SCHEDULE", "NEXT", "TOOLS", "DESCRIPTION"];
            let table = Table {
                headings,
                row: Row::cells,
                when_empty: "There are no agents; see `nocturn agent --help`.",
            };
            Ok(table.print(&read.map(Row::new).collect::<Vec<_>>(), global.json)?)
        }
        Command::Run { name } => {
            let agent = workspace.assistant().agents().get(&name)?;
            let brief = TurnInput::Said(agent.brief.clone());
            take_turn(
                &mut Chat::start(workspace.assistant(), Some(agent))?,
                brief,
                &workspace,
                global.json,
            )
            .await
        }
    }
}
