//! `--preview`: a script's changes are simulated, and the human is asked once about all of them.

use nocturn_support::units::Size;
use nocturn_tool::ToolError;

use crate::tools::PRINTED_NOTHING;
use crate::{Preview, Session};

/// The most that a question shows. It has to fit a client's form, and a line on the way to a queue.
const ROOM: Size = Size(256 << 10);

/// Makes the call, and adds to its result what became of its changes. With `yes`, rules and grants decide alone.
pub(super) async fn call(session: Session, tool: &str, args: &str, yes: bool) -> Result<String, ToolError> {
    let preview = Preview::new(session);
    let printed = preview
        .session()
        .call(tool, args)
        .await
        .map_err(|error| noted(error, "Nothing was applied."))?;
    let settled = async {
        let Some(proposal) = preview.proposal().await? else {
            return Ok(None);
        };
        let summary = proposal.description().summary.clone();
        let applied = if yes {
            proposal.apply_if_covered().await
        } else {
            proposal.apply_if_approved(Some(ROOM)).await
        };
        applied
            .map_err(|error| noted(error, &format!("The script asked to {summary}.")))
            .map(|()| Some(summary))
    };
    let is_silent = printed.is_empty() || printed == PRINTED_NOTHING;
    match settled.await {
        Ok(None) => Ok(printed),
        Ok(Some(summary)) if is_silent => Ok(format!("Applied: {summary}.")),
        Ok(Some(summary)) => Ok(format!("{}\n\nApplied: {summary}.", printed.trim_end())),
        Err(error) if is_silent => Err(error),
        Err(error) => Err(noted(error, &format!("It printed:\n{printed}"))),
    }
}

fn noted(error: ToolError, note: &str) -> ToolError {
    ToolError {
        message: format!("{}\n\n{note}", error.message.trim_end()),
        ..error
    }
}
