//! All the authority that a tool has. It is passed in with each call, and nothing is ambient.

use std::sync::{Arc, Mutex};

use nocturn_fs::{Reader, Root, RunFiles};
use nocturn_gate::Call;
use nocturn_knowledge::{Knowledge, Memory};
use nocturn_net::{Network, RequestSlot, Requester};
use nocturn_notices::{Notifier, Reminders};
use nocturn_secrets::Vault;
use nocturn_tool::ToolError;

use crate::redacted::MarkGuard;
use crate::{LostSecrets, Recogniser, SkillFolders, Terms, WakeScheduler};

/// What one workspace's tools act on.
pub struct World {
    /// The folder that the file tools see.
    pub files: Root,
    /// The network.
    pub network: Arc<Network>,
    /// The memory notes.
    pub memory: Memory,
    /// The stored secrets.
    pub secrets: Arc<Vault>,
    /// The installed skills.
    pub skills: Arc<dyn SkillFolders>,
    /// The way to the user.
    pub notifier: Notifier,
    /// What the user is to be told later.
    pub reminders: Reminders,
    /// The way to tell who the user is, if an application supplies one.
    pub recogniser: Option<Recogniser>,
    /// The index of `knowledge/`, if there is a model to make one with.
    pub knowledge: Option<Arc<Knowledge>>,
    /// Whether its calls are a chat's, which they can wake.
    pub is_for_chat: bool,
}

/// One call's view of the world.
pub struct Context {
    /// What it can act on.
    pub world: Arc<World>,
    /// Its way to the gate.
    pub call: Call,
    /// What its run has of its own among the files.
    pub run_files: RunFiles,
    /// What its caller's manifest adds or takes away.
    pub terms: Arc<Terms>,
    /// Its part of what a guest's calls may take at once, if it runs beside others.
    pub slot: Option<Arc<RequestSlot>>,
    /// The chat that it is a part of.
    pub wakes: Option<Arc<dyn WakeScheduler>>,
    /// Present if a model is behind it that is shown a mark in place of each secret.
    pub lost_secrets: Option<Arc<LostSecrets>>,
    /// Who gets its result.
    pub audience: Audience,
    /// Whether `fetch` makes it, which shows a body alike in either encoding.
    pub is_for_fetch: bool,
    /// What it has to say besides its result, whose shape has no room for it.
    pub warnings: Mutex<Vec<String>>,
}

/// Who gets a call's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// The user, their own code, or code that they installed.
    User,
    /// A model, which reads it as text.
    Model,
    /// A script that a model wrote.
    ModelsScript,
}

impl Context {
    /// Says something besides its result.
    pub(crate) fn warn(&self, warning: String) {
        nocturn_support::lock(&self.warnings).push(warning);
    }

    /// The way to the network.
    pub(crate) fn network(&self) -> Requester<'_> {
        Requester {
            network: &self.world.network,
            call: &self.call,
            vault: &self.world.secrets,
            attachments: &self.terms.credentials,
            slot: self.slot.as_deref(),
        }
    }

    /// The way to look into `root`, which is not that of the file tools.
    pub(crate) fn reader(&self, root: &Root) -> Reader {
        Reader::new(self.run_files.limited(root), self.call.view(root.id()))
    }

    /// What checks its changes, if its caller is a model that is shown marks for secrets, or that model's script.
    pub(crate) fn mark_guard(&self) -> Result<Option<MarkGuard>, ToolError> {
        let guard = |lost| {
            Ok(MarkGuard {
                secrets: self.world.secrets.open()?,
                lost,
            })
        };
        self.lost_secrets.clone().map(guard).transpose()
    }

    /// The way to look into the root of the file tools.
    pub(crate) fn files(&self) -> Reader {
        let root = &self.world.files;
        Reader::new(self.run_files.view(root), self.call.view(root.id()))
    }
}
