//! A change in words. Each line of a file starts with a diff's mark and no heading does, so content cannot pose as one.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use nocturn_fs::{Pack, State, Step, Time, Transition};
use nocturn_gate::RelativePath;
use nocturn_notices::Notice;
use nocturn_support::text::escape_line;
use nocturn_support::units::Size;
use serde::Serialize;

use super::change::{Change, Plan};
use super::diff::hunks;

/// The longest file, and the most text in all, that is shown line by line.
const LONGEST_TEXT: Size = Size::mib(2);
const MOST_TEXT: Size = Size::mib(32);

/// How long the search for the shortest diff may take, for all files together.
const TIMEOUT: Duration = Duration::from_secs(2);

/// A change as a person sees it. All of it is escaped.
#[derive(Debug, Default, Serialize)]
pub struct Description {
    /// One line of totals.
    pub summary: String,
    /// A line for each thing that changes.
    pub list: String,
    /// The same lines, each file's followed by its unified diff.
    pub diff: String,
}

struct Writer<'a> {
    pack: &'a Pack,
    deadline: Instant,
    description: Description,
    /// How often each verb has been used of each noun, in order of appearance.
    counts: Vec<(&'static str, &'static str, usize)>,
    added: usize,
    removed: usize,
    not_shown: usize,
}

impl Description {
    /// Says what `change` does. It tells nothing of what is in the `hidden` files now.
    pub(super) fn of(change: &Change, hidden: &HashSet<RelativePath>) -> Self {
        let deadline = Instant::now() + TIMEOUT;
        let mut writer = Writer {
            pack: &change.pack,
            deadline,
            description: Default::default(),
            counts: Default::default(),
            added: Default::default(),
            removed: Default::default(),
            not_shown: Default::default(),
        };
        let Plan {
            files,
            memory,
            reminders,
        } = &change.plan;
        writer.transition(files, "file", hidden);
        writer.transition(memory, "memory note", &HashSet::new());
        for (verb, reminders) in [("set", &reminders.set), ("cancel", &reminders.cancelled)] {
            for reminder in reminders {
                writer.heading(
                    verb,
                    "reminder",
                    &format!("for {}: {}", reminder.fire_at(), quote(&reminder.notice)),
                );
            }
        }
        change
            .notices
            .iter()
            .for_each(|notice| writer.heading("send", "notification", &quote(notice)));
        writer.finish(files)
    }
}

