//! What a request is answered with.

use nocturn_fs::{FileType, Metadata, Time};
use nocturn_tool::ToolError;
use serde::Serialize;

/// Text, which is one line of JSON for a file request, and the bytes that come after it.
#[derive(Clone, Debug, Default)]
pub struct Reply {
    /// The text.
    pub text: String,
    /// The bytes.
    pub bytes: Vec<u8>,
}

impl Reply {
    pub(super) fn of(value: &impl Serialize) -> Result<Self, ToolError> {
        serde_json::to_string(value).map(Self::from).map_err(ToolError::failed)
    }

    /// The reply to `readFile`.
    pub fn whole_file(bytes: Vec<u8>) -> Self {
        Self {
            text: format!(r#"{{"size":{}}}"#, bytes.len()),
            bytes,
        }
    }

    /// The reply that has nothing to say.
    pub fn done() -> Self {
        "{}".to_owned().into()
    }

    pub(super) fn describing(found: &Metadata) -> Result<Self, ToolError> {
        Self::of(&Described {
            kind: kind_name(found.kind),
            size: found.length,
            mode: found.mode,
            inode: found.inode,
            links: found.links,
            accessed: found.accessed,
            modified: found.modified,
            changed: found.changed,
            created: found.created,
        })
    }

    /// Its form in the ABI.
    pub fn into_bytes(self) -> Vec<u8> {
        let Self { text, mut bytes } = self;
        if bytes.is_empty() {
            return text.into_bytes();
        }
        // In place, because a second buffer of a file's size costs more in page faults than the move does.
        bytes.reserve_exact(text.len() + 1);
        bytes.splice(..0, text.bytes().chain(*b"\n"));
        bytes
    }
}

impl From<String> for Reply {
    fn from(text: String) -> Self {
        Self {
            text,
            bytes: Vec::new(),
        }
    }
}

#[derive(Serialize)]
struct Described {
    kind: &'static str,
    size: u64,
    mode: u32,
    inode: u64,
    links: u64,
    accessed: Time,
    modified: Time,
    changed: Time,
    created: Time,
}

pub(super) fn kind_name(kind: FileType) -> &'static str {
    match kind {
        kind if kind.is_file() => "file",
        kind if kind.is_dir() => "folder",
        kind if kind.is_symlink() => "link",
        _ => "other",
    }
}
