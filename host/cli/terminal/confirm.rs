//! Questions about a change that the user started, such as consent to an install. None of these is the gate's.

use nocturn_support::text::escape_block;

use super::say;
use super::style::BOLD;
use super::tty::Tty;
use crate::exit::Stop;

/// Linux silently drops all that follows a line's 4,095th byte.
const LONGEST_LINE: usize = 4000;

/// Asks before `name` is removed. That only takes permissions away, so a script with no terminal need not say `-y`.
pub async fn confirm_removal(name: &str, yes: bool) -> Result<(), Stop> {
    confirm(
        "",
        &format!("Remove {name}, and all that it was given?"),
        yes || Tty::open().is_none(),
    )
    .await
}

/// Shows `details`, and goes on only after a yes to `question`, or if `yes` was given in advance.
pub async fn confirm(details: &str, question: &str, yes: bool) -> Result<(), Stop> {
    let Some(mut tty) = Tty::open().filter(|_| !yes) else {
        if !details.is_empty() {
            say(details);
        }
        return if yes {
            Ok(())
        } else {
            Err(Stop::usage(
                "there is no terminal to confirm this on; pass -y to go ahead",
            ))
        };
    };
    // The details go where the question does, in case stderr leads somewhere else.
    let gap = if details.is_empty() { "" } else { "\n" };
    let answer = tty
        .ask(&format!(
            "{}{gap}{BOLD}{}{BOLD:#} [y/N] ",
            escape_block(details),
            escape_block(question)
        ))
        .await?;
    match answer.unwrap_or_default().to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => Err(Stop::failed("nothing was changed, because you did not say yes")),
    }
}

/// Asks for a line without showing what is typed.
pub async fn ask_hidden(prompt: &str) -> Result<String, Stop> {
    let mut tty = Tty::open().ok_or_else(|| Stop::usage("there is no terminal to ask on; pipe the value in"))?;
    let mut hidden = tty.hide_typing()?;
    let line = tty.ask(prompt).await?.unwrap_or_default();
    if hidden.discard_rest().await? || line.len() > LONGEST_LINE {
        return Err(Stop::usage(format!(
            "a terminal takes one line of at most {LONGEST_LINE} bytes, so nothing was stored; pipe the value in"
        )));
    }
    Ok(line)
}