impl Writer<'_> {
    fn transition(&mut self, transition: &Transition, noun: &'static str, hidden: &HashSet<RelativePath>) {
        let origins = transition
            .steps
            .iter()
            .filter_map(|step| Some((via(&step.before)?, &step.path)));
        let origins: HashMap<_, _> = origins.collect();
        let folder = if noun == "file" { "folder" } else { "memory folder" };
        for Step {
            path, before, after, ..
        } in &transition.steps
        {
            let name = escape_line(path.as_str());
            if hidden.contains(path) && matches!(before, State::File { .. } | State::Link { .. }) {
                let verb = if *after == State::Absent { "remove" } else { "change" };
                self.heading(verb, noun, &format!("{name} (not shown, since it may not be read)"));
                continue;
            }
            match (before, after) {
                (
                    State::File {
                        mode: old_mode,
                        content: old,
                        ..
                    },
                    State::File {
                        mode,
                        content,
                        modified,
                    },
                ) => {
                    let name = name.into_owned() + &mode_change(*old_mode, *mode) + &chosen_time(*modified);
                    self.file(
                        "change",
                        noun,
                        &name,
                        path,
                        [Some(self.pack.get(old)), Some(self.pack.get(content))],
                    );
                    continue;
                }
                (State::Folder { mode: old, .. }, State::Folder { mode, .. }) => {
                    self.heading("change", folder, &format!("{name}{}", mode_change(*old, *mode)));
                    continue;
                }
                (State::File { content, .. }, _) => {
                    self.file("remove", noun, &name, path, [Some(self.pack.get(content)), None]);
                }
                (State::Folder { .. }, _) => self.heading("remove", folder, &name),
                (State::Link { target }, _) => {
                    self.heading("remove", "link", &format!("{name} -> {}", escape_line(target)))
                }
                (State::Absent | State::Renamed { .. }, _) => {}
            }
            match after {
                State::File {
                    mode,
                    content,
                    modified,
                } => {
                    let is_executable = mode.is_some_and(|mode| mode & 0o111 != 0);
                    let name =
                        format!("{name}{}", if is_executable { " (executable)" } else { "" }) + &chosen_time(*modified);
                    self.file("create", noun, &name, path, [None, Some(self.pack.get(content))]);
                }
                State::Folder { .. } => self.heading("create", folder, &name),
                State::Link { target } => self.heading("create", "link", &format!("{name} -> {}", escape_line(target))),
                State::Renamed { via, .. } => {
                    let origin = origins
                        .get(via)
                        .map(|path| escape_line(path.as_str()))
                        .unwrap_or_default();
                    self.heading("move", noun, &format!("{origin} -> {name}"));
                }
                State::Absent => {}
            }
        }
    }

    fn file(
        &mut self,
        verb: &'static str,
        noun: &'static str,
        name: &str,
        path: &RelativePath,
        sides: [Option<&[u8]>; 2],
    ) {
        let by_size = |why| {
            let sizes: Vec<_> = sides.iter().flatten().map(|bytes| bytes.len().to_string()).collect();
            format!("{name} ({why}, {} bytes)", sizes.join(" -> "))
        };
        let [Some(old), Some(new)] = sides.map(|side| as_text(side.unwrap_or_default())) else {
            self.not_shown += 1;
            return self.heading(verb, noun, &by_size("binary"));
        };
        if Size::of(old.len().max(new.len())) > LONGEST_TEXT || Size::of(self.description.diff.len()) > MOST_TEXT {
            self.not_shown += 1;
            return self.heading(verb, noun, &by_size("too long to show"));
        }
        self.heading(verb, noun, name);
        let hunks = hunks(old, new, self.deadline);
        if !hunks.text.is_empty() {
            let [old, new] = sides;
            let label = |side: Option<_>, tree| {
                side.map_or("/dev/null".to_owned(), |_| {
                    format!("{tree}/{}", escape_line(path.as_str()))
                })
            };
            self.description.diff += &format!("--- {}\n+++ {}\n{}", label(old, "a"), label(new, "b"), hunks.text);
            self.added += hunks.added;
            self.removed += hunks.removed;
        }
    }

    fn heading(&mut self, verb: &'static str, noun: &'static str, rest: &str) {
        let line = format!("{verb} {noun} {rest}\n");
        self.description.list += &line;
        self.description.diff += &line;
        match self.counts.iter_mut().find(|count| (count.0, count.1) == (verb, noun)) {
            Some((.., count)) => *count += 1,
            None => self.counts.push((verb, noun, 1)),
        }
    }

    fn finish(self, files: &Transition) -> Description {
        let plural = |count| if count == 1 { "" } else { "s" };
        let totals = self
            .counts
            .iter()
            .map(|(verb, noun, count)| format!("{verb} {count} {noun}{}", plural(*count)));
        let notes = [
            (!files.steps.is_empty()).then(|| format!("files under {}", escape_line(&files.root))),
            (!files.added.is_empty()).then(|| {
                let added = files
                    .added
                    .iter()
                    .map(|(name, place)| format!("{name} is {}", place.display()));
                escape_line(&added.collect::<Vec<_>>().join(", ")).into_owned()
            }),
            (self.added + self.removed > 0).then(|| format!("lines +{} -{}", self.added, self.removed)),
            (self.not_shown > 0).then(|| format!("{} shown by size only", self.not_shown)),
        ];
        let notes = notes.into_iter().flatten().collect::<Vec<_>>().join("; ");
        let notes = if notes.is_empty() { notes } else { format!(" ({notes})") };
        Description {
            summary: totals.collect::<Vec<_>>().join(", ") + &notes,
            ..self.description
        }
    }
}

fn as_text(bytes: &[u8]) -> Option<&str> {
    str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'))
}

fn via(state: &State) -> Option<&RelativePath> {
    if let State::Renamed { via, .. } = state {
        Some(via)
    } else {
        None
    }
}

fn mode_change(old: Option<u32>, new: Option<u32>) -> String {
    old.zip(new)
        .filter(|(old, new)| old != new)
        .map(|(old, new)| format!(" (mode {old:o} -> {new:o})"))
        .unwrap_or_default()
}

fn chosen_time(time: Option<Time>) -> String {
    let shown = |Time(seconds, _)| Timestamp::from_second(seconds).map_or(seconds.to_string(), |time| time.to_string());
    time.map(|time| format!(" (modified {})", shown(time)))
        .unwrap_or_default()
}

fn quote(Notice { title, message }: &Notice) -> String {
    let colon = if title.is_empty() { "" } else { ": " };
    format!("\"{}{colon}{}\"", escape_line(title), escape_line(message))
}
