//! The rulings of a preview. Its changes are only simulated, so they are put off, and made together before any is real.

use std::collections::HashSet;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use nocturn_support::lock;

use super::denial::Reason;
use super::{Call, Denial, Principal, Ruling};
use crate::policy::PolicyDecision;
use crate::{Action, Aliases, Answer, Caller, Gate, Kind, Permit, RelativePath, Review, RootId};

/// About how long a ruling's line in the log is, without its target.
const LINE: usize = 200;

/// The rulings that a preview has put off.
#[derive(Default)]
pub struct Deferred(Mutex<Waiting>);

#[derive(Default)]
struct Waiting {
    pending: Vec<DeferredRuling>,
    known: HashSet<RulingKey>,
}

/// What makes two rulings the same: the caller, the kind, the target and, for a path, its other names and whether it is a folder.
type RulingKey = (Caller, Kind, String, Option<(Aliases, bool)>);

#[derive(Debug)]
struct DeferredRuling {
    principal: Arc<Principal>,
    tool: String,
    action: Action,
}

/// Actions that are allowed all together or not at all.
#[derive(Debug)]
pub struct Batch(Vec<DeferredRuling>);

impl Deferred {
    /// Takes the actions that have had an effect, each with the caller that it was for.
    ///
    /// If there were several callers it takes them all, because one may have moved or copied what another wrote.
    pub fn take(&self, had_an_effect: impl Fn(&Action) -> bool) -> Batch {
        let Waiting { pending, .. } = std::mem::take(&mut *lock(&self.0));
        let mut batch = Batch(pending);
        if batch.callers().len() == 1 {
            batch.0.retain(|pending| had_an_effect(&pending.action));
        }
        batch
    }
}

impl Batch {
    /// Whom its actions are for, in order of appearance.
    pub fn callers(&self) -> Vec<Caller> {
        let mut seen = HashSet::new();
        self.0
            .iter()
            .map(|pending| &pending.principal.caller)
            .filter(|caller| seen.insert(*caller))
            .cloned()
            .collect()
    }
}

impl Permit<Batch> {
    /// Whether it permits an action of this kind.
    pub fn has(&self, kind: Kind) -> bool {
        self.0.0.iter().any(|pending| pending.action.kind() == kind)
    }

    /// Whether each of `paths` under `root` is one that it permits changing, or a folder on the way to one.
    pub fn covers<'a>(&self, root: &RootId, mut paths: impl Iterator<Item = &'a RelativePath>) -> bool {
        let files = self.0.0.iter().filter_map(|pending| pending.action.file());
        let permitted = files.filter(|file| *file.root == *root.name()).map(|file| &file.path);
        let permitted: HashSet<_> = permitted
            .flat_map(|path| path.folders().chain([path.as_str()]))
            .collect();
        paths.all(|path| permitted.contains(path.as_str()))
    }
}

impl Gate {
    /// Permits taking back a change that a crash cut short. Its rulings are in the log from before the crash.
    pub fn permit_recovery(&self, actions: Vec<Action>) -> Permit<Batch> {
        let principal = Arc::new(Principal::from(Caller::Direct));
        let own = |action| DeferredRuling {
            principal: principal.clone(),
            tool: String::new(),
            action,
        };
        Permit(Batch(actions.into_iter().map(own).collect()))
    }
}

impl Call {
    /// Makes it a part of the preview that `deferred` belongs to. Its tool must be given a simulated world.
    pub fn defer_to(&mut self, deferred: Arc<Deferred>) {
        self.deferred = Some(deferred);
    }

