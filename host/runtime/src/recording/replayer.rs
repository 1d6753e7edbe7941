//! Following a recording. It has no tool and no gate, so nothing that a guest asks for can reach the world.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use nocturn_fs::Reader;
use nocturn_gate::{Caller, Decision, EntryKind};
use nocturn_sandbox::Ambient;
use nocturn_secrets::Vault;
use nocturn_support::lock;
use nocturn_support::text::{clip, escape_line};
use nocturn_tool::{Code, ToolError};
use nocturn_tools::Reply;

use super::Recording;
use super::entropy::Entropy;
use super::event::{Ask, Event, Logged};
use super::payload::redact;
use crate::{AmbientSource, Interceptor, Launch, Observer, Outcome, Request, Response, Session};

/// How far a clock moves when it is read more often than it was in the recorded run.
const TICK: Duration = Duration::from_millis(1);

/// How many characters of each of two calls are shown, and how many of those come before their first difference.
const SHOWN: (usize, usize) = (400, 200);

/// The interceptor that gives a session's one run every answer from a recording.
pub struct Replayer {
    recording: Arc<Recording>,
    observer: Arc<dyn Observer>,
    secrets: Arc<Vault>,
    /// Only for what the rules say of the paths that the recorded run read.
    files: Reader,
    state: Mutex<State>,
}

struct State {
    /// How much of the text has been read.
    offset: usize,
    /// What the recorded run did next, once that has been read.
    next: Option<Step>,
    now: ReplayedClock,
    uptime: ReplayedClock,
    entropy: Entropy,
}

struct Step {
    /// Where in the text it is.
    offset: usize,
    logs: Vec<Logged>,
    /// `None` is the end.
    ask: Option<Ask>,
    outcome: Response,
    was_stopped: bool,
}

/// One clock. Reading it is not a call, so code that reads it more or less often than before still replays.
#[derive(Default)]
struct ReplayedClock {
    /// The readings until the next request.
    coming: VecDeque<Duration>,
    last: Duration,
}

impl ReplayedClock {
    fn read(&mut self) -> Duration {
        self.last = self.coming.pop_front().unwrap_or(self.last.saturating_add(TICK));
        self.last
    }

    /// A sleep takes no time. If the recording has no reading after it, the clock shows it all the same.
    fn sleep(&mut self, duration: Duration) {
        self.last = self.last.saturating_add(duration);
    }

    fn skip_unread(&mut self) {
        self.last = self.coming.drain(..).next_back().unwrap_or(self.last);
    }
}

impl Replayer {
    /// A replayer for `session`.
    pub fn new(recording: Arc<Recording>, session: &Session) -> Self {
        let header = &recording.header;
        let began = Duration::from_millis(header.time.as_millisecond().try_into().unwrap_or_default());
        let state = State {
            offset: recording.body,
            next: None,
            now: ReplayedClock {
                last: began,
                ..ReplayedClock::default()
            },
            uptime: ReplayedClock::default(),
            entropy: Entropy::from_seed(&header.seed),
        };
        if header.redacted {
            let name = recording.text.path.display();
            session.observer.warn(&format!(
                "a stored secret was cut out of {name}, so this run sees [redacted] instead"
            ));
        }
        let observer = session.observer.clone();
        let secrets = session.runtime.world.secrets.clone();
        Self {
            recording,
            observer,
            secrets,
            files: session.reader(),
            state: Mutex::new(state),
        }
    }

    /// Fails if the recorded run read what a rule now hides, which the guest would be given from the recording.
    fn ensure_nothing_hidden(&self) -> Result<(), ToolError> {
        let is_hidden = |path: &str| matches!(self.files.permit_reading(path), Ok(Err(Decision::Deny)));
        let Recording { header, needs, .. } = &*self.recording;
        let files = header.read.iter().map(|path| (path, EntryKind::File));
        let folders = header.folders.iter().map(|path| (path, EntryKind::Folder));
        // Version 1 has only the paths that its calls name.
        let mut named = needs.paths_read().take_while(|_| self.files.is_ruled());
        let hidden = self.files.first_hidden(files.chain(folders));
        hidden
            .or_else(|| named.find(|path| is_hidden(path.as_str())))
            .map_or(Ok(()), |path| {
                let name = self.recording.text.path.display();
                let path = escape_line(path.as_str());
                Err(Code::Denied.because(format!("the run in {name} read {path}, which may not be read now")))
            })
    }

    /// Fails if the recorded run went on to another call.
    fn finish(&self, outcome: &Outcome) -> Result<(), ToolError> {
        let step = self.take_step(&mut lock(&self.state))?;
        if step.ask.is_some() {
            return Err(self.difference(&step, "ends"));
        }
        let is_same = match (outcome.clone(), &step.outcome) {
            (Ok(result), Ok(recorded)) if result == recorded.text => true,
            (Ok(mut result), Ok(recorded)) => {
                self.secrets.open().is_ok_and(|secrets| redact(&mut result, &secrets)) && result == recorded.text
            }
            (Err(error), Err(recorded)) => error.code == recorded.code,
            _ => false,
        };
        if !is_same {
            let name = self.recording.text.path.display();
            let line = self.recording.text.line_of(step.offset);
            self.observer.warn(&format!(
                "every call matched, but the run did not end as at {name}:{line}"
            ));
        }
        Ok(())
    }

