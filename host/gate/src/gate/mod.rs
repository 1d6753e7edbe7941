//! The order of questions, and the bookkeeping that ties each ruling to its call and its run.

mod address;
mod batch;
mod denial;
mod queue;
#[cfg(test)]
mod tests;
mod trees;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

pub use batch::{Batch, Deferred};
use denial::Reason;
pub use denial::{Denial, LogFull};
use jiff::Timestamp;
use nocturn_support::digest::random_name;
use nocturn_support::store::StoreError;
use nocturn_support::text::clip;
use nocturn_support::units::Size;
use queue::Queue;
use tokio::sync::RwLock;

use crate::policy::PolicyDecision;
use crate::{
    Action, Answer, Approver, AuditLog, Caller, Conclusion, Entry, Feedback, Grant, Grants, HostPattern, InstallId,
    PathRule, Permit, Policy, Question, ReadTarget, Recall, RootId, Target, Verdict,
};

/// How much one run may add to the audit log. It is a quarter of what is kept, so no run can push out all that came before.
const LOG_SHARE: Size = Size::mib(32);

/// How often a question that waits looks for a grant that covers it, which any process may have stored.
const GRANT_POLL_INTERVAL: Duration = Duration::from_millis(250);

/// One workspace's gate.
pub struct Gate {
    policy: Policy,
    grants: Grants,
    audit: AuditLog,
}

impl Gate {
    /// A gate made of these parts.
    pub fn new(policy: Policy, grants: Grants, audit: AuditLog) -> Arc<Self> {
        Arc::new(Self { policy, grants, audit })
    }

    /// Its remembered answers.
    pub fn grants(&self) -> &Grants {
        &self.grants
    }

    /// Its log.
    pub fn audit(&self) -> &AuditLog {
        &self.audit
    }

    /// Starts a run, whose questions go to `approver`.
    pub fn begin(self: &Arc<Self>, approver: Arc<dyn Approver>) -> Arc<Run> {
        let id = random_name(12);
        Arc::new(Run {
            gate: self.clone(),
            id,
            calls: Default::default(),
            logged: Default::default(),
            approver,
            questions: Default::default(),
            watcher: Default::default(),
        })
    }
}

/// A caller, with the ceiling that its manifest puts on it.
#[derive(Clone, Debug)]
pub struct Principal {
    /// Who it is.
    pub caller: Caller,
    /// The only hosts that it may reach, whatever is allowed or granted. `None` sets no ceiling.
    pub hosts: Option<Vec<HostPattern>>,
    /// For a plugin or a skill, which install of it this is.
    pub install: Option<InstallId>,
}

impl From<Caller> for Principal {
    fn from(caller: Caller) -> Self {
        Self {
            caller,
            hosts: None,
            install: None,
        }
    }
}

/// One thing that somebody asked for, with every call that it leads to.
pub struct Run {
    gate: Arc<Gate>,
    id: String,
    calls: AtomicU64,
    /// The bytes that it has added to the audit log.
    logged: AtomicU64,
    approver: Arc<dyn Approver>,
    questions: Queue,
    watcher: OnceLock<Watcher>,
}

type Watcher = Box<dyn Fn(&Action) + Send + Sync>;

impl Run {
    /// Starts a call of `tool`, made from inside the call numbered `parent`.
    pub fn call(self: &Arc<Self>, principal: &Arc<Principal>, tool: &str, parent: Option<u64>) -> Call {
        Call {
            run: self.clone(),
            number: self.calls.fetch_add(1, Ordering::Relaxed) + 1,
            parent,
            principal: principal.clone(),
            // A guest chooses this name, and it is logged even if there is no such tool.
            tool: clip(tool, 64).into_owned(),
            question_lock: None,
            deferred: None,
            finished: AtomicBool::new(false),
            is_watched: true,
        }
    }

    /// Permits looking into `root`. No rule covers reading, so this is neither refused nor logged.
    pub fn permit_reading(&self, root: &RootId) -> Permit<ReadTarget> {
        Permit(ReadTarget { root: root.clone() })
    }

    /// Shows `watcher` each action that is allowed from now on. A run keeps only its first watcher.
    pub fn watch_allowed(&self, watcher: impl Fn(&Action) + Send + Sync + 'static) {
        self.watcher.get_or_init(|| Box::new(watcher));
    }