    /// What a preview makes of `action`. `None` if it is ruled on as in any run.
    pub(super) fn defer(&self, action: &Action) -> Option<Result<(), Reason>> {
        let deferred = self.deferred.as_ref()?;
        if action.only_reads() || action.kind() == Kind::Send {
            return None;
        }
        if action.sends() {
            return Some(self.log_ruling(action, Err(Reason::CannotSimulate)));
        }
        if let Some(Err(reason)) = self.standing(action).settled() {
            return Some(self.log_ruling(action, Err(reason)));
        }
        let mut waiting = lock(&deferred.0);
        let target = action.target();
        let line = (LINE + target.len()) as u64;
        if waiting.known.insert((
            self.principal.caller.clone(),
            action.kind(),
            target,
            action.file().map(|file| (file.aliases.clone(), file.is_folder)),
        )) {
            // Counting its line now is what bounds this list.
            self.run.logged.fetch_add(line, Ordering::Relaxed);
            let principal = self.principal.clone();
            let tool = self.tool.clone();
            waiting.pending.push(DeferredRuling {
                principal,
                tool,
                action: action.clone(),
            });
        }
        Some(Ok(()))
    }

    /// Rules on a batch with one question. The human is asked even if rules cover it all, since they asked to see it.
    pub async fn check_reviewed(&self, batch: Batch, review: &Review) -> Result<Permit<Batch>, Denial> {
        let approver = &self.run.approver;
        let refusal: fn(Option<&'static str>) -> Reason = match approver.review(review).await {
            Some(Answer::Once) => {
                let approved = || Ok("approver".to_owned());
                return self.rule_on_all(batch, |call, action| {
                    call.standing(action).settled().unwrap_or_else(approved)
                });
            }
            Some(Answer::Declined) => |_| Reason::Declined,
            Some(_) => |_| Reason::Refused,
            None => Reason::Nobody,
        };
        // This is for the log. No flag would have changed the answer, so none is advised.
        let _ = self.rule_on_all(batch, |_, _| Err(refusal(approver.absence())));
        Err(Denial::of_review(&refusal(approver.absence())))
    }

    /// Rules on a batch by policy and grants alone.
    pub fn check_covered(&self, batch: Batch) -> Result<Permit<Batch>, Denial> {
        self.rule_on_all(batch, |call, action| {
            call.standing(action).settled().unwrap_or(Err(Reason::Uncovered))
        })
    }

    /// Rules on taking a change back. That is the user's own command, so only a deny rule stops it.
    pub fn check_undo(&self, actions: Vec<Action>) -> Result<Permit<Batch>, Denial> {
        let own = |action| DeferredRuling {
            principal: self.principal.clone(),
            tool: self.tool.clone(),
            action,
        };
        self.rule_on_all(Batch(actions.into_iter().map(own).collect()), |_, action| {
            match self.run.gate.policy.decide(action) {
                PolicyDecision::Deny(rule) => Err(Reason::Rule(rule)),
                _ => Ok("the user's command".to_owned()),
            }
        })
    }

    /// Logs every ruling if all allow, and otherwise those that deny.
    fn rule_on_all(&self, batch: Batch, rule: impl Fn(&Self, &Action) -> Ruling) -> Result<Permit<Batch>, Denial> {
        let call_for = |pending: &DeferredRuling| self.on_behalf_of(pending.principal.clone(), &pending.tool);
        let rulings = batch
            .0
            .iter()
            .map(|pending| (pending, rule(&call_for(pending), &pending.action)));
        let (allowed, denied): (Vec<_>, Vec<_>) = rulings.partition(|(_, ruling)| ruling.is_ok());
        let mut refusals = Vec::new();
        for (pending, ruling) in if denied.is_empty() { allowed } else { denied } {
            let Err(reason) = call_for(pending).log_ruling(&pending.action, ruling) else {
                continue;
            };
            if reason.yields_to_flag() {
                lock(&self.run.hints).add(&pending.action);
            }
            refusals.push((pending, reason));
        }
        match refusals.split_first() {
            Some(((pending, reason), others)) => Err(call_for(pending)
                .denial(&pending.action, reason)
                .and_others(others.len())),
            None => Ok(Permit(batch)),
        }
    }
}
