//! The order of questions, and the bookkeeping that ties each ruling to its call and its run.

mod address;
mod batch;
mod denial;
mod hints;
mod question;
mod queue;
mod sending;
mod standing;
mod subject;
#[cfg(test)]
mod tests;
mod trees;
mod view;

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

pub use batch::{Batch, Deferred};
use denial::Reason;
pub use denial::{Denial, LogFull};
use hints::Hints;
use jiff::Timestamp;
use nocturn_support::digest::random_name;
use nocturn_support::lock;
use nocturn_support::store::StoreError;
use nocturn_support::text::clip;
use nocturn_support::units::Size;
use queue::Queue;
pub use sending::Sending;
pub use standing::Explanation;
use standing::Standing;
pub use subject::Ending;
use tokio::sync::RwLock;
pub use view::View;

use crate::policy::PolicyDecision;
use crate::{
    Action, Approver, AuditLog, Caller, Ceilings, Entry, EntryKind, Grants, InstallId, Mark, PathRule, Permit, Policy,
    RelativePath, RootId, Subject, Target, Verdict,
};

/// How much one run may add to the audit log. It is a quarter of what is kept, so no run can push out all that came before.
const LOG_SHARE: Size = Size::mib(32);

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

    /// Starts a run, whose questions go to `approver`. It shares `mark` with whatever it goes on from.
    pub fn begin(self: &Arc<Self>, approver: Arc<dyn Approver>, mark: Mark) -> Arc<Run> {
        let id = random_name(12);
        Arc::new(Run {
            gate: self.clone(),
            id,
            calls: Default::default(),
            logged: Default::default(),
            held: Default::default(),
            approver,
            mark,
            hints: Default::default(),
            questions: Default::default(),
            watcher: Default::default(),
            read_watcher: Default::default(),
        })
    }
}

/// A caller, with the ceilings that its manifest puts on it.
#[derive(Clone, Debug)]
pub struct Principal {
    /// Who it is.
    pub caller: Caller,
    /// The most that it may reach.
    pub ceilings: Ceilings,
    /// For a plugin or a skill, which install of it this is.
    pub install: Option<InstallId>,
}