    /// Fails once this run has had its share of the audit log. The gate then allows it nothing, and its guests must be
    /// ended, because even a call that is refused is a line.
    pub fn ensure_room_in_log(&self) -> Result<(), LogFull> {
        if self.logged.load(Ordering::Relaxed) < LOG_SHARE.0 {
            Ok(())
        } else {
            Err(LogFull)
        }
    }

    fn log(&self, entry: Entry) -> Result<(), StoreError> {
        self.logged
            .fetch_add(self.gate.audit.append(entry)?.0, Ordering::Relaxed);
        Ok(())
    }
}

/// One tool call's way to the gate. If it is dropped before it is finished, it is logged as cancelled.
pub struct Call {
    run: Arc<Run>,
    number: u64,
    parent: Option<u64>,
    principal: Arc<Principal>,
    tool: String,
    question_lock: Option<Arc<RwLock<()>>>,
    deferred: Option<Arc<Deferred>>,
    finished: AtomicBool,
    /// Whether its run's watcher is shown what it is allowed.
    is_watched: bool,
}

/// The rule, grant or approver that allowed an action, or why it was denied.
type Ruling = Result<String, Reason>;

impl Call {
    /// Has it ask a human only while it holds `lock` for reading. Whoever holds that for writing delays its questions.
    pub fn ask_under(&mut self, lock: Arc<RwLock<()>>) {
        self.question_lock = Some(lock);
    }

    /// Its number within its run.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Rules on reaching `target`, asking a human if it comes to that. The ruling is in the log before this returns,
    /// unless a preview has put it off.
    pub async fn check<T: Target>(&self, target: T) -> Result<Permit<T>, Denial> {
        if target.is_scratch() {
            return Ok(Permit(target));
        }
        let action = target.action();
        if let Some(deferred) = self.defer(&action) {
            return deferred.map(|()| Permit(target));
        }
        match self.standing_ruling(&action) {
            Some(ruling) => self.log_ruling(&action, ruling)?,
            None => self.ask(&action).await?,
        }
        Ok(Permit(target))
    }

    /// Permits looking into `root`, as [`Run::permit_reading`] does.
    pub fn permit_reading(&self, root: &RootId) -> Permit<ReadTarget> {
        self.run.permit_reading(root)
    }

    /// The denies and asks under `root`, whose symlinks a target has to come with.
    pub fn path_rules(&self, root: &RootId) -> Arc<[PathRule]> {
        self.run.gate.policy.path_rules(root)
    }

    /// Applies only the deny rules to `target`: something that an action touches on its way, but needs no leave for.
    pub fn check_not_denied(&self, target: &impl Target) -> Result<(), Denial> {
        let action = target.action();
        match self.run.gate.policy.decide(&action) {
            PolicyDecision::Deny(rule) if !target.is_scratch() => self.log_ruling(&action, Err(Reason::Rule(rule))),
            _ => Ok(()),
        }
    }

    /// Whether [`Self::check`] would allow `target` without asking. It decides nothing and logs nothing.
    pub fn is_covered(&self, target: &impl Target) -> bool {
        matches!(self.standing_ruling(&target.action()), Some(Ok(_)))
    }

    /// Writes the call's last line.
    pub fn finish(&self, outcome: &str) -> Result<(), StoreError> {
        if self.finished.swap(true, Ordering::Relaxed) {
            return Ok(());
        }
        self.run.log(Entry {
            outcome: Some(outcome.to_owned()),
            ..self.entry()
        })
    }

    /// The ruling that needs no human, if there is one.
    fn standing_ruling(&self, action: &Action) -> Option<Ruling> {
        // One call can need thousands of rulings, as moving a folder does.
        if self.run.ensure_room_in_log().is_err() {
            return Some(Err(Reason::LogFull));
        }
        if let (Action::Net(net), Some(hosts)) = (action, &self.principal.hosts)
            && !hosts.iter().any(|pattern| pattern.contains(&net.endpoint))
        {
            return Some(Err(Reason::Ceiling));
        }
        let gate = &self.run.gate;
        match gate.policy.decide(action) {
            PolicyDecision::Deny(rule) => Some(Err(Reason::Rule(rule))),
            PolicyDecision::Allow(rule) => Some(Ok(rule)),
            PolicyDecision::Ask => gate
                .grants
                .find(&self.principal, action)
                .map_err(Reason::Store)
                .transpose(),
        }
    }

