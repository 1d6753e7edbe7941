//! `nocturn chat`

mod conversation;

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

use conversation::Input;
use nocturn_assistant::{Chat, Frontend, Summary, TurnInput};
use nocturn_model::{Message, Progress};
use nocturn_runtime::ToolChoice;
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
  nocturn chat --mnt . --code-mode --preview
  nocturn chat --list
  nocturn chat --resume 3fa9";

/// A call of any other tool is ruled on by itself, as without `--preview`.
const PREVIEWED: &[&str] = &[
    "code_run",
    "skill_run",
    "file_copy",
    "file_mkdir",
    "file_move",
    "file_remove",
    "file_write",
    "memory_write",
];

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
    /// Give the model and its scripts only these tools; a trailing * matches a prefix
    #[arg(long, value_name = "TOOL,…", value_delimiter = ',')]
    tools: Option<Vec<String>>,
    /// Show the model only the tools that run code and skills; its scripts keep every tool
    #[arg(long)]
    code_mode: bool,
    /// Simulate the changes of each call, and ask you once, with a diff, before applying them
    #[arg(long)]
    preview: bool,
    /// Use this model of the configured provider's
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// List the stored chats, the latest first
    #[arg(short, long, conflicts_with_all = ["prompt", "resume", "latest", "wait"])]
    list: bool,
}

pub async fn run(args: Args, global: &Global) -> Result<(), Stop> {
    let workspace = global.open_with(Options {
        is_for_chat: true,
        model: args.model,
        ..global.options()
    })?;
    if args.list {
        return list(&workspace, global.json);
    }
    let chat = match args.resume {
        Some(id) => Chat::resume(workspace.assistant(), &id)?,
        None if args.latest => Chat::resume(workspace.assistant(), &latest(&workspace)?)?,
        None => Chat::start(workspace.assistant(), None)?,
    };
    let choice = ToolChoice {
        tools: args.tools,
        code_mode: args.code_mode,
        previewed: if args.preview { PREVIEWED } else { &[] },
        yes: global.yes,
    };
    choice.warning().into_iter().for_each(terminal::warn);
    let mut chat = chat.with_tools(choice)?;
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
    let start = chat.messages().len();
    let words = tokio::select! {
        words = chat.turn(turn_input, Frontend { approver, observer: display.clone(), show: &show }) => words,
        () = display.until_broken() => Ok(String::new()),
    };
    let text = display.finish().map(|()| words)??;
    if json {
        let mut fields = serde_json::Map::from_iter([("chat".into(), chat.id().into()), ("text".into(), text.into())]);
        let costs = chat.messages().iter().skip(start).filter_map(|message| match message {
            Message::Assistant(reply) => reply.tokens.map(|it| (it.input, it.output)),
            _ => None,
        });
        let sum = costs.reduce(|a, b| (a.0.saturating_add(b.0), a.1.saturating_add(b.1)));
        fields.extend(sum.map(|(input, output)| ("tokens".into(), json!({ "input": input, "output": output }))));
        writeln!(io::stdout(), "{}", terminal::json_line(&fields))?;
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
