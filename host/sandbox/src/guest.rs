//! What to run: a module, and the settings that it runs with.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use nocturn_support::digest::digest;
use nocturn_support::units::{Size, Span};
use serde::{Deserialize, Serialize};
use tokio::sync::{Mutex, MutexGuard, watch};

use crate::Clock;
use crate::supervisor::Worker;

/// The code of a guest. To the host process it is only bytes.
#[derive(Clone, Debug)]
pub struct Module {
    pub(crate) code: Code<Arc<[u8]>>,
    pub(crate) digest: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Code<Bytes> {
    BuiltIn(Interpreter),
    Given(Bytes),
}

/// A guest that every worker has built in. The READMEs of `js-guest` and `py-guest` describe their exports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Interpreter {
    QuickJs,
    Python,
}

impl Interpreter {
    /// What to call it in a message.
    pub const fn name(self) -> &'static str {
        match self {
            Self::QuickJs => "the JavaScript engine",
            Self::Python => "the Python interpreter",
        }
    }
}

impl From<Interpreter> for Module {
    fn from(interpreter: Interpreter) -> Self {
        let digest = match interpreter {
            Interpreter::QuickJs => env!("QUICKJS_DIGEST"),
            Interpreter::Python => nocturn_python::DIGEST,
        };
        Self {
            code: Code::BuiltIn(interpreter),
            digest: digest.to_owned(),
        }
    }
}

impl Module {
    /// The largest module that is loaded.
    pub const MAX_SIZE: Size = Size::mib(64);

    /// A module in the binary or the text format.
    pub fn new(code: impl Into<Arc<[u8]>>) -> Self {
        let code = code.into();
        Self {
            digest: digest(&[&code]),
            code: Code::Given(code),
        }
    }

    /// The interpreter that it is, if it is one.
    pub fn interpreter(&self) -> Option<Interpreter> {
        match self.code {
            Code::BuiltIn(interpreter) => Some(interpreter),
            Code::Given(_) => None,
        }
    }

    /// Whether it is an [`Interpreter`].
    pub fn is_interpreter(&self) -> bool {
        self.interpreter().is_some()
    }
}

/// What one call may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Wall-clock time, not counting pauses.
    pub timeout: Span,
    /// Linear memory, tables and the Extism kernel together.
    pub memory: Size,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            timeout: Span(Duration::from_secs(30)),
            memory: Size::mib(128),
        }
    }
}

/// One instance that serves successive calls, one at a time, until a call crashes or hits a limit. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct KeptInstance {
    worker: Arc<Mutex<Option<Worker>>>,
    /// The clock of the run that took it last.
    holder: watch::Sender<Clock>,
}

impl KeptInstance {
    /// Whether it has served a call and is still there, once any call that is under way has ended.
    pub async fn is_running(&self) -> bool {
        let mut worker = self.worker.lock().await;
        *worker = worker.take().and_then(Worker::if_running);
        worker.is_some()
    }

    /// Waits for its turn. While the call ahead waits for a human, so does the run of `clock`.
    pub(crate) async fn take(&self, clock: &Clock) -> MutexGuard<'_, Option<Worker>> {
        let mut turn = std::pin::pin!(self.worker.lock());
        let mut holders = self.holder.subscribe();
        loop {
            let holder = holders.borrow_and_update().clone();
            tokio::select! {
                biased;
                worker = &mut turn => {
                    self.holder.send_replace(clock.clone());
                    return worker;
                }
                _ = holders.changed() => {}
                () = clock.follow(&holder) => {}
            }
        }
    }
}

/// What a guest's host will let it do under the root. The host enforces that, and WASI only avoids asking for more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RootAccess {
    /// Whether it may read files.
    pub read: bool,
    /// Whether it may list folders.
    pub list: bool,
    /// Whether it may ask for metadata.
    pub stat: bool,
}

/// How a WASI command was started.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CommandLine {
    /// Its name, and then its arguments.
    pub argv: Vec<String>,
    /// Its environment.
    pub env: BTreeMap<String, String>,
    /// What its streams are.
    pub terminals: Terminals,
}

/// Which of a command's streams are terminals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Terminals {
    pub stdin: bool,
    pub stdout: bool,
    pub stderr: bool,
}

/// A module and its settings.
#[derive(Debug)]
pub struct Guest {
    /// What to call it in a message.
    pub name: String,
    /// Whose it is. A worker that has run one owner's code never runs another's.
    pub owner: String,
    /// Its code.
    pub module: Module,
    /// The functions that it may import from `nocturn`, besides `call`.
    pub functions: BTreeSet<String>,
    /// Its Extism config.
    pub config: BTreeMap<String, String>,
    /// Its limits.
    pub limits: Limits,
    /// Whether its debug and trace logs are wanted.
    pub verbose: bool,
    /// Whether its clocks and entropy are its [`Host`](crate::Host)'s to give.
    pub(crate) asks_ambient: bool,
    /// Where the one instance that serves every call lives, or `None` for a fresh instance each time.
    pub kept: Option<KeptInstance>,
    /// Present if WASI preopens the root for it. That has no effect on a module that uses Extism.
    pub root: Option<RootAccess>,
    /// Present if it must be a WASI command, whose streams are its host's and whose output is its exit status, in digits.
    pub command: Option<CommandLine>,
}

impl Guest {
    /// A guest with an empty cage and no config, which gets a fresh instance for each call.
    pub fn new(name: String, owner: String, module: Module, limits: Limits) -> Self {
        Self {
            name,
            owner,
            module,
            functions: Default::default(),
            config: Default::default(),
            limits,
            verbose: false,
            asks_ambient: false,
            kept: None,
            root: None,
            command: None,
        }
    }

    /// The same guest in a fresh instance, which if it is an interpreter or a command gets its clocks and entropy from its
    /// host. A command sees no terminal, since one run may have one where the other does not.
    pub fn repeatable(&self) -> Self {
        let command = self.command.as_ref().map(|command| CommandLine {
            terminals: Terminals::default(),
            ..command.clone()
        });
        Self {
            functions: self.functions.clone(),
            config: self.config.clone(),
            verbose: self.verbose,
            asks_ambient: self.module.is_interpreter() || command.is_some(),
            root: self.root,
            command,
            ..Self::new(self.name.clone(), self.owner.clone(), self.module.clone(), self.limits)
        }
    }
}
