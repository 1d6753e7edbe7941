//! Launches guests, and dispatches every call.
//!
//! A [`Session`] is one thing that somebody asked for. Each guest that it runs is a [`Launch`], and each call, whoever
//! makes it, passes `Session::dispatch`. The audit log, recordings, previews and canned answers are [`Interceptor`]s on
//! that path.

mod audit;
mod call;
mod explain;
mod for_model;
mod interceptor;
mod launch;
mod observer;
mod preview;
mod recording;
mod role;
mod runtime;
mod session;
mod tools;

pub use call::{Call, Context, Outcome, Response};
pub use explain::Explained;
pub use for_model::{Answered, Conversation, OnProgress, ToolChoice};
pub use interceptor::{AmbientSource, Interceptor};
pub use launch::{
    Command, Form, GuestCode, Input, Language, Launch, LimitSettings, Program, Request, Script, ScriptInstance,
    ScriptSettings, Streams,
};
pub use observer::{Channel, Observer};
pub use preview::{Description, Preview, Proposal, undo};
pub use recording::{Needs, RecordedCall, Recorder, Recording, Replayer, is_on_network};
pub use role::{HOST_ONLY, Role};
pub use runtime::{Runtime, RuntimeParts};
pub use session::Session;
pub use tools::{CODE_RUN, CODE_TYPES, CodeTypes, RemoteTool, RemoteTools, declarations_in_brief};
