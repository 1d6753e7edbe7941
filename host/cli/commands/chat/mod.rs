//! `nocturn chat`

mod conversation;

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

use conversation::Input;
use nocturn_assistant::{Chat, Frontend, Summary, TurnInput};
use nocturn_model::Progress;
use nocturn_support::text::escape_line;
use nocturn_tool::ToolError;
use nocturn_workspace::{Options, Workspace};
use serde_json::json;

use super::input::{self, STDIN};
use crate::args::Global;
use crate::exit::Stop;
use crate::terminal::{self, ChatDisplay, Table, TerminalApprover};

const EXAMPLES: &str = "\
Examples:
  nocturn chat --mnt ~/notes
  nocturn chat -p 'Which of my notes mention roses?'
  nocturn chat --list
  nocturn chat --resume 3fa9";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Send one message (- reads stdin), print the answer and exit
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    prompt: Option<String>,
    /// Resume the chat with this id, or prefix of one
    #[arg(short, long, value_name = "ID")]
    resume: Option<String>,
    /// Resume your latest chat
    #[arg(short = 'c', long = "continue", conflicts_with = "resume")]
    latest: bool,
    /// After -p or piped input, stay until no wake is pending
    #[arg(long)]
    wait: bool,
    /// List the stored chats, the latest first
    #[arg(short, long, conflicts_with_all = ["prompt", "resume", "latest", "wait"])]
    list: bool,
}

pub async fn run(args: Args, global: &Global) -> Result<(), Stop> {
    let workspace = global.open_with(Options {
        is_for_chat: true,
        ..global.options()
    })?;
    if args.list {
        return list(&workspace, global.json);
    }
    let mut chat = match args.resume {
        Some(id) => Chat::resume(workspace.assistant(), &id)?,
        None if args.latest => Chat::resume(workspace.assistant(), &latest(&workspace)?)?,
        None => Chat::start(workspace.assistant(), None)?,
    };
    if chat.root() != workspace.root_name() {
        let then = escape_line(chat.root());
        let now = escape_line(workspace.root_name());
        terminal::warn(&format!(
            "this chat began with its files in {then}, and now has those in {now}; see --mnt"
        ));
    }
    let input = match args.prompt {
        Some(text) => {
            let text = if text == STDIN {
                input::text(STDIN.as_ref())?
            } else {
                text
            };
            if text.trim().is_empty() {
                return Err(Stop::usage("the text for -p is empty"));
            }
            Input::One(text)
        }
        None if io::stdin().is_terminal() => Input::Typed,
        None => Input::Piped,
    };
    workspace.list_servers(|start| chat.may_use_from(start)).await;
    super::tools::warn_of_missing(&workspace);
    conversation::run(&mut chat, &workspace, input, args.wait, global.json).await
}

/// Takes a turn on this terminal. With `json`, the model's words are one object at the end instead of a stream.
pub async fn take_turn(chat: &mut Chat, turn_input: TurnInput, workspace: &Workspace, json: bool) -> Result<(), Stop> {
    let display = Arc::new(ChatDisplay::new(!json));
    let approver = Arc::new(TerminalApprover::new(workspace));
    let show = |progress: Progress<'_>| display.show(progress);
    let words = tokio::select! {
        words = chat.turn(turn_input, Frontend { approver, observer: display.clone(), show: &show }) => words,
        () = display.until_broken() => Ok(String::new()),
    };
    let text = display.finish().map(|()| words)??;
    if json {
        writeln!(
            io::stdout(),
            "{}",
            terminal::json_line(&json!({ "chat": chat.id(), "text": text }))
        )?;
    }
    Ok(())
}

fn latest(workspace: &Workspace) -> Result<String, ToolError> {
    let chats = workspace.assistant().chats();
    // One that cannot be read is not passed over, or the wrong chat would be resumed.
    let own = chats
        .list()
        .find(|chat| chat.as_ref().map_or(true, |chat| chat.agent.is_none()));
    Ok(own.ok_or_else(|| ToolError::usage("there is no chat to continue"))??.id)
}

fn list(workspace: &Workspace, json: bool) -> Result<(), Stop> {
    let chats = workspace.assistant().chats();
    let chats = chats
        .list()
        .filter_map(|chat| chat.inspect_err(|error| terminal::warn(&error.message)).ok());
    let row = |Summary {
                   id,
                   updated,
                   agent,
                   title,
                   ..
               }: &Summary| {
        let agent = agent.as_deref().unwrap_or("-").to_owned();
        [id.clone(), terminal::local_time(*updated), agent, title.clone()]
    };
    let table = Table {
        headings: ["CHAT", "UPDATED", "AGENT", "BEGINS"],
        row,
        when_empty: "There are no chats.",
    };
    Ok(table.print(&chats.collect::<Vec<_>>(), json)?)
}
