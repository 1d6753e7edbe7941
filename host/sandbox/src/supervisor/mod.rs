//! The host's side: finds or starts a worker for each call, owns the deadline, and enforces it by killing.

mod bytecode;
mod cache;
mod channel;
mod checksums;
mod compiler;
mod early;
mod first_loads;
mod pool;
mod process;
mod slots;

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use async_trait::async_trait;
use cache::Cache;
use compiler::Compiler;
pub use early::start_worker_early;
use first_loads::FirstLoads;
use nocturn_support::units::Span;
use pool::{Key, Pool};
pub(crate) use process::Worker;
use process::protocol_violation;
pub use process::{frames, receive};
use serde_bytes::ByteBuf;
use slots::Slots;

use crate::examination::Targets;
use crate::guest::Code;
use crate::protocol::{Load, Report};
use crate::{
    Ambient, Clock, Examination, Failure, Guest, HttpReply, Interface, Interpreter, Invocation, Level, Limits, Module,
    Output,
};

const COMPILE_TIME: Span = Span(Duration::from_secs(120));

/// Whatever a running guest can reach.
#[async_trait]
pub trait Host: Send + Sync {
    /// The guest called the import `nocturn.<function>`. `request` is `None` if it was too large to pass on.
    /// The error is the text that the guest gets.
    async fn call(&self, function: &str, request: Option<&[u8]>) -> Result<Vec<u8>, String>;

    /// The guest has been sent its reply, and is busy with it. Nothing more of the guest's is looked at until this returns, so
    /// it is the time for work that need not hold the reply up. An error ends its call.
    fn replied(&self) -> Result<(), String> {
        Ok(())
    }

    /// WASI made a file request for the guest, which sees only an errno if it fails.
    async fn wasi_file(&self, request: &[u8]) -> Result<Vec<u8>, String> {
        self.call(crate::FILE_IMPORT, Some(request)).await
    }

    /// A [command](Guest::command) wrote something, and is held up until this returns. An error ends its call.
    async fn output(&self, _: Output, _bytes: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// The guest called Extism's `http_request`. An error ends its call.
    async fn http(&self, request: &[u8], body: &[u8]) -> Result<HttpReply, String>;

    /// A [repeatable](Guest::repeatable) guest read a clock, drew entropy or slept. `None` ends its call.
    async fn ambient(&self, wanted: Ambient) -> Option<Vec<u8>>;

    /// The guest printed something. An error ends its call.
    fn print(&self, stream: Stream, bytes: &[u8]) -> io::Result<()>;

    /// The guest's module is not in the cache, so there will be a wait. Unless `will_cache`, there will be next time too.
    fn compiling(&self, guest: &Guest, will_cache: bool);
}

/// How a guest printed something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// With one of Extism's log functions: one whole message.
    Log(Level),
    /// To WASI's stdout or stderr: any piece of the stream.
    Wasi,
}

/// Whether another guest is waiting for this call.
///
/// Each depth has its own share of workers, so scripts that fill the pool cannot starve the plugins that they wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nesting {
    /// No guest is.
    Outer,
    /// One is. The inner guest must not start a third.
    Inner,
}

/// The workers of one host.
#[derive(Debug)]
pub struct Sandbox {
    program: PathBuf,
    cache: Option<Cache>,
    compile_time: Span,
    first_loads: FirstLoads,
    idle: Pool,
    slots: Slots,
}

impl Sandbox {
    /// A sandbox whose workers run `program`, and keep compiled code under `cache`.
    pub fn new(program: PathBuf, cache: Option<PathBuf>) -> Self {
        Self {
            program,
            cache: cache.map(Cache::new),
            compile_time: COMPILE_TIME,
            first_loads: FirstLoads::default(),
            idle: Pool::default(),
            slots: Slots::new(),
        }
    }

    /// Calls a guest, and returns its output. Dropping the future kills the guest and whatever it was waiting for.
    pub async fn run(
        &self,
        guest: &Guest,
        invocation: &Invocation,
        host: &dyn Host,
        clock: &Clock,
        nesting: Nesting,
    ) -> Result<Vec<u8>, Failure> {
        // The slot is taken second, so that it is never held by a call that is only queueing for the instance.
        let mut kept = match &guest.kept {
            Some(instance) => Some(instance.take(clock).await),
            None => None,
        };
        let mut slot = self.slots.take(nesting).await;
        let _busy = self.idle.busy();
        let key = Key::of(guest);
        let warm = match &mut kept {
            Some(instance) => instance.take().and_then(Worker::if_running),
            None => self.idle.take(&key),
        };
        let mut worker = match warm {
            Some(worker) => worker,
            None => {
                let _pause = clock.pause_for_first_start(guest);
                self.start(guest, Vec::new(), &|will_cache| host.compiling(guest, will_cache))
                    .await?
                    .0
            }
        };
        let compiler = guest.module.is_interpreter().then(|| Compiler::new(self, guest));
        let result = tokio::select! {
            biased;
            () = clock.sleep(guest.limits.timeout.0) => Err(Failure::Timeout(guest.limits.timeout)),
            failure = slot.follow_questions(clock) => Err(failure),
            result = worker.invoke(invocation, host, compiler) => result,
        };
        if result.as_ref().err().is_none_or(Failure::leaves_worker_usable) {
            match &mut kept {
                Some(instance) => **instance = Some(worker),
                None => self.idle.put(key, worker),
            }
            return result;
        }
        drop(worker);
        if self.repair_entry(guest).await {
            let reason = "its compiled code in the cache was damaged, and has been removed; run it again";
            return Err(Failure::Host(reason.to_owned()));
        }
        result
    }

