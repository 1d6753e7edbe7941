//! The cage and the hosts that a recorded run could not have done without.

use std::collections::{BTreeSet, HashMap};

use nocturn_gate::{Endpoint, HostPattern, Kind};
use nocturn_tool::Code;
use nocturn_tools::{Definition, FileRequest, base_tool};

use super::Recording;
use super::event::Ask;
use super::header::{Header, Origin};
use crate::Response;

/// What one or more recordings need.
#[derive(Default)]
pub struct Needs {
    uses: BTreeSet<&'static str>,
    hosts: BTreeSet<Origin>,
}

impl Needs {
    /// Adds what `recording` needs.
    pub fn add(&mut self, recording: &Recording) {
        self.uses.extend(&recording.needs.uses);
        self.hosts.extend(recording.needs.hosts.iter().cloned());
    }

    /// The base tools, by name.
    pub fn uses(&self) -> BTreeSet<String> {
        nocturn_tool::smallest_cage(self.uses.iter().copied())
    }

    /// The narrowest pattern for each host.
    pub fn hosts(&self) -> Vec<HostPattern> {
        let names: BTreeSet<_> = self.hosts.iter().map(|Origin(endpoint)| endpoint.to_string()).collect();
        names.iter().filter_map(|name| name.parse().ok()).collect()
    }

    /// What a caller with these tools and this ceiling lacks, each in words.
    pub fn unmet(&self, has_tool: impl Fn(&str) -> bool, ceiling: Option<&[HostPattern]>) -> Vec<String> {
        let is_beyond = |to: &&Origin| ceiling.is_some_and(|hosts| !hosts.iter().any(|host| host.contains(&to.0)));
        let hosts: BTreeSet<_> = self
            .hosts
            .iter()
            .filter(is_beyond)
            .map(|to| format!("the host {}", to.0))
            .collect();
        self.uses
            .iter()
            .filter(|tool| !has_tool(tool))
            .map(|tool| format!("the tool {tool}"))
            .chain(hosts)
            .collect()
    }
}

/// Whether a base tool reaches other hosts.
pub fn is_on_network(tool: &Definition) -> bool {
    tool.gate == Some(Kind::Net)
}

/// Works out a recording's needs as it is read.
pub(super) struct NeedsCounter {
    needs: Needs,
    /// The calls that have been started, by ticket, each with where it goes first.
    open: HashMap<u64, (&'static str, Option<Endpoint>)>,
}

impl NeedsCounter {
    pub(super) fn new(header: &Header) -> Self {
        Self {
            needs: Needs {
                uses: BTreeSet::new(),
                hosts: header.hosts.clone(),
            },
            open: HashMap::new(),
        }
    }

    pub(super) fn add(&mut self, ask: Ask, outcome: &Response) {
        let read = |tool: &str, args: &str| {
            let tool = base_tool(tool)?;
            Some((
                tool.name,
                is_on_network(tool).then(|| (tool.first_endpoint)(args).ok()?).flatten(),
            ))
        };
        let ended = match ask {
            Ask::Call(tool, args) => read(&tool, &args.0),
            Ask::Start(tool, args) => {
                let ticket = outcome.as_ref().ok().and_then(|ticket| ticket.text.parse::<u64>().ok());
                self.open.extend(ticket.zip(read(&tool, &args.0)));
                None
            }
            Ask::Collect(ticket) => self.open.remove(&ticket),
            Ask::File { request, .. } => {
                if !outcome.as_ref().is_err_and(|error| error.code == Code::UnknownTool) {
                    self.needs
                        .uses
                        .extend(FileRequest::parse(&request.0).iter().flat_map(FileRequest::needs));
                }
                None
            }
            Ask::Wait(_) | Ask::Cancel(_) => None,
        };
        match (ended, outcome) {
            (Some((tool, endpoint)), Ok(_)) => {
                self.needs.uses.insert(tool);
                self.needs.hosts.extend(endpoint.map(Origin));
            }
            (Some((tool, _)), Err(error)) if error.code != Code::UnknownTool => {
                self.needs.uses.insert(tool);
            }
            _ => {}
        }
    }

    /// A call that was never collected was still made.
    pub(super) fn total(mut self) -> Needs {
        self.needs.uses.extend(self.open.into_values().map(|(tool, _)| tool));
        self.needs
    }
}
