//! The second ruling that a marked run needs for anything that leaves the sandbox.

use super::{Call, Denial, Standing};
use crate::{Action, Mark, NetTarget, Permit, SendTarget};

/// A server that the user chose, such as the one for embeddings, which may be sent what is private.
#[derive(Debug)]
pub struct Sending {
    /// The server.
    pub to: NetTarget,
}

impl Call {
    /// The mark of its run.
    pub fn mark(&self) -> &Mark {
        &self.run.mark
    }

    /// Rules on sending what may be made of the private `files` to a server that needs no ruling of its own.
    pub async fn check_send(&self, to: NetTarget, files: Vec<String>) -> Result<Permit<Sending>, Denial> {
        if !files.is_empty() {
            let by = Box::new(Action::Net(to.clone()));
            self.check_all([Action::Send(SendTarget { by, files })].into_iter())
                .await?;
        }
        Ok(Permit(Sending { to }))
    }

    /// The ruling that `action` needs besides its own, if it sends and its run is marked by now.
    pub(super) fn send_for(&self, action: &Action) -> Option<Action> {
        (action.sends() && self.run.mark.is_set()).then(|| {
            Action::Send(SendTarget {
                by: Box::new(action.clone()),
                files: self.run.mark.files(),
            })
        })
    }

    /// Rules on `action`, and on its send.
    pub(super) async fn check_with_send(&self, action: Action) -> Result<(), Denial> {
        let Some(send) = self.send_for(&action) else {
            return self.check_all([action].into_iter()).await;
        };
        // Nobody is asked about a request that could not be sent anyway.
        let standings = [&action, &send].map(|it| self.standing(it));
        if matches!(
            standings,
            [Standing::Ask(_) | Standing::Allowed(_), Standing::Denied(_)]
        ) {
            self.check_all([send, action].into_iter()).await
        } else {
            self.check_all([action, send].into_iter()).await
        }
    }
}
