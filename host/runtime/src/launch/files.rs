//! One guest's file requests. Those that name a path become calls, and the rest go to its open files.

use nocturn_fs::{Root, RunFiles};
use nocturn_gate::RootId;
use nocturn_sandbox::{Guest, Interpreter};
use nocturn_tool::{Fault, ToolError};
use nocturn_tools::{FileRequest, OpenFiles, Reply};

use crate::{Call, Launch, Response, Role, Session};

pub(super) struct GuestFiles {
    pub of_run: RunFiles,
    open: OpenFiles,
}

impl GuestFiles {
    pub(super) fn new(session: &Session, launch: &Launch<'_>, guest: &Guest) -> Self {
        let is_python = guest.module.interpreter() == Some(Interpreter::Python);
        let packages = is_python.then(|| Root::open_ambient(&session.runtime.python_packages, RootId::Program).ok());
        let of_run = &session.files.with_packages(packages.flatten());
        let kept = launch.program.kept().filter(|_| guest.kept.is_some());
        Self {
            of_run: launch
                .limits
                .write
                .map_or_else(|| of_run.clone(), |limit| of_run.within(limit)),
            open: kept.map_or_else(OpenFiles::default, |(_, opened)| OpenFiles::counting_on(opened.clone())),
        }
    }

    /// Serves `request`, with the `bytes` that came after it. If it is a call, that is `call`.
    pub(super) async fn serve(
        &self,
        session: &Session,
        call: Call<'_>,
        request: FileRequest,
        bytes: &[u8],
    ) -> Response {
        let role = call.role;
        if !self.open.is_call(&request) {
            return match ensure_in_cage(role, &request) {
                Ok(()) => self.open.serve(request, bytes).await,
                Err(error) => session.dispatch(call, async |_| Err(error)).await.map(Reply::from),
            };
        }
        let mut received = Vec::new();
        let into = &mut received;
        let called = session.dispatch(call, |context| async move {
            ensure_in_cage(role, &request)?;
            let reply = request.call(bytes, &context.authority, &self.open).await?;
            *into = reply.bytes;
            Ok(reply.text)
        });
        called.await.map(|text| Reply { text, bytes: received })
    }

    /// Closes what a program that has ended by itself with `result` left open. After a limit, the old files stay.
    pub(super) async fn close_after<T>(&self, result: Result<T, ToolError>) -> Result<T, ToolError> {
        if result.as_ref().is_err_and(|error| error.fault == Fault::Limit) {
            return result;
        }
        let closed = self.open.close_all().await;
        result.and_then(|value| closed.map(|()| value))
    }
}

fn ensure_in_cage(role: &Role, request: &FileRequest) -> Result<(), ToolError> {
    let mut lacking = request.needs().filter(|tool| !role.tools.admits(tool));
    lacking.try_for_each(|tool| role.find(tool).map(drop))
}
