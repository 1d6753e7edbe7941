//! A path as a guest wrote it, with the root that it starts from.

use std::io::ErrorKind;

use nocturn_fs::{Last, Metadata, Reader, Work, refusal};
use nocturn_gate::{RelativePath, WriteTarget};
use nocturn_support::text::{clip, escape_line};
use nocturn_tool::{Cause, Code, ToolError};

use crate::Context;
use crate::redacted::MarkGuard;

const ROOT: &str = "/mnt";
const SCRATCH: &str = "/tmp";
const CODE: &str = "/code";

#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub reader: Reader,
    /// From the reader's root.
    pub written: String,
    /// What a program calls that root.
    top: &'static str,
}

impl Place {
    pub(crate) fn under(reader: Reader, written: String) -> Self {
        Self {
            reader,
            written,
            top: ROOT,
        }
    }

    /// A path of a tool's, which starts from the root.
    pub(super) fn in_root(context: &Context, written: String) -> Self {
        Self::under(context.files(), written)
    }

    /// A path of a program's, which may also be absolute.
    pub(super) fn of_program(context: &Context, path: &str) -> Result<Self, ToolError> {
        if path.is_empty() {
            return Err(Code::NotFound.because("the path is empty"));
        }
        let outside = |why: &str| {
            let message = format!("the path `{}` {why}", escape_line(&clip(path, 200)));
            Code::InvalidArgs.because(message).caused_by(Cause::Outside)
        };
        let (top, written) = split(path).ok_or_else(|| outside("is absolute, and not under /mnt, /tmp or /code"))?;
        let reader = match (top, &context.terms.code) {
            (SCRATCH, _) => {
                let scratch = context.run_files.scratch();
                Reader::new(scratch.clone(), context.call.permit_reading(scratch.id()))
            }
            (CODE, Some(code)) => context.reader(code),
            (CODE, None) => {
                return Err(outside(
                    "is under /code, which this program lacks; `run --code DIR` gives one",
                ));
            }
            _ => context.files(),
        };
        Ok(Self {
            reader,
            written: written.to_owned(),
            top,
        })
    }

    /// Whether a program's `path` is in its own folder, which it needs no tool to read.
    pub(super) fn is_in_code(path: &str) -> bool {
        split(path).is_some_and(|(top, _)| top == CODE)
    }

    /// What checks changes to it, if a model that is shown marks for secrets could lose one of the user's here.
    pub(super) fn mark_guard(&self, context: &Context) -> Result<Option<MarkGuard>, ToolError> {
        Ok(context
            .mark_guard()?
            .filter(|guard| self.top == ROOT && !guard.secrets.is_empty()))
    }

    /// Whether it is spelt as only a folder can be.
    pub(super) fn names_folder(&self) -> bool {
        self.written.ends_with('/') || self.written.ends_with("/.")
    }

    /// Fails if it ends in `.` or `..`, which no system call removes or moves.
    pub(super) fn ensure_named(&self) -> Result<(), ToolError> {
        if matches!(self.written.trim_end_matches('/').rsplit('/').next(), Some("." | "..")) {
            let path = escape_line(&clip(&self.written, 200)).into_owned();
            return Err(Code::InvalidArgs.because(format!("the path `{path}` must end in a name, and not in . or ..")));
        }
        Ok(())
    }

    /// How a program spells a real path under the same root.
    pub(super) fn absolute(&self, path: &RelativePath) -> String {
        if path.is_root() {
            self.top.to_owned()
        } else {
            format!("{}/{path}", self.top)
        }
    }

    /// The real path.
    pub(super) fn resolve(&self, last: Last) -> Result<RelativePath, ToolError> {
        self.reader.resolve(&self.written, last)
    }

    /// The real path, and what is there.
    pub(super) fn look(&self, last: Last) -> Result<(RelativePath, Metadata), ToolError> {
        let path = self.resolve(last)?;
        let found = self.reader.look(&path)?;
        if self.names_folder() && !found.kind.is_dir() {
            return Err(refusal("look at", &path, ErrorKind::NotADirectory));
        }
        Ok((path, found))
    }

    /// Does brief work on it.
    pub(super) async fn briefly<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T, ToolError> + Send + 'static,
    ) -> Result<T, ToolError> {
        let place = self.clone();
        nocturn_fs::blocking(Work::Brief, move |_| work(&place)).await
    }

    /// Fails if nothing under its root can be changed.
    pub(super) fn ensure_changeable(&self) -> Result<(), ToolError> {
        if self.top == CODE {
            return Err(Code::Denied.because("/code is read-only; write under /mnt or /tmp"));
        }
        Ok(())
    }

    /// What to put to the gate in order to change it.
    pub(crate) async fn target(&self, context: &Context, last: Last) -> Result<WriteTarget, ToolError> {
        self.ensure_changeable()?;
        let rules = context.call.path_rules(self.reader.root().id());
        let written = self.written.clone();
        // The links that rules name have to be looked for.
        let length = if rules.is_empty() { Work::Brief } else { Work::Long };
        let find = move |reader: &Reader| reader.write_target(&written, last, &rules);
        self.reader.run_whole(length, find).await
    }
}

/// The root that a program's path starts from, and the rest of it.
fn split(path: &str) -> Option<(&'static str, &str)> {
    if !path.starts_with('/') {
        return Some((ROOT, path));
    }
    let path = path.trim_start_matches('/');
    let (first, rest) = path.split_once('/').unwrap_or((path, ""));
    let top = [ROOT, SCRATCH, CODE]
        .into_iter()
        .find(|top| top.get(1..) == Some(first))?;
    Some((top, rest.trim_start_matches('/')))
}
