//! A path as a guest wrote it, with the root that it starts from.

use std::io::ErrorKind;

use nocturn_fs::{Last, Metadata, Reader, Work, blocking, refusal};
use nocturn_gate::{Permit, ReadTarget, RelativePath, RootId, WriteTarget};
use nocturn_support::text::{clip, escape_line};
use nocturn_tool::{Cause, Code, ToolError};

use crate::Context;
use crate::redacted::MarkGuard;

const ROOT: &str = "/mnt";
const SCRATCH: &str = "/tmp";
const CODE: &str = "/code";
const PACKAGES: &str = "/packages";

#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub reader: Reader,
    /// From the reader's root.
    pub written: String,
    /// What a program calls that root.
    top: &'static str,
    /// Whether it is where something is moved or copied to.
    is_destination: bool,
}

impl Place {
    pub(crate) fn under(reader: Reader, written: String) -> Self {
        Self {
            reader,
            written,
            top: ROOT,
            is_destination: false,
        }
    }

    /// The same path, as the far end of a move or a copy.
    pub(super) fn as_destination(&self) -> Self {
        Self {
            is_destination: true,
            ..self.clone()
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
                Reader::new(scratch.clone(), context.call.view(scratch.id()))
            }
            (CODE, Some(code)) => context.reader(code).also_under(context.files()),
            (CODE, None) => {
                return Err(outside(
                    "is under /code, which this program lacks; `run --code DIR` gives one",
                ));
            }
            (PACKAGES, _) => {
                let packages = context.run_files.packages();
                context.reader(packages.ok_or_else(|| outside("is under /packages, which this program lacks"))?)
            }
            _ => context.files(),
        };
        Ok(Self {
            reader,
            written: written.to_owned(),
            top,
            is_destination: false,
        })
    }

    /// Whether a program's `path` is in its own folder or among its packages, which it needs no tool to read.
    pub(super) fn is_in_code(path: &str) -> bool {
        split(path).is_some_and(|(top, _)| [CODE, PACKAGES].contains(&top))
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
        self.look_at(&path).map(|found| (path, found))
    }

    /// What is at `path`, which is its real path.
    pub(super) fn look_at(&self, path: &RelativePath) -> Result<Metadata, ToolError> {
        let found = self.reader.look(path)?;
        if self.names_folder() && !found.kind.is_dir() {
            return Err(refusal("look at", path, ErrorKind::NotADirectory));
        }
        Ok(found)
    }

    /// Has the gate rule on reading it, and then does `work`. Both are one piece of work unless a human is asked.
    pub(crate) async fn read<T: Send + 'static>(
        &self,
        context: &Context,
        last: Last,
        length: Work,
        work: impl FnOnce(&Self, Permit<ReadTarget>, &dyn Fn() -> bool) -> Result<T, ToolError> + Send + 'static,
    ) -> Result<T, ToolError> {
        let work = |place: &Self, permit: Permit<ReadTarget>, is_wanted: &dyn Fn() -> bool| {
            place.reader.note_seen(&permit.path);
            place.reader.note_seen_as(&place.written);
            work(place, permit, is_wanted)
        };
        let place = self.clone();
        let attempt = blocking(length.max(self.reader.finding_targets()), move |is_wanted| {
            let target = place.reader.read_target(&place.written, last)?;
            let name = place.logged_name(&target.path);
            Ok(match place.reader.view().permit(target) {
                Ok(permit) => (name, Ok(work(&place, permit, is_wanted))),
                Err(target) => (name, Err((target, place, work))),
            })
        });
        let (name, attempt) = attempt.await.inspect_err(|_| self.note(context, &self.written))?;
        self.note(context, &name);
        let (target, place, work) = match attempt {
            Ok(result) => return result,
            Err(waiting) => waiting,
        };
        let permit = context.call.check_read(*target, &self.written).await?;
        blocking(length, move |is_wanted| work(&place, permit, is_wanted)).await
    }

    /// A permit to read it.
    pub(super) async fn permit_reading(&self, context: &Context, last: Last) -> Result<Permit<ReadTarget>, ToolError> {
        self.read(context, last, Work::Brief, |_, permit, _| Ok(permit)).await
    }

    /// Does brief work that spares the user a question about a change which would fail. Its caller would learn from that
    /// what is at the path, so it is left out for one that is hidden.
    pub(super) async fn before_asking<T: Send + 'static>(
        &self,
        context: &Context,
        last: Last,
        work: impl FnOnce(&Self) -> Result<T, ToolError> + Send + 'static,
    ) -> Result<Option<T>, ToolError> {
        let place = self.clone();
        let look = blocking(self.reader.finding_targets(), move |_| {
            (!place.reader.is_hidden(&place.written, last))
                .then(|| work(&place))
                .transpose()
        });
        look.await.inspect_err(|_| self.note(context, &self.written))
    }

    /// What the log calls `path`, under the same root.
    pub(super) fn logged_name(&self, path: &RelativePath) -> String {
        match self.reader.root() {
            root if *root.id() == RootId::Memory => path.to_string(),
            root => root.name_of(path),
        }
    }

    /// Tells the log that the call is about the path of this `name`.
    pub(super) fn note(&self, context: &Context, name: &str) {
        if self.is_destination {
            context.call.note_destination(name);
        } else {
            context.call.note_path(name);
        }
    }

    /// Does brief work on it.
    pub(super) async fn briefly<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T, ToolError> + Send + 'static,
    ) -> Result<T, ToolError> {
        let place = self.clone();
        blocking(Work::Brief, move |_| work(&place)).await
    }

    /// Fails if nothing under its root can be changed.
    pub(super) fn ensure_changeable(&self) -> Result<(), ToolError> {
        if [CODE, PACKAGES].contains(&self.top) {
            return Err(Code::Denied.because(format!("{} is read-only; write under /mnt or /tmp", self.top)));
        }
        Ok(())
    }

    /// Fails if a symlink leads from it to a path that is hidden. The ruling on a change, its errors, its result and its
    /// preview would each name that path.
    pub(super) async fn ensure_no_hidden_link(&self, context: &Context, last: Last) -> Result<(), ToolError> {
        if !self.reader.is_ruled() {
            return Ok(());
        }
        let written = self.written.clone();
        let find = move |reader: &Reader| Ok(reader.hidden_behind_link(&written, last));
        if let Some(hidden) = self.reader.run_whole(self.reader.finding_targets(), find).await? {
            self.note(context, &self.logged_name(&hidden.path));
            context.call.check_read(hidden, &self.written).await?;
        }
        Ok(())
    }

    /// What to put to the gate in order to change it.
    pub(crate) async fn target(&self, context: &Context, last: Last) -> Result<WriteTarget, ToolError> {
        self.ensure_changeable()?;
        self.ensure_no_hidden_link(context, last).await?;
        let rules = context.call.path_rules(self.reader.root().id());
        let written = self.written.clone();
        // The links that rules name have to be looked for.
        let length = if rules.is_empty() { Work::Brief } else { Work::Long };
        let find = move |reader: &Reader| reader.write_target(&written, last);
        let target = self.reader.run_whole(length, find).await;
        self.note(
            context,
            &target
                .as_ref()
                .map_or_else(|_| self.written.clone(), |it| self.logged_name(&it.path)),
        );
        target
    }
}

/// The root that a program's path starts from, and the rest of it.
fn split(path: &str) -> Option<(&'static str, &str)> {
    if !path.starts_with('/') {
        return Some((ROOT, path));
    }
    let path = path.trim_start_matches('/');
    let (first, rest) = path.split_once('/').unwrap_or((path, ""));
    let top = [ROOT, SCRATCH, CODE, PACKAGES]
        .into_iter()
        .find(|top| top.get(1..) == Some(first))?;
    Some((top, rest.trim_start_matches('/')))
}
