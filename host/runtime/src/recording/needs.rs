//! The cage, the hosts and the paths that a recorded run could not have done without.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use nocturn_gate::{Action, Ceilings, HostPattern, Kind, NetPattern, NetTarget, PathPattern, RelativePath};
use nocturn_tool::Code;
use nocturn_tools::{Definition, FileRequest, base_tool};
use serde::Deserialize;

use super::Recording;
use super::event::Ask;
use super::header::{Header, Origin};
use super::needed_paths::{Extent, NeededPaths};
use crate::Response;

/// What one or more recordings need.
#[derive(Default)]
pub struct Needs {
    uses: BTreeSet<&'static str>,
    hosts: BTreeSet<Origin>,
    /// The requests that its calls name, by their words.
    requests: BTreeMap<String, NetTarget>,
    reads: NeededPaths,
    writes: NeededPaths,
}

impl Needs {
    /// Adds what `recording` needs.
    pub fn add(&mut self, Recording { needs, .. }: &Recording) {
        self.uses.extend(&needs.uses);
        self.hosts.extend(needs.hosts.iter().cloned());
        self.requests.extend(needs.requests.clone());
        self.reads.add_all(&needs.reads);
        self.writes.add_all(&needs.writes);
    }

    /// The base tools, by name.
    pub fn uses(&self) -> BTreeSet<String> {
        nocturn_tool::smallest_cage(self.uses.iter().copied())
    }

    /// The narrowest pattern for each host, or those in `ceiling` if they let only some requests go there.
    pub fn hosts(&self, ceiling: &[NetPattern]) -> Vec<NetPattern> {
        let of_host = |Origin(endpoint): &Origin| {
            let own: Vec<_> = ceiling
                .iter()
                .filter(|it| it.hosts().contains(endpoint))
                .cloned()
                .collect();
            if own.is_empty() || own.iter().any(NetPattern::is_of_whole_hosts) {
                Vec::from_iter(endpoint.to_string().parse::<HostPattern>().map(NetPattern::from))
            } else {
                own
            }
        };
        let by_text: BTreeMap<_, _> = self
            .hosts
            .iter()
            .flat_map(of_host)
            .map(|it| (it.to_string(), it))
            .collect();
        by_text.into_values().collect()
    }

    /// Patterns for the paths that were read.
    pub fn reads(&self) -> Vec<PathPattern> {
        self.reads.patterns()
    }

    /// Patterns for the paths that were changed.
    pub fn writes(&self) -> Vec<PathPattern> {
        self.writes.patterns()
    }

    pub(super) fn paths_read(&self) -> impl Iterator<Item = &RelativePath> {
        self.reads.paths()
    }

    /// What a caller with these tools and these ceilings lacks, each in words.
    pub fn unmet(&self, has_tool: impl Fn(&str) -> bool, ceilings: &Ceilings) -> Vec<String> {
        let reaches = |to| {
            ceilings
                .hosts
                .as_ref()
                .is_none_or(|all| all.iter().any(|it| it.hosts().contains(to)))
        };
        let tools = self.uses.iter().filter(|tool| !has_tool(tool));
        let hosts = self.hosts.iter().filter(|to| !reaches(&to.0));
        let hosts: BTreeSet<_> = hosts.map(|to| format!("the host {}", to.0)).collect();
        let is_beyond = |to: &NetTarget| ceilings.exceeded_by(&Action::Net(to.clone())).is_some();
        let requests = self
            .requests
            .iter()
            .filter(|(_, to)| reaches(&to.endpoint) && is_beyond(to));
        let reads = self.reads.paths().filter(|path| !ceilings.admit_reading(path));
        let writes = self.writes.paths().filter(|path| !ceilings.admit_changing(path));
        tools
            .map(|tool| format!("the tool {tool}"))
            .chain(hosts)
            .chain(requests.map(|(words, _)| format!("to {words}")))
            .chain(reads.map(|path| format!("reading {path}")))
            .chain(writes.map(|path| format!("changing {path}")))
            .collect()
    }
}

/// Whether a base tool reaches other hosts.
pub fn is_on_network(tool: &Definition) -> bool {
    tool.gate == Some(Kind::Net)
}

/// The paths among a file tool's arguments.
#[derive(Default, Deserialize)]
#[serde(default)]
struct PathArgs {
    #[serde(alias = "from")]
    path: Option<String>,
    to: Option<String>,
}