impl From<Caller> for Principal {
    fn from(caller: Caller) -> Self {
        Self {
            caller,
            ceilings: Ceilings::default(),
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
    /// The last lines that are [held back](Call::hold_last_line), oldest first.
    held: Mutex<VecDeque<Entry>>,
    approver: Arc<dyn Approver>,
    mark: Mark,
    hints: Mutex<Hints>,
    questions: Queue,
    watcher: OnceLock<Watcher>,
    read_watcher: OnceLock<ReadWatcher>,
}

type Watcher = Box<dyn Fn(&Action) + Send + Sync>;
type ReadWatcher = Box<dyn Fn(&RelativePath, EntryKind) + Send + Sync>;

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
            question_locks: Vec::new(),
            deferred: None,
            finished: AtomicBool::new(false),
            holds_last_line: false,
            is_watched: true,
            subject: Mutex::default(),
        }
    }

    /// The private files that it has read, or has been given something of.
    pub fn mark(&self) -> &Mark {
        &self.mark
    }

    /// Shows `watcher` each action that is allowed from now on. A run keeps only its first watcher.
    pub fn watch_allowed(&self, watcher: impl Fn(&Action) + Send + Sync + 'static) {
        self.watcher.get_or_init(|| Box::new(watcher));
    }

    /// Shows `watcher` each path under the root that a guest learns anything of from now on, whether or not a rule has a
    /// say in it. A run keeps only its first watcher.
    pub fn watch_reads(&self, watcher: impl Fn(&RelativePath, EntryKind) + Send + Sync + 'static) {
        self.read_watcher.get_or_init(|| Box::new(watcher));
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

    /// Writes the lines that are [held back](Call::hold_last_line). One that cannot be written stays held.
    pub fn write_held_lines(&self) -> Result<(), StoreError> {
        let mut held = lock(&self.held);
        while let Some(entry) = held.front_mut() {
            self.append(entry)?;
            held.pop_front();
        }
        Ok(())
    }

    fn log(&self, mut entry: Entry) -> Result<(), StoreError> {
        self.write_held_lines()?;
        self.append(&mut entry)
    }

    fn append(&self, entry: &mut Entry) -> Result<(), StoreError> {
        let length = self.gate.audit.append(entry)?;
        self.logged.fetch_add(length.0, Ordering::Relaxed);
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
    question_locks: Vec<Arc<RwLock<()>>>,
    deferred: Option<Arc<Deferred>>,
    finished: AtomicBool,
    holds_last_line: bool,
    /// Whether its run's watcher is shown what it is allowed.
    is_watched: bool,
    /// What its last line will say that it was about.
    subject: Mutex<Subject>,
}

/// The rule, grant or approver that allowed an action, or why it was denied.
type Ruling = Result<String, Reason>;

impl Call {
    /// Has it ask a human only while it holds `lock` for reading. Whoever holds that for writing delays its questions.
    pub fn ask_under(&mut self, lock: Arc<RwLock<()>>) {
        self.question_locks.push(lock);
    }

    /// Whom it is made for.
    pub fn caller(&self) -> &Caller {
        &self.principal.caller
    }

    /// Its number within its run.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Rules on reaching `target`, asking a human if it comes to that. The ruling is in the log before this returns,
    /// unless a preview has put it off. In a marked run, whatever sends needs a second ruling.
    pub async fn check<T: Target>(&self, target: T) -> Result<Permit<T>, Denial> {
        if !target.is_exempt() {
            self.check_with_send(target.action()).await?;
        }
        Ok(Permit(target))
    }

    /// The denies, the asks and the private files under `root`, whose symlinks a target has to come with.
    pub fn path_rules(&self, root: &RootId) -> Arc<[PathRule]> {
        self.run.gate.policy.path_rules(root)
    }

    /// Applies only the deny rules to `target`: something that an action touches on its way, but needs no leave for.
    pub fn check_not_denied(&self, target: &impl Target) -> Result<(), Denial> {
        let action = target.action();
        let send = self.send_for(&action);
        for action in [action].iter().chain(&send).filter(|_| !target.is_exempt()) {
            if let PolicyDecision::Deny(rule) = self.run.gate.policy.decide(action) {
                let logged = self.log_ruling(action, Err(Reason::Rule(rule)));
                return logged.map_err(|reason| self.denial(action, &reason));
            }
        }
        Ok(())
    }

    /// Whether its own ruling would allow `target` without asking. It decides nothing and logs nothing.
    pub fn is_covered(&self, target: &impl Target) -> bool {
        matches!(self.standing(&target.action()), Standing::Allowed(_))
    }

    /// Rules on each of `actions` in turn, until one is refused. The advice then covers the rest too.
    async fn check_all(&self, mut actions: impl Iterator<Item = Action> + Send) -> Result<(), Denial> {
        while let Some(action) = actions.next() {
            if let Err(reason) = self.rule(&action).await {
                for later in actions.filter(|_| reason.yields_to_flag()) {
                    self.hint_unless_covered(&later);
                }
                return Err(self.denial(&action, &reason));
            }
            tokio::task::consume_budget().await;
        }
        Ok(())
    }

    fn hint_unless_covered(&self, action: &Action) {
        if let Standing::Ask(_) | Standing::Denied(Reason::Default(_)) = self.standing(action) {
            lock(&self.run.hints).add(action);
        }
    }

    async fn rule(&self, action: &Action) -> Result<(), Reason> {
        if let Some(deferred) = self.defer(action) {
            return deferred;
        }
        match self.standing(action).settled() {
            Some(ruling) => self.log_ruling(action, ruling),
            None => self.ask(action).await,
        }
    }

    fn standing(&self, action: &Action) -> Standing {
        // One call can need thousands of rulings, as moving a folder does.
        if self.run.ensure_room_in_log().is_err() {
            return Standing::Denied(Reason::LogFull);
        }
        self.run.gate.standing(&self.principal, action)
    }

    /// Logs a ruling. An allow that cannot be logged becomes a denial.
    fn log_ruling(&self, action: &Action, ruling: Ruling) -> Result<(), Reason> {
        let (verdict, by) = match &ruling {
            Ok(by) => (Verdict::Allow, by.clone()),
            Err(reason) => (Verdict::Deny, reason.by().into_owned()),
        };
        if let (Ok(_), Some(watcher)) = (&ruling, self.run.watcher.get().filter(|_| self.is_watched)) {
            watcher(action);
        }
        let mut entry = Entry {
            kind: Some(action.kind()),
            target: Some(action.target()),
            root: action.root().map(str::to_owned),
            ruling: Some(verdict),
            by: Some(by),
            ..self.entry()
        };
        if let Some(request) = action.net().and_then(|net| net.request.as_ref()) {
            entry.subject.set_request(request);
        }
        let logged = self.run.log(entry);
        ruling.and(logged.map_err(Reason::Store))
    }

    /// The same call for `principal` with `tool`. The last line is the original's to write.
    fn on_behalf_of(&self, principal: Arc<Principal>, tool: &str) -> Self {
        Self {
            run: self.run.clone(),
            number: self.number,
            parent: self.parent,
            principal,
            tool: tool.to_owned(),
            question_locks: self.question_locks.clone(),
            deferred: self.deferred.clone(),
            finished: AtomicBool::new(true),
            holds_last_line: false,
            is_watched: self.is_watched,
            subject: Mutex::default(),
        }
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
            why: None,
            subject: Subject::default(),
            preview: self.deferred.is_some(),
        }
    }
}
