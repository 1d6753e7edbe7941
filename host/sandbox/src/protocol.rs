//! The frames between host and worker: a big-endian `u32` length, then that many bytes of postcard.
//!
//! The host sends one [`Load`], then any number of [`Invocation`]s. Until each is answered, the worker may send prints
//! and requests, and waits for the reply to each request. The host trusts nothing in a [`Report`].

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use nocturn_support::units::{Size, Span};
use postcard::ser_flavors as flavors;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::examination::{Examination, Targets};
use crate::guest::Code;
use crate::{CommandLine, RootAccess};

/// The most that a guest may print, return, send in one request or get in one response.
pub const MAX_MESSAGE: Size = Size::mib(16);

/// The import of `nocturn` that takes file requests. Like `call`, it is in no cage.
pub const FILE_IMPORT: &str = "file";

/// The longest frame that the host accepts: one message, and room for what goes with it.
pub(crate) const MAX_REPORT: usize = MAX_MESSAGE.0 as usize + (1 << 20);

/// The memory that compiling a module may take.
pub(crate) const COMPILE_MEMORY: Size = Size::mib(2048);

/// How many guests may wait for a human at once. Each keeps its worker.
pub(crate) const MAX_WAITING: usize = 64;

/// The name of an interpreter's machine code in its cache entry.
pub(crate) const INTERPRETER_FILE: &str = "interpreter.cwasm";

/// The argument that makes this program a worker. Frames are not stable across releases, so the version follows it.
pub(crate) const WORKER_ARGUMENTS: [&str; 2] = ["__nocturn_worker", env!("CARGO_PKG_VERSION")];

/// What a worker is to run for the rest of its life.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Load {
    pub code: Code<ByteBuf>,
    pub settings: InstanceSettings,
    /// Schemas to try out, each after the name of its tool.
    pub schemas: Vec<(String, String)>,
    pub cache: Option<CacheEntry>,
    /// If present, the worker tests its confinement on these, and reports on that instead of serving calls.
    pub targets: Option<Targets>,
}

/// The part of the compile cache that a worker may use.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CacheEntry {
    /// A wasmtime cache configuration file.
    pub config: PathBuf,
    /// The folder that it names.
    pub code: PathBuf,
}

/// Everything besides its code that shapes an instance.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct InstanceSettings {
    pub functions: BTreeSet<String>,
    pub config: BTreeMap<String, String>,
    pub memory: u64,
    pub kept: bool,
    pub verbose: bool,
    pub asks_ambient: bool,
    pub root: Option<RootAccess>,
    pub command: Option<CommandLine>,
}

/// One call into a guest.
#[derive(Debug, Serialize, Deserialize)]
pub struct Invocation {
    /// The function to call.
    pub export: String,
    /// Its Extism input.
    #[serde(with = "serde_bytes")]
    pub input: Vec<u8>,
    /// Present if this is a call of a tool that a manifest declares.
    pub declared: Option<Declared>,
}

/// What a declared tool's arguments must look like.
///
/// An untrusted schema is a program of sorts, which can recurse for ever or take exponential time. So it is applied in
/// the worker, under the call's deadline, before any of the guest's own code runs.
#[derive(Debug, Serialize, Deserialize)]
pub struct Declared {
    /// A JSON Schema.
    pub schema: String,
    /// Where in the input the arguments' JSON is.
    pub args: Range<usize>,
}

/// A frame from a worker.
#[derive(Debug, Serialize, Deserialize)]
pub enum Report {
    /// The module has passed its checks, and compiling starts.
    Compiling { uses_cache: bool },
    /// The module is loaded.
    Ready(Interface),
    /// The module is loaded, and the confinement has been tested.
    Examined(Examination),
    /// The guest called a `nocturn` function. The reply is a [`CallReply`].
    Call { function: String, request: Option<ByteBuf> },
    /// The guest called Extism's `http_request`. The reply is an [`HttpReply`].
    Http { request: ByteBuf, body: ByteBuf },
    /// The guest logged something.
    Log(Level, ByteBuf),
    /// The load failed, or the call is over.
    Done(Result<ByteBuf, Failure>),
    /// The guest wants something of WASI's that it must ask the host for. The reply is bytes.
    Ambient(Ambient),
    /// WASI made this file request for the guest. The reply is a [`CallReply`].
    WasiFile(ByteBuf),
    /// A command wrote these bytes.
    Output(Output, ByteBuf),
    /// An interpreter wants an imported file compiled. This is the input of its export for that, and the reply is a [`CallReply`].
    Compile(ByteBuf),
}