    /// Waits for a human's answer or for a grant, whichever comes first, and logs the ruling.
    async fn ask(&self, action: &Action) -> Result<(), Denial> {
        let question = Question {
            caller: self.principal.caller.clone(),
            tool: self.tool.clone(),
            action: action.clone(),
            feedback: Feedback::default(),
        };
        let ruling = tokio::select! {
            biased;
            ruling = self.answered_ruling(&question) => ruling,
            grant = self.until_covered(action) => {
                question.feedback.conclude(Conclusion::Covered);
                Ok(grant)
            }
        };
        let logged = self.log_ruling(action, ruling);
        question.feedback.conclude(Conclusion::of(&logged));
        logged
    }

    /// Waits until a grant covers `action`, and names it. Grants that cannot be read leave the question to the human.
    async fn until_covered(&self, action: &Action) -> String {
        loop {
            tokio::time::sleep(GRANT_POLL_INTERVAL).await;
            if let Some(Ok(grant)) = self.standing_ruling(action) {
                return grant;
            }
        }
    }

    async fn answered_ruling(&self, question: &Question) -> Ruling {
        let action = &question.action;
        // First, so that even an instant answer settles every call that was waiting for the lock.
        let place = self.run.questions.join(question);
        let _guard = match &self.question_lock {
            Some(question_lock) => Some(question_lock.read().await),
            None => None,
        };
        let mut turn = place.turn().await;
        if let Some(ruling) = self.standing_ruling(action) {
            return ruling;
        }
        let (scope, recall) = match turn.answer(self.run.approver.as_ref(), question).await? {
            Answer::Deny => return Err(Reason::Refused),
            Answer::Once => return Ok("approver".to_owned()),
            // It was replaced or removed while the question was open, and a grant would go to whatever has its name next.
            Answer::Remember(..) if self.principal.install.as_ref().is_some_and(|it| !it.is_current()) => {
                question.feedback.conclude(Conclusion::Failed(format!(
                    "it was allowed only this once, because {} was replaced or removed while it waited",
                    question.caller
                )));
                return Ok("approver".to_owned());
            }
            Answer::Remember(scope, recall) => (scope, recall),
        };
        let pattern = question.pattern(scope).ok_or(Reason::Refused)?;
        let by = format!("approver, granting {pattern}");
        let grant = Grant::new(question.caller.clone(), pattern, action.root().unwrap_or_default());
        match recall {
            Recall::Process => self
                .run
                .gate
                .grants
                .add_for_this_process(grant, self.principal.install.clone()),
            Recall::Always => self.run.gate.grants.add(grant).map_err(Reason::Store)?,
        }
        Ok(by)
    }

    /// Logs a ruling. An allow that cannot be logged becomes a denial.
    fn log_ruling(&self, action: &Action, ruling: Ruling) -> Result<(), Denial> {
        let (verdict, by) = match &ruling {
            Ok(by) => (Verdict::Allow, by.as_str()),
            Err(reason) => (Verdict::Deny, reason.by()),
        };
        if let (Ok(_), Some(watcher)) = (&ruling, self.run.watcher.get().filter(|_| self.is_watched)) {
            watcher(action);
        }
        let logged = self.run.log(Entry {
            kind: Some(action.kind()),
            target: Some(action.target()),
            root: action.root().map(str::to_owned),
            ruling: Some(verdict),
            by: Some(by.to_owned()),
            ..self.entry()
        });
        ruling
            .and(logged.map_err(Reason::Store))
            .map_err(|reason| Denial::new(&self.tool, action, &reason))
    }

    fn entry(&self) -> Entry {
        Entry {
            version: Entry::VERSION,
            time: Timestamp::now(),
            run: self.run.id.clone(),
            call: self.number,
            parent: self.parent,
            caller: self.principal.caller.clone(),
            tool: self.tool.clone(),
            kind: None,
            target: None,
            root: None,
            ruling: None,
            by: None,
            outcome: None,
            preview: self.deferred.is_some(),
        }
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        // Whoever cancelled the call is no longer listening for an error.
        let _ = self.finish("cancelled");
    }
}
