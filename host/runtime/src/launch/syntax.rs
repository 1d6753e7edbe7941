//! Having an interpreter compile a plugin's source. None of it runs, so there is no call to dispatch or to log.

use std::io;

use async_trait::async_trait;
use nocturn_sandbox::{Ambient, Guest, Host, HttpReply, Invocation, Nesting, Stream};
use nocturn_tool::{Code, ToolError};

use super::{explain, note_compiling};
use crate::{GuestCode, Launch, Runtime, Session};

impl Launch<'_> {
    /// Fails if its code is source that does not parse, or that imports what no plugin can.
    pub async fn check_syntax(&self, session: &Session) -> Result<(), ToolError> {
        let Some(start) = self.program.code().and_then(GuestCode::interpreter_input) else {
            return Ok(());
        };
        let Runtime { sandbox, limits, .. } = session.runtime();
        let mut guest = self.guest(session.runtime());
        // Its manifest's limits are for its calls.
        guest.limits = *limits;
        let invocation = Invocation {
            export: "check_syntax".to_owned(),
            input: (start + "}").into_bytes(),
            declared: None,
        };
        let checked = sandbox
            .run(&guest, &invocation, &NoTools(session), &session.clock, Nesting::Outer)
            .await;
        checked.map(drop).map_err(|failure| explain(failure, &guest, limits))
    }
}

struct NoTools<'a>(&'a Session);

const REFUSAL: &str = "nothing can be called while a source is checked";

#[async_trait]
impl Host for NoTools<'_> {
    async fn call(&self, _: &str, _: Option<&[u8]>) -> Result<Vec<u8>, String> {
        Err(Code::UnknownTool.because(REFUSAL).to_guest())
    }

    async fn http(&self, _: &[u8], _: &[u8]) -> Result<HttpReply, String> {
        Err(Code::UnknownTool.because(REFUSAL).to_guest())
    }

    async fn ambient(&self, _: Ambient) -> Option<Vec<u8>> {
        None
    }

    fn print(&self, _: Stream, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn compiling(&self, guest: &Guest, will_cache: bool) {
        note_compiling(self.0.observer(), guest, will_cache);
    }
}