    /// Loads a guest without running any of it, and says what it offers and needs.
    ///
    /// `schemas`, each after its tool's name, must be usable too. `compiling` is as [`Host::compiling`].
    pub async fn inspect(
        &self,
        guest: &Guest,
        schemas: Vec<(String, String)>,
        compiling: &(dyn Fn(bool) + Sync),
    ) -> Result<Interface, Failure> {
        Ok(self.start(guest, schemas, compiling).await?.1)
    }

    /// Has a worker load a module as if it were untrusted, and test its confinement. `vault` is a file that must be
    /// out of its reach.
    pub async fn examine(&self, vault: PathBuf) -> Result<Examination, Failure> {
        let guest = |module| Guest::new(String::new(), "doctor".to_owned(), module, Limits::default());
        let own = guest(Module::new(*br#"(module (func (export "run")))"#));
        let shared = guest(Interpreter::QuickJs.into());
        let [own_cache, shared_cache] = [&own, &shared].map(|guest| Some(self.entry(guest)?.paths().code));
        let targets = Targets {
            vault,
            own_cache,
            shared_cache,
            host: std::process::id().cast_signed(),
        };
        match self.load(&own, Vec::new(), Some(targets), &|_| ()).await? {
            (_, Report::Examined(examination)) => Ok(examination),
            _ => Err(protocol_violation()),
        }
    }

    /// Where compiled code is kept.
    pub fn cache_folder(&self) -> Option<&Path> {
        self.cache.as_ref().map(Cache::folder)
    }

    /// Reads all compiled code, removes what is damaged, and returns the folders that held it.
    pub fn repair_cache(&self) -> Vec<PathBuf> {
        self.cache.as_ref().map(Cache::repair).unwrap_or_default()
    }

    /// After a worker has failed, says whether damaged code may be why. If so, the next one compiles it again.
    async fn repair_entry(&self, guest: &Guest) -> bool {
        let Some(entry) = self.cache.as_ref().map(|cache| cache.find(guest)) else {
            return false;
        };
        let was_damaged = tokio::task::spawn_blocking(move || entry.repair())
            .await
            .unwrap_or(false);
        if was_damaged {
            // They may have mapped the same file.
            self.idle.clear();
        }
        was_damaged
    }

    /// Without a cache everything still works, and the line of progress on every start says that it is missing.
    fn entry(&self, guest: &Guest) -> Option<cache::Entry> {
        self.cache.as_ref()?.entry_for(guest).ok()
    }

    async fn start(
        &self,
        guest: &Guest,
        schemas: Vec<(String, String)>,
        compiling: &(dyn Fn(bool) + Sync),
    ) -> Result<(Worker, Interface), Failure> {
        let mut loaded = self.load(guest, schemas.clone(), None, compiling).await;
        if loaded.is_err() && self.repair_entry(guest).await {
            loaded = self.load(guest, schemas, None, compiling).await;
        }
        match loaded? {
            (worker, Report::Ready(interface)) => Ok((worker, interface)),
            _ => Err(protocol_violation()),
        }
    }

    async fn load(
        &self,
        guest: &Guest,
        schemas: Vec<(String, String)>,
        targets: Option<Targets>,
        compiling: &(dyn Fn(bool) + Sync),
    ) -> Result<(Worker, Report), Failure> {
        let _first = match &self.cache {
            Some(cache) => self.first_loads.wait_or_lead(&cache.find(guest)).await,
            None => None,
        };
        let started = early::take(&self.program).map_or_else(|| Worker::spawn(&self.program), Ok);
        let mut worker = started.map_err(|error| {
            Failure::Host(format!(
                "cannot start a worker from {}: {error}",
                self.program.display()
            ))
        })?;
        let mut entry = self.entry(guest);
        let load = Load {
            code: match &guest.module.code {
                Code::BuiltIn(interpreter) => Code::BuiltIn(*interpreter),
                Code::Given(bytes) => Code::Given(ByteBuf::from(&**bytes)),
            },
            settings: Key::of(guest).settings,
            schemas,
            cache: entry.as_ref().map(cache::Entry::paths),
            targets,
        };
        let on_compiling = |uses_cache: bool| {
            entry.take_if(|_| !uses_cache);
            if !entry.as_ref().is_some_and(cache::Entry::is_filled) {
                compiling(entry.is_some());
            }
        };
        let loaded = tokio::time::timeout(self.compile_time.0, worker.load(&load, on_compiling)).await;
        let report = loaded.map_err(|_| Failure::Compiling(self.compile_time.to_string()))??;
        if let (Some(cache), Some(entry)) = (&self.cache, entry) {
            cache.note_use(&entry);
        }
        Ok((worker, report))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_load_that_never_ends_meets_the_compile_limit() {
        let stalled = concat!(env!("CARGO_MANIFEST_DIR"), "/src/supervisor/stalled-worker.sh");
        let sandbox = Sandbox {
            compile_time: "50ms".parse().unwrap(),
            ..Sandbox::new(stalled.into(), None)
        };
        let guest = Guest::new(
            String::new(),
            String::new(),
            Interpreter::QuickJs.into(),
            Limits::default(),
        );
        let failure = sandbox.inspect(&guest, Vec::new(), &|_| ()).await.unwrap_err();
        assert_eq!(failure.to_string(), "could not be compiled within 50ms");
    }
}