    /// Reads up to the next request or the end, setting the clocks on the way.
    fn take_step(&self, state: &mut State) -> Result<Step, ToolError> {
        if let Some(step) = state.next.take() {
            return Ok(step);
        }
        let mut logs = Vec::new();
        loop {
            let offset = state.offset;
            let event = self.recording.text.event_at(state.offset)?;
            state.offset = event.1;
            match event.0 {
                Event::Exchange { by: Some(_), .. } => {}
                Event::Log(logged) => logs.push(logged),
                Event::Clock(readings) => {
                    state
                        .now
                        .coming
                        .extend(readings.now.into_iter().map(Duration::from_millis));
                    state
                        .uptime
                        .coming
                        .extend(readings.uptime.into_iter().map(Duration::from_micros));
                }
                Event::Exchange { by: None, ask, outcome } => {
                    return Ok(Step {
                        offset,
                        logs,
                        ask: Some(ask),
                        outcome,
                        was_stopped: false,
                    });
                }
                Event::End { was_stopped, outcome } => {
                    return Ok(Step {
                        offset,
                        logs,
                        ask: None,
                        outcome: outcome.map(Reply::from),
                        was_stopped,
                    });
                }
            }
        }
    }

    /// Gives a step's answer, or stops this run where the recorded one was stopped.
    fn play(&self, step: Step) -> Result<Response, ToolError> {
        for Logged { plugin, level, line } in &step.logs {
            line.lines().for_each(|line| self.observer.log(plugin, *level, line));
        }
        if step.was_stopped {
            step.outcome.map(Ok)
        } else {
            Ok(step.outcome)
        }
    }

    fn difference(&self, step: &Step, found: &str) -> ToolError {
        let recorded = step.ask.as_ref().map_or_else(|| "ends".to_owned(), Ask::to_string);
        let (shown, lead) = SHOWN;
        let skipped = recorded
            .chars()
            .zip(found.chars())
            .take_while(|(a, b)| a == b)
            .count()
            .saturating_sub(lead);
        let show = |text: &str| {
            // The start names the tool, however late the difference is.
            let (start, gap) = if skipped > 40 { (40, skipped) } else { (0, 0) };
            let start: String = text.chars().take(start).chain((gap > 0).then_some('…')).collect();
            let rest: String = text.chars().skip(gap).take(shown + 1).collect();
            escape_line(&(start + &clip(&rest, shown))).into_owned()
        };
        let name = self.recording.text.path.display();
        let line = self.recording.text.line_of(step.offset);
        Code::Failed.because(format!(
            "this run differs from the recording at {name}:{line}\n  the recorded run {}\n          this run {}",
            show(&recorded),
            show(found)
        ))
    }
}

impl Interceptor for Replayer {
    /// Refuses a caller whose cage or ceilings would not have let the recorded run happen.
    fn before_run(&self, Launch { role, .. }: &Launch<'_>) -> Result<(), ToolError> {
        let has_tool = |tool: &str| role.principal.caller == Caller::Direct || role.tools.admits(tool);
        self.ensure_nothing_hidden()?;
        let unmet = self.recording.needs.unmet(has_tool, &role.principal.ceilings);
        if unmet.is_empty() {
            return Ok(());
        }
        let name = self.recording.text.path.display();
        let unmet = unmet.join(", ");
        Err(Code::Failed.because(format!(
            "the run in {name} needs what this one may not use: {}",
            clip(&unmet, 500)
        )))
    }

    fn after_run(&self, result: Result<&[u8], &ToolError>, was_stopped: bool) -> Result<(), ToolError> {
        if was_stopped {
            Ok(())
        } else {
            super::conclude(result, |outcome| self.finish(outcome))
        }
    }

    fn ambient_source(&self) -> Option<&dyn AmbientSource> {
        Some(self)
    }

    fn answers_file_tools(&self) -> bool {
        self.recording.header.version == 1
    }

    fn time_zone(&self) -> Option<&str> {
        Some(self.recording.header.zone.as_deref().unwrap_or("UTC"))
    }

    fn answer_request(&self, request: &Request<'_>) -> Result<Option<Response>, ToolError> {
        if matches!(request, Request::File { .. }) && self.answers_file_tools() {
            // Whatever the recorded program tried of this kind failed too, and left no line.
            let why = "a recording of version 1 has only the calls of the file tools; record the run again";
            return Ok(Some(Err(Code::UnknownTool.because(why))));
        }
        let mut ask = Ask::of(request);
        let mut state = lock(&self.state);
        let step = self.take_step(&mut state)?;
        let matches = |ask: &Ask| step.ask.as_ref().is_some_and(|recorded| recorded.means_the_same(ask));
        // A vault that cannot be opened here is no reason to refuse a replay, which sends nothing anywhere.
        if !matches(&ask)
            && let Ok(secrets) = self.secrets.open()
        {
            // The recording has a mark where this has a secret, and the message must not have one either.
            ask.redact_text(&secrets);
            ask.redact_bytes(&secrets);
        }
        if !matches(&ask) && !step.was_stopped {
            return Err(self.difference(&step, &ask.to_string()));
        }
        state.now.skip_unread();
        state.uptime.skip_unread();
        self.play(step).map(Some)
    }
}

#[async_trait]
impl AmbientSource for Replayer {
    async fn ambient(&self, wanted: Ambient) -> Result<Vec<u8>, ToolError> {
        let state = &mut *lock(&self.state);
        let step = self.take_step(state)?;
        let is_spent = state.now.coming.is_empty() && state.uptime.coming.is_empty();
        if step.was_stopped && is_spent && !matches!(wanted, Ambient::Entropy(_)) {
            return self.play(step).map(|_| Vec::new());
        }
        state.next = Some(step);
        Ok(match wanted {
            Ambient::Now => Ambient::reading(state.now.read()),
            Ambient::Uptime => Ambient::reading(state.uptime.read()),
            Ambient::Entropy(length) => state.entropy.draw(length),
            Ambient::Sleep(duration) => {
                state.now.sleep(duration);
                state.uptime.sleep(duration);
                Vec::new()
            }
        })
    }
}