/// Where a WASI command wrote something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Output {
    Stdout,
    Stderr,
}

/// What a guest takes from its surroundings without calling a tool.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Ambient {
    /// The time since 1970, as a [reading](Self::reading).
    Now,
    /// The time since any fixed moment, as a reading.
    Uptime,
    /// This many random bytes.
    Entropy(u16),
    /// No bytes, after this long.
    Sleep(Duration),
}

impl Ambient {
    /// The answer for a clock that shows `time`.
    pub fn reading(time: Duration) -> Vec<u8> {
        u64::try_from(time.as_nanos()).unwrap_or(u64::MAX).to_le_bytes().into()
    }
}

/// A result, or a failure in the ABI's form. It can be large, so it crosses without being copied into a frame: a frame
/// with its [`ReplyHead`] comes first, and then its bytes.
pub(crate) type CallReply = Result<Vec<u8>, String>;

/// The length of a result, or else the failure.
pub(crate) type ReplyHead = Result<usize, String>;

/// The answer to Extism's `http_request`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct HttpReply {
    /// What `http_status_code` returns.
    pub status: u16,
    /// What `http_headers` returns.
    pub headers: BTreeMap<String, String>,
    /// What `http_request` returns.
    #[serde(with = "serde_bytes")]
    pub body: Vec<u8>,
}

/// Which of Extism's log functions a guest called, in the order of Extism's level numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Level {
    Trace,
    Debug,
    Info,
    Warn,
    Error,
}

/// What a module offers and needs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Interface {
    /// The exports that can be called as tools.
    pub exports: BTreeSet<String>,
    /// The functions that it imports from `nocturn`.
    pub imports: BTreeSet<String>,
    /// Whether it imports Extism's `http_request`.
    pub extism_http: bool,
    /// Whether it uses the pointer ABI, where `_start` serves every tool.
    pub pointer_abi: bool,
    /// Whether it could use a preopened root: it uses the pointer ABI, and imports a function of WASI that takes a folder.
    pub wasi_files: bool,
}

/// Why a guest gave no result. The text in it may be the guest's own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Failure {
    /// The module cannot be loaded, or lacks the export.
    #[error("{0}")]
    Module(String),
    /// The arguments do not fit the declared schema.
    #[error("{0}")]
    Arguments(String),
    /// The guest reported an error, and returned.
    #[error("{0}")]
    Reported(String),
    /// The guest was ended in mid-call, with this error: by a panic, say, or by a refused `http_request`.
    #[error("{0}")]
    Aborted(String),
    /// The guest trapped, or took its worker down.
    #[error("crashed: {0}")]
    Crashed(String),
    /// The deadline passed.
    #[error("ran for longer than its limit of {0}")]
    Timeout(Span),
    /// The guest wanted more memory than it may have.
    #[error("needs more memory than it may have")]
    Memory,
    /// The guest printed or returned too much.
    #[error("printed or returned more than the limit of {MAX_MESSAGE}")]
    Output,
    /// Compiling took too much time or memory.
    #[error("could not be compiled within {0}")]
    Compiling(String),
    /// The host could not do its part: start a worker, or pass on what the guest printed.
    #[error("{0}")]
    Host(String),
    /// The guest needed an answer, and there was no room for it to wait.
    #[error("needs approval, but {MAX_WAITING} guests are waiting for an answer already, which is the limit")]
    TooManyWaiting,
}

impl Failure {
    /// Whether the worker, and an instance that it keeps, are as sound as after a success.
    pub(crate) fn leaves_worker_usable(&self) -> bool {
        matches!(self, Self::Arguments(_) | Self::Reported(_))
    }
}

/// A message with its length in front.
pub fn encode(message: &impl Serialize) -> io::Result<Vec<u8>> {
    let length = postcard::serialize_with_flavor(message, flavors::Size::default()).map_err(io::Error::other)?;
    let mut frame = Vec::with_capacity(4 + length);
    frame.extend(u32::try_from(length).map_err(io::Error::other)?.to_be_bytes());
    postcard::to_io(message, frame).map_err(io::Error::other)
}
