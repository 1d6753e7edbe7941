//! Which scheduled agents are due. Their files are read at every look, so an edit needs no restart.

use std::fs::File;
use std::time::Duration;

use jiff::Timestamp;
use nocturn_support::store::try_lock_beside;
use nocturn_tool::ToolError;

use super::Agent;
use crate::Agents;

/// The longest between two looks. A sleep does not count the time that the machine is suspended.
const POLL_INTERVAL: Duration = Duration::from_secs(5);

/// A server's view of the schedules. Of several servers on one workspace, only one gets the agents.
pub struct Scheduler {
    agents: Agents,
    /// Every run up to this moment has been handed out, or was missed before this began.
    done_until: Timestamp,
    pause: Duration,
    lock: Option<File>,
}

impl Scheduler {
    /// A scheduler that starts now.
    pub fn new(agents: Agents) -> Self {
        Self {
            agents,
            done_until: Timestamp::now(),
            pause: Duration::ZERO,
            lock: None,
        }
    }

    /// Waits for the next look. Returns each agent that has fallen due since the last, once however often it has, and
    /// what is wrong with those that cannot be read. If it is dropped while it waits, nothing is lost.
    pub async fn next(&mut self) -> Vec<Result<Agent, ToolError>> {
        tokio::time::sleep(self.pause).await;
        let since = self.done_until;
        let now = Timestamp::now();
        let mut agents = self.agents.all();
        let soonest = agents.iter().flatten().filter_map(|agent| agent.next_run(now)).min();
        self.pause = soonest.map_or(POLL_INTERVAL, |at| {
            now.duration_until(at).unsigned_abs().min(POLL_INTERVAL)
        });
        // A clock that is set back must not repeat a run.
        self.done_until = now.max(since);
        if self.lock.is_none() && soonest.is_some() {
            match try_lock_beside(&self.agents.folder) {
                Ok(lock) => self.lock = lock,
                Err(error) => agents.push(Err(error.into())),
            }
        }
        let is_due = |agent: &Agent| self.lock.is_some() && agent.next_run(since).is_some_and(|at| at <= now);
        agents.retain(|agent| agent.as_ref().map_or(true, is_due));
        agents
    }
}
