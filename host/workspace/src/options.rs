//! What flags, or an application, say about a workspace.

use std::path::PathBuf;
use std::sync::Arc;

use nocturn_gate::Flags;
use nocturn_knowledge::Indexing;
use nocturn_net::CredentialHeader;
use nocturn_runtime::Context;
use nocturn_support::units::{Size, Span};
use nocturn_tool::Tool;
use nocturn_tools::Recogniser;

use crate::AddDir;

/// What one process adds to a workspace's own configuration.
#[derive(Clone, Default)]
pub struct Options {
    /// The root of the file tools, instead of `mnt/`.
    pub mnt: Option<PathBuf>,
    /// Folders to add to it.
    pub added: Vec<AddDir>,
    /// Rules on top of those in `[gate]`.
    pub rules: Flags,
    /// The further request headers that the user's own scripts may set.
    pub headers: Vec<CredentialHeader>,
    /// The wall-clock limit for a call.
    pub timeout: Option<Span>,
    /// The memory limit for a guest.
    pub memory: Option<Size>,
    /// The program that workers run, instead of this one.
    pub worker: Option<PathBuf>,
    /// Whether plugins' debug and trace logs are wanted.
    pub verbose: bool,
    /// An application's way to tell who the user is, without which there is no `whoami`.
    pub recogniser: Option<Recogniser>,
    /// An application's own tools.
    pub tools: Vec<Arc<dyn Tool<Context>>>,
    /// Whether it is opened for a chat, without which there is no `wake`.
    pub is_for_chat: bool,
    /// A model to use in the place of the one that `[model]` names.
    pub model: Option<String>,
    /// Who is told how `knowledge_search` is getting on with its index.
    pub on_indexing: Option<fn(Indexing<'_>)>,
}
