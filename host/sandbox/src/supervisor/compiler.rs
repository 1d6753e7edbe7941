//! Compiles the files that a script or a plugin imports, and keeps the results.
//!
//! A guest may have taken over its interpreter, so nothing that it compiles itself could be kept for a later run. Each file
//! goes instead to a fresh instance in another worker, which sees that file alone, and the result is kept under the digest
//! of what that instance was given.

use std::io;

use async_trait::async_trait;
use nocturn_support::units::Size;

use super::bytecode::Bytecode;
use super::pool::Key;
use super::{Host, Sandbox, Stream, Worker};
use crate::{Ambient, Failure, Guest, HttpReply, Invocation};

/// The most that one run adds to the cache.
const MOST_STORED: Size = Size::mib(128);

/// Serves one run of `guest`.
pub(super) struct Compiler<'a> {
    sandbox: &'a Sandbox,
    guest: &'a Guest,
    /// Opened for the first file.
    cache: Option<Option<Bytecode>>,
    worker: Option<Worker>,
    stored: usize,
}

impl<'a> Compiler<'a> {
    pub(super) fn new(sandbox: &'a Sandbox, guest: &'a Guest) -> Self {
        Self {
            sandbox,
            guest,
            cache: None,
            worker: None,
            stored: 0,
        }
    }

    /// The output of the guest's export `compile_file` for `input`.
    pub(super) async fn compile(&mut self, input: Vec<u8>) -> Result<Vec<u8>, Failure> {
        let open = || Bytecode::open(self.sandbox.cache.as_ref()?, self.guest).ok();
        let file = self
            .cache
            .get_or_insert_with(open)
            .as_ref()
            .map(|cache| cache.file_for(&input));
        if let Some(output) = file.as_ref().and_then(|file| file.read()) {
            return Ok(output);
        }
        let mut worker = match self
            .worker
            .take()
            .or_else(|| self.sandbox.idle.take(&Key::of(&self.own_guest())))
        {
            Some(worker) => worker,
            None => self.sandbox.start(&self.own_guest(), Vec::new(), &|_| ()).await?.0,
        };
        let invocation = Invocation {
            export: "compile_file".to_owned(),
            input,
            declared: None,
        };
        let output = Box::pin(worker.invoke(&invocation, &NoHost, None)).await?;
        self.worker = Some(worker);
        if let Some(file) = file.filter(|_| Size::of(self.stored + output.len()) <= MOST_STORED) {
            // A failure costs a later run a compile.
            self.stored += file.write(&output).map_or(0, |()| output.len());
        }
        Ok(output)
    }

    fn own_guest(&self) -> Guest {
        let owner = format!("the compiler of {}", self.guest.owner);
        Guest::new(String::new(), owner, self.guest.module.clone(), self.guest.limits)
    }
}

impl Drop for Compiler<'_> {
    fn drop(&mut self) {
        if let Some(worker) = self.worker.take() {
            self.sandbox.idle.put(Key::of(&self.own_guest()), worker);
        }
        if let Some(cache) = self.sandbox.cache.as_ref().filter(|_| self.stored > 0) {
            let _ = cache.trim();
        }
    }
}

/// Compiling runs nothing of the file, so it has nothing to ask for.
struct NoHost;

#[async_trait]
impl Host for NoHost {
    async fn call(&self, _: &str, _: Option<&[u8]>) -> Result<Vec<u8>, String> {
        Err("error: unknown_tool: a compiler has no tools".to_owned())
    }

    async fn http(&self, _: &[u8], _: &[u8]) -> Result<HttpReply, String> {
        Err(String::new())
    }

    async fn ambient(&self, _: Ambient) -> Option<Vec<u8>> {
        None
    }

    fn print(&self, _: Stream, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn compiling(&self, _: &Guest, _: bool) {}
}
