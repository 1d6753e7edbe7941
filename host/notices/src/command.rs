//! `[notify] command`: the user's own program, started with no shell in between.

use std::process::Stdio;

use nocturn_support::process::{Command, Inherit};
use nocturn_support::text::{escape_block, escape_line};
use serde::Deserialize;
use tokio::io::AsyncWriteExt;

use crate::Notice;

const TITLE: &str = "{title}";
const MESSAGE: &str = "{message}";

/// A program and its arguments, of which `{title}` and `{message}` stand for a notice's.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub(crate) struct CommandLine {
    program: String,
    arguments: Vec<String>,
}

impl TryFrom<Vec<String>> for CommandLine {
    type Error = String;

    fn try_from(mut arguments: Vec<String>) -> Result<Self, String> {
        let is_slot = |word: &String| [TITLE, MESSAGE].contains(&word.as_str());
        // Inside a longer argument, as in `sh -c "echo {message}"`, a guest's text could become code.
        if arguments
            .iter()
            .any(|word| !is_slot(word) && (word.contains(TITLE) || word.contains(MESSAGE)))
        {
            return Err(format!(
                "{TITLE} and {MESSAGE} must be whole arguments; in a script, use \"$NOCTURN_TITLE\" and \"$NOCTURN_MESSAGE\""
            ));
        }
        if arguments.first().is_none_or(is_slot) {
            return Err("the command must start with a program".to_owned());
        }
        Ok(Self {
            program: arguments.remove(0),
            arguments,
        })
    }
}

impl CommandLine {
    /// An error completes the sentence "the command …".
    pub(crate) async fn run(&self, notice: &Notice) -> Result<(), String> {
        let title = if notice.title.is_empty() {
            "nocturn".into()
        } else {
            escape_line(&notice.title)
        };
        let message = escape_block(&notice.message);
        // With a space in front, text can be neither an option nor the name of a file of options.
        let operand = |text: &str| {
            if text.starts_with(['-', '@']) {
                format!(" {text}")
            } else {
                text.to_owned()
            }
        };
        let arguments = self.arguments.iter().map(|word| match word.as_str() {
            TITLE => operand(&title),
            MESSAGE => operand(&message),
            _ => word.clone(),
        });
        let mut command = Command::new(&self.program, Inherit::AllButSecrets);
        command
            .args(arguments)
            .env("NOCTURN_TITLE", &*title)
            .env("NOCTURN_MESSAGE", &*message);
        command.stdin(Stdio::piped()).stdout(Stdio::null());
        let program = std::path::Path::new(&self.program).display();
        let started = command.spawn();
        let mut child = started.map_err(|error| format!("cannot be started: {program}: {error}"))?;
        if let Some(mut stdin) = child.stdin.take() {
            // A program that takes the message as an argument need not read it here too.
            let _ = stdin.write_all(message.as_bytes()).await;
        }
        let status = child.wait().await.map_err(|error| format!("was lost: {error}"))?;
        if status.success() {
            Ok(())
        } else {
            Err(format!("failed ({status})"))
        }
    }
}
