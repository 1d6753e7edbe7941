//! `--preview`, for the commands that run something.

use std::sync::Arc;

use nocturn_runtime::{Preview, Session};
use serde_json::json;

use crate::args::Global;
use crate::exit::Stop;
use crate::missing_files::MissingFiles;
use crate::terminal::{self, Tty};

#[derive(Debug, clap::Args)]
pub struct PreviewFlag {
    /// Simulate changes, show them as one diff, and ask once before applying them
    #[arg(long, conflicts_with = "replay")]
    preview: bool,
}

impl PreviewFlag {
    /// Does `work` in `session` or in a preview of it, whose changes are then settled.
    pub async fn run(
        &self,
        session: Session,
        global: &Global,
        work: impl AsyncFnOnce(&Session) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let missing = Arc::new(MissingFiles::default());
        let has_own_root = global.options().mnt.is_some();
        let session = if has_own_root {
            session
        } else {
            session.with(missing.clone())
        };
        let work = async |session: &Session| work(session).await.map_err(|stop| missing.explain(stop));
        if !self.preview {
            return work(&session).await;
        }
        let preview = Preview::new(session);
        let outcome = work(&preview.session()).await;
        let say = |text| {
            if !global.json {
                terminal::say(text);
            }
        };
        match outcome {
            Ok(()) => {}
            // Its usual status of 0 would say that all is done.
            Err(Stop::ClosedPipe) => {
                return Err(Stop::failed(
                    "nothing was applied, because the reader of stdout went away",
                ));
            }
            // What it printed may tell of changes, and a script's own exit status comes with no message.
            Err(stop) => {
                say("The run failed, so nothing was applied.");
                return Err(stop);
            }
        }
        let Some(proposal) = preview.proposal().await? else {
            say("Nothing would change.");
            return Ok(());
        };
        let description = proposal.description();
        let can_ask = !global.yes && Tty::open().is_some();
        if global.json {
            terminal::say(&terminal::json_line(&json!({ "preview": description })));
        } else if !can_ask {
            terminal::show_change(&description.diff, &format!("This would {}.", description.summary));
        }
        let done = if proposal.can_be_undone() {
            "Applied; `nocturn undo` takes it back."
        } else {
            "Applied."
        };
        if global.yes {
            proposal.apply_if_covered().await?;
        } else if can_ask {
            proposal.apply_if_approved(None).await?;
        } else {
            say("Nothing was applied, as there is no terminal to ask on; -y applies what rules and grants cover.");
            return Ok(());
        }
        say(done);
        Ok(())
    }
}
