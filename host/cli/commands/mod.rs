//! One file for each command.

pub mod agent;
pub mod approvals;
pub mod call;
pub mod chat;
pub mod completions;
pub mod doctor;
pub mod explain;
pub mod grants;
pub mod init;
mod input;
pub mod log;
pub mod mcp;
pub mod plugin;
pub mod private;
pub mod python;
pub mod run;
pub mod secret;
pub mod serve;
pub mod skill;
pub mod sync;
mod tools;
pub mod undo;
pub mod update;

use crate::args::{Cli, Command, Global};
use crate::exit::Stop;
use crate::reminders;

pub async fn run(Cli { command, global }: Cli) -> Result<(), Stop> {
    reminders::deliver_during(dispatch(command, &global), &global).await
}

async fn dispatch(command: Command, global: &Global) -> Result<(), Stop> {
    match command {
        Command::Run(args) => run::run(args, global).await,
        Command::Call(args) => call::run(args, global).await,
        Command::Undo => undo::run(global).await,
        Command::Tools => tools::run(global).await,
        Command::Plugin(command) => plugin::run(command, global).await,
        Command::Skill(command) => skill::run(command, global).await,
        Command::Sync(args) => sync::run(args, global).await,
        Command::Update(args) => update::run(args, global).await,
        Command::Python(command) => python::run(command, global).await,
        Command::Init => init::run(global),
        Command::Explain(args) => explain::run(args, global),
        Command::Private(command) => private::run(command, global),
        Command::Grants(command) => grants::run(command, global),
        Command::Secret(command) => secret::run(command, global).await,
        Command::Approvals => approvals::run(global).await,
        Command::Log(args) => log::run(&args, global),
        Command::Mcp(args) => mcp::run(args, global).await,
        Command::Serve(args) => serve::run(args, global).await,
        Command::Chat(args) => chat::run(args, global).await,
        Command::Agent(command) => agent::run(command, global).await,
        Command::Doctor => doctor::run(global).await,
        Command::Completions(args) => completions::run(&args),
    }
}
