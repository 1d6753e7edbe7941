//! `nocturn approvals`

use nocturn_approvals::{ApprovalQueue, Choice, Pending, Receipt, Unanswerable};

use crate::args::Global;
use crate::exit::Stop;
use crate::terminal::{self, PAUSE, Tty};

pub const EXAMPLES: &str = "\
Examples:
  nocturn approvals              # leave it open, and answer as questions arrive
  nocturn approvals -w ~/work    # for the workspace in that folder";

pub async fn run(global: &Global) -> Result<(), Stop> {
    // Without this, it would attach and keep runs waiting for an answer that nobody can give.
    open_terminal()?;
    let workspace = global.open()?;
    let queue = ApprovalQueue::attach(workspace.folder()).await.map_err(Stop::failed)?;
    terminal::say(&format!(
        "Waiting for questions from {}. Ctrl-C stops.",
        workspace.folder().display()
    ));
    let mut pending = queue.pending();
    loop {
        let oldest = pending.borrow_and_update().first().cloned();
        match oldest {
            Some(question) => put(&question, &queue).await?,
            None => pending.changed().await.map_err(Stop::failed)?,
        }
    }
}

async fn put(
    Pending {
        id, process, prompt, ..
    }: &Pending,
    queue: &ApprovalQueue,
) -> Result<(), Stop> {
    let mut tty = open_terminal()?;
    let mut pending = queue.pending();
    let chosen = tokio::select! {
        choice = terminal::choose(&mut tty, prompt, Some(*process)) => Some(choice?),
        _ = pending.wait_for(|pending| pending.iter().all(|other| other.id != *id)) => None,
    };
    let Some(choice) = chosen else {
        terminal::say(&format!("\nWithdrawn: {}.", Unanswerable::Gone));
        tokio::time::sleep(PAUSE).await;
        return Ok(());
    };
    match queue.answer(id, choice).await {
        Ok(Receipt::Confirmed) => terminal::say(if choice == Choice::Deny { "Denied." } else { "Allowed." }),
        Ok(Receipt::Failed(reason)) => terminal::say(&format!("That did not go as you answered: {reason}.")),
        Ok(Receipt::Unconfirmed) => {
            terminal::say("Your answer was sent, but the run has not said what came of it. See `nocturn log`.");
        }
        Err(reason) => terminal::say(&format!("Too late: {reason}.")),
    }
    Ok(())
}

fn open_terminal() -> Result<Tty, Stop> {
    Tty::open().ok_or_else(|| {
        Stop::usage("there is no terminal to ask on; run this in the foreground of one, or use `nocturn serve`")
    })
}
