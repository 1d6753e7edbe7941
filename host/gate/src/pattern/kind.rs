//! The names that go before the colon of a pattern.

use std::fmt;
use std::str::FromStr;

use nocturn_support::text::{clip, nearest};

use crate::Kind;

/// What people write for a kind, besides its name. The nearest spelling alone would turn `file-read` into `file`.
const OTHER_NAMES: [(&str, &str); 26] = [
    ("file-read", "read"),
    ("files-read", "read"),
    ("fs-read", "read"),
    ("read-file", "read"),
    ("list", "read"),
    ("hide", "read"),
    ("file-write", "file"),
    ("fs-write", "file"),
    ("write-file", "file"),
    ("write", "file"),
    ("edit", "file"),
    ("fs", "file"),
    ("path", "file"),
    ("net-write", "net"),
    ("http-write", "net"),
    ("http", "net"),
    ("https", "net"),
    ("url", "net"),
    ("host", "net"),
    ("fetch", "net"),
    ("network", "net"),
    ("http-read", "net-read"),
    ("read-net", "net-read"),
    ("memory-write", "memory"),
    ("net-send", "send"),
    ("leak", "send"),
];

/// A kind, or the part of `net` that only reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum KindName {
    /// All of a kind.
    Whole(Kind),
    /// `net-read`
    NetRead,
}

impl KindName {
    const ALL: [Self; 10] = [
        Self::Whole(Kind::Read),
        Self::Whole(Kind::File),
        Self::Whole(Kind::Net),
        Self::NetRead,
        Self::Whole(Kind::Send),
        Self::Whole(Kind::Memory),
        Self::Whole(Kind::Notify),
        Self::Whole(Kind::Remind),
        Self::Whole(Kind::Mcp),
        Self::Whole(Kind::App),
    ];

    /// The name.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Whole(kind) => kind.as_str(),
            Self::NetRead => "net-read",
        }
    }
}

impl FromStr for KindName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().to_lowercase();
        Self::ALL.into_iter().find(|it| it.as_str() == name).ok_or_else(|| {
            let names = Self::ALL.map(Self::as_str);
            let spellings = || names.into_iter().map(|name| (name, name)).chain(OTHER_NAMES);
            let near = nearest(
                &name.replace(['_', '.', ' '], "-"),
                spellings().map(|(spelling, _)| spelling),
            );
            let advice = match spellings().find(|(spelling, _)| Some(*spelling) == near) {
                _ if name == "private" => "; private files go in `private` under [gate], or in --private".to_owned(),
                Some((_, meant)) => format!("; did you mean `{meant}:`?"),
                None => String::new(),
            };
            format!(
                "`{}` is not one of the kinds {}{advice}",
                clip(text, 40),
                names.join(", ")
            )
        })
    }
}

impl fmt::Display for KindName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

nocturn_support::serde_as_text!(KindName, "a kind");
