//! Reads. Most are allowed, and there are many, so one that needs no human is ruled on at once and adds no line of its own
//! to the log.

use std::io;
use std::marker::PhantomData;
use std::sync::Arc;

use super::denial::Reason;
use super::{Call, Denial, Principal, Run, Standing};
use crate::{
    Action, Aliases, Change, Checked, Decision, EntryKind, Links, Mark, PathRule, Permit, Read, ReadTarget,
    RelativePath, RootId,
};

/// What one caller may see of one root.
///
/// With it the host can resolve paths and find out what to put to the gate. Whatever a guest is to learn takes a permit.
#[derive(Clone)]
pub struct View {
    root: RootId,
    run: Arc<Run>,
    principal: Arc<Principal>,
    is_ruled: bool,
}

impl Run {
    /// What `principal` may see of `root` in this run.
    pub fn view(self: &Arc<Self>, principal: &Arc<Principal>, root: &RootId) -> View {
        let has_say = || principal.ceilings.reads.is_some() || self.gate.policy.has_say_in_reads();
        View {
            is_ruled: matches!(root, RootId::Files(_)) && has_say(),
            root: root.clone(),
            run: self.clone(),
            principal: principal.clone(),
        }
    }
}

impl View {
    /// `path`, for the host's own look at it, if this is a view of `root`.
    pub fn checked<'a>(&self, root: &RootId, path: &'a RelativePath) -> io::Result<Checked<'a, Read>> {
        self.root.ensure_is(root).map(|()| Checked(path, PhantomData))
    }

    /// Whether any rule has a say in its reads. If none does, a target needs neither its links nor its kind.
    pub fn is_ruled(&self) -> bool {
        self.is_ruled
    }

    /// Whether anything wants to be [told](Self::note_seen) what its caller learns.
    pub fn is_watched(&self) -> bool {
        matches!(self.root, RootId::Files(_)) && self.run.read_watcher.get().is_some()
    }

    /// Tells its run's watcher that its caller has learnt something of `path`.
    pub fn note_seen(&self, path: &RelativePath, kind: EntryKind) {
        if let Some(watcher) = self.run.read_watcher.get().filter(|_| self.is_watched()) {
            watcher(path, kind);
        }
    }

    /// The id of its run.
    pub fn run(&self) -> &str {
        &self.run.id
    }

    /// The mark of its run.
    pub fn mark(&self) -> &Mark {
        &self.run.mark
    }

    /// The denies, the asks and the private files under its root, whose symlinks a target has to come with.
    pub fn path_rules(&self) -> Arc<[PathRule]> {
        self.run.gate.policy.path_rules(&self.root)
    }

    /// The target of reading the real path `path`.
    pub fn target(&self, path: RelativePath, links: Vec<Arc<Links>>, is_folder: bool) -> ReadTarget {
        let file = || {
            self.root
                .file(path.clone(), Aliases::of(&path, &links), is_folder, Change::Write)
        };
        ReadTarget {
            action: self.is_ruled.then(file).map(Action::Read),
            root: self.root.clone(),
            path,
            links,
        }
    }

    /// What the gate would say of `target`. It decides nothing and logs nothing.
    pub fn decision(&self, target: &ReadTarget) -> Decision {
        let standing = |action| self.run.gate.standing(&self.principal, action).decision();
        target.action.as_ref().map_or(Decision::Allow, standing)
    }

    /// A permit, unless it takes [`Call::check_read`] to ask a human or to log a denial.
    pub fn permit(&self, target: ReadTarget) -> Result<Permit<ReadTarget>, Box<ReadTarget>> {
        if self.decision(&target) == Decision::Allow {
            Ok(Permit(target))
        } else {
            Err(Box::new(target))
        }
    }

    /// The rule that makes `target` private.
    pub fn private_by(&self, target: &ReadTarget) -> Option<String> {
        self.run.gate.policy.private_by(target.action.as_ref()?.file()?)
    }
}

impl std::fmt::Debug for View {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("View").field(&self.root).finish()
    }
}

impl Call {
    /// What its caller may see of `root`.
    pub fn view(&self, root: &RootId) -> View {
        self.run.view(&self.principal, root)
    }

    /// Rules on reading `target`, which its caller spelt as `written`.
    pub async fn check_read(&self, target: ReadTarget, written: &str) -> Result<Permit<ReadTarget>, Denial> {
        let Some(action) = &target.action else {
            return Ok(Permit(target));
        };
        match self.rule_on_read(action).await {
            Ok(()) => Ok(Permit(target)),
            // Where a link leads is a name that its caller may not learn.
            Err(reason @ (Reason::Rule(_) | Reason::Ceiling(_))) => Err(Denial::of_read(&self.tool, written, &reason)),
            Err(reason @ Reason::Default(_)) if !is_spelt_in(written, action) => {
                Err(Denial::of_read(&self.tool, written, &reason))
            }
            Err(reason) => Err(self.denial(action, &reason)),
        }
    }

    /// Rules on reading all of `entries`, which are at and below `top`. Its caller spelt that as `written`.
    pub async fn check_contents(
        &self,
        top: &Permit<ReadTarget>,
        entries: Vec<ReadTarget>,
        written: &str,
    ) -> Result<Vec<Permit<ReadTarget>>, Denial> {
        // A yes to a folder is a yes to what is in it.
        let was_asked = top
            .action
            .as_ref()
            .is_some_and(|top| matches!(self.standing(top), Standing::Ask(_)));
        let mut to_ask = Vec::new();
        for action in entries.iter().filter_map(|target| target.action.as_ref()) {
            match self.standing(action) {
                Standing::Ask(_) if !was_asked => to_ask.push(action.clone()),
                Standing::Ask(_) | Standing::Allowed(_) => {}
                Standing::Denied(reason) => {
                    let _ = self.log_ruling(action, Err(reason));
                    return Err(Denial::of_contents(&self.tool, written));
                }
            }
            tokio::task::consume_budget().await;
        }
        self.check_all(to_ask.into_iter()).await?;
        Ok(entries.into_iter().map(Permit).collect())
    }

    async fn rule_on_read(&self, action: &Action) -> Result<(), Reason> {
        match self.standing(action) {
            Standing::Allowed(_) => Ok(()),
            _ => self.rule(action).await,
        }
    }
}

/// Whether the path of `action` has no name in it that `written` lacks.
fn is_spelt_in(written: &str, action: &Action) -> bool {
    let mut names = action.path().into_iter().flat_map(RelativePath::parts);
    names.all(|name| written.split('/').any(|part| part == name))
}
