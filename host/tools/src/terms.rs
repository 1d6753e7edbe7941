//! What differs from one caller to the next, besides the cage and the gate's answers.

use nocturn_fs::Root;
use nocturn_gate::Caller;
use nocturn_net::{Attachment, SettableHeader};

/// One caller's terms.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    /// The request headers that it may set, besides `Content-Type`.
    pub headers: Vec<SettableHeader>,
    /// Whether it has no manifest, and so may set the headers that are usual in a script.
    pub is_script: bool,
    /// The secrets that go with its requests.
    pub credentials: Vec<Attachment>,
    /// The one skill whose files it may read, or `None` for any.
    pub only_skill: Option<String>,
    /// The folder that it sees as `/code`.
    pub code: Option<Root>,
}

/// What the user gives to the callers that have no manifest to ask for it.
#[derive(Debug, Default)]
pub struct ScriptTerms {
    /// The further headers that `direct` may set.
    pub headers: Vec<SettableHeader>,
    /// Each credential, with the callers that it is for.
    pub credentials: Vec<(Attachment, Vec<Caller>)>,
}

impl ScriptTerms {
    /// The terms of `caller`.
    pub fn of(&self, caller: &Caller) -> Terms {
        let own = self.credentials.iter().filter(|(_, callers)| callers.contains(caller));
        Terms {
            headers: self
                .headers
                .iter()
                .filter(|_| *caller == Caller::Direct)
                .cloned()
                .collect(),
            is_script: true,
            credentials: own.map(|(attachment, _)| attachment.clone()).collect(),
            ..Terms::default()
        }
    }
}
