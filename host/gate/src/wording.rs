//! An action in words, for the human who is asked about it. None of this text is escaped.

use nocturn_support::text::clip;

use crate::{Access, Action, Change, FileTarget, HttpRequest, NetTarget, SendTarget};

/// The most of a URL that a question shows, in characters. Its host comes first, so that always shows.
const LONGEST_URL: usize = 2000;

/// How many private files are named.
const MOST_NAMED: usize = 10;

impl Action {
    /// What it does to its [object](Self::object).
    pub fn verb(&self) -> &'static str {
        match self {
            Self::Net(NetTarget {
                request: Some(request), ..
            }) => request.method.as_str(),
            Self::Net(NetTarget {
                access: Access::Read, ..
            }) => "read from",
            Self::Net(_) => "send to",
            Self::Read(FileTarget { is_folder: true, .. }) => "read the folder",
            Self::Read(_) => "read",
            Self::File(FileTarget {
                change: Change::Move(_),
                ..
            }) => "move",
            Self::File(FileTarget {
                change: Change::Remove,
                is_folder: true,
                ..
            }) => "remove the folder",
            Self::File(FileTarget {
                change: Change::Remove, ..
            }) => "remove",
            Self::File(FileTarget { is_folder: true, .. }) => "make the folder",
            Self::File(_) => "change",
            Self::Memory(_) => "change the memory note",
            Self::Notify => "notify the",
            Self::Remind => "remind the",
            Self::Mcp(_) | Self::App(_) => "call",
            Self::Send(_) => "send what may be private to",
        }
    }

    /// What follows its [verb](Self::verb) in a question.
    pub fn object(&self) -> String {
        self.object_with(|request| {
            let url = request.url.as_str();
            match url.len().saturating_sub(LONGEST_URL) {
                0 => url.to_owned(),
                more => format!("{} ({more} more characters are not shown)", clip(url, LONGEST_URL)),
            }
        })
    }

    /// The same without a URL's query, which stays out of the log.
    pub(crate) fn brief_object(&self) -> String {
        self.object_with(|request| clip(request.without_query(), 200).into_owned())
    }

    fn object_with(&self, url: fn(&HttpRequest) -> String) -> String {
        match self {
            Self::Net(
                net @ NetTarget {
                    request: Some(request), ..
                },
            ) if net.is_at_address() => {
                format!("{} at {}", url(request), net.endpoint)
            }
            Self::Net(NetTarget {
                request: Some(request), ..
            }) => url(request),
            Self::File(FileTarget {
                change: Change::Move(ends),
                path,
                ..
            }) => {
                let [from, to] = &**ends;
                format!("{from} to {to}, which changes {path}")
            }
            _ => self.target(),
        }
    }

    /// The lines that a question shows besides: a request's body, a tool's arguments, or the private files.
    pub fn details(&self) -> Vec<String> {
        match self {
            Self::Net(NetTarget {
                request: Some(request), ..
            }) => {
                let size = |bytes| format!("with a body of {bytes} byte{}", if bytes == 1 { "" } else { "s" });
                request.body.map(size).into_iter().collect()
            }
            Self::Mcp(call) | Self::App(call) => call.arguments.clone(),
            Self::Send(send @ SendTarget { by, .. }) => {
                let request = by.net().and_then(|net| net.request.as_ref());
                let request = request.map(|_| format!("{} {}", by.verb(), by.object()));
                let read = format!("after reading {}", send.named_files());
                [read].into_iter().chain(request).chain(by.details()).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl SendTarget {
    /// "the private file a.md", or the first few of many.
    pub(crate) fn named_files(&self) -> String {
        let names: Vec<_> = self.files.iter().take(MOST_NAMED).map(|name| clip(name, 200)).collect();
        let plural = if names.len() == 1 { "" } else { "s" };
        let more = if self.files.len() > MOST_NAMED {
            " and others"
        } else {
            ""
        };
        format!("the private file{plural} {}{more}", names.join(", "))
    }
}