/// Works out a recording's needs as it is read.
pub(super) struct NeedsCounter {
    needs: Needs,
    /// Whether the header has the paths that were changed, which it lacks for a preview and in version 1.
    knows_changes: bool,
    /// The calls that have been started, by ticket, each with where it goes first.
    open: HashMap<u64, (&'static str, Option<NetTarget>)>,
}

impl NeedsCounter {
    pub(super) fn new(header: &Header) -> Self {
        let mut needs = Needs {
            hosts: header.hosts.clone(),
            ..Needs::default()
        };
        header
            .changed
            .iter()
            .for_each(|path| needs.writes.add(path.clone(), Extent::Own));
        Self {
            needs,
            knows_changes: !header.changed.is_empty(),
            open: HashMap::new(),
        }
    }

    pub(super) fn add(&mut self, ask: Ask, outcome: &Response) {
        let read = |tool: &str, args: &str| {
            let tool = base_tool(tool)?;
            Some((
                tool.name,
                is_on_network(tool).then(|| (tool.first_hop)(args).ok()?).flatten(),
            ))
        };
        let ended = match ask {
            Ask::Call(tool, args) => {
                if tool.starts_with("file_") {
                    let PathArgs { path, to } = serde_json::from_str(&args.0).unwrap_or_default();
                    self.add_paths(&tool, &path.unwrap_or_default(), to.as_deref(), outcome);
                }
                read(&tool, &args.0)
            }
            Ask::Start(tool, args) => {
                let ticket = outcome.as_ref().ok().and_then(|ticket| ticket.text.parse::<u64>().ok());
                self.open.extend(ticket.zip(read(&tool, &args.0)));
                None
            }
            Ask::Collect(ticket) => self.open.remove(&ticket),
            Ask::File { request, .. } => {
                if let Ok(request) = FileRequest::parse(&request.0) {
                    self.add_file_request(&request, outcome);
                }
                None
            }
            Ask::Wait(_) | Ask::Cancel(_) => None,
        };
        match (ended, outcome) {
            (Some((tool, target)), Ok(_)) => {
                self.needs.uses.insert(tool);
                self.needs
                    .hosts
                    .extend(target.iter().map(|to| Origin(to.endpoint.clone())));
                self.needs
                    .requests
                    .extend(target.map(|to| (Action::Net(to.clone()).to_string(), to)));
            }
            (Some((tool, _)), Err(error)) if error.code != Code::UnknownTool => {
                self.needs.uses.insert(tool);
            }
            _ => {}
        }
    }

    fn add_file_request(&mut self, request: &FileRequest, outcome: &Response) {
        if !outcome.as_ref().is_err_and(|error| error.code == Code::UnknownTool) {
            self.needs.uses.extend(request.needs());
        }
        let Some(path) = request.source() else { return };
        self.add_paths(request.tool(), path, request.destination(), outcome);
        if request.tool() == "file_write" && request.needs().any(|tool| tool == "file_read") {
            self.add_paths("file_read", path, None, outcome);
        }
    }

    /// A call that found nothing needs its path too, or it would be denied instead.
    fn add_paths(&mut self, tool: &str, path: &str, to: Option<&str>, outcome: &Response) {
        let result = match outcome {
            Err(error) if matches!(error.code, Code::Denied | Code::UnknownTool | Code::InvalidArgs) => return,
            outcome => outcome.as_ref().map_or("", |reply| &reply.text),
        };
        let Needs { reads, writes, .. } = &mut self.needs;
        match tool {
            "file_read" | "file_stat" | "file_copy" | "file_move" => reads.add_written(path, Extent::Own),
            "file_list" => reads.add_written(path, Extent::Inside),
            "file_search" => {
                let found: Vec<String> = serde_json::from_str(result).unwrap_or_default();
                let paths = found.iter().map(String::as_str).chain([path]);
                paths.for_each(|path| reads.add_written(path, Extent::Own));
            }
            _ => {}
        }
        if !self.knows_changes {
            let changes_path = matches!(tool, "file_write" | "file_mkdir" | "file_remove" | "file_move");
            let paths = changes_path.then_some(path).into_iter().chain(to);
            paths.for_each(|path| writes.add_written(path, Extent::Own));
        }
    }

    /// A call that was never collected was still made.
    pub(super) fn total(mut self) -> Needs {
        self.needs.uses.extend(self.open.into_values().map(|(tool, _)| tool));
        self.needs
    }
}
