// Generated from host/tools by `UPDATE_GENERATED=1 cargo test generated`. DO NOT EDIT.

//! A function for each base tool. A module imports only those that it calls, and `uses` must list them.

mod arguments;
mod results;

pub use arguments::*;
pub use results::*;

use crate::Result;
use crate::host::{self, import};

/// Read a file, at most 1 MiB in one call.
pub fn file_read(args: FileReadArgs) -> Result<String> {
    host::text(import!("file_read"), &args)
}

/// List a folder, sorted by name.
pub fn file_list(args: FileListArgs) -> Result<Vec<Entry>> {
    host::json(import!("file_list"), &args)
}

/// Tell whether a path exists, whether it is a folder, and its size.
pub fn file_stat(args: FileStatArgs) -> Result<Stat> {
    host::json(import!("file_stat"), &args)
}

/// Find files by a glob, and give their paths from the root, sorted.
pub fn file_search(args: FileSearchArgs) -> Result<Vec<String>> {
    host::json(import!("file_search"), &args)
}

/// Replace a file atomically, or append to it.
pub fn file_write(args: FileWriteArgs) -> Result<Written> {
    host::json(import!("file_write"), &args)
}

/// Make a folder, unless it exists.
pub fn file_mkdir(args: FileMkdirArgs) -> Result<Made> {
    host::json(import!("file_mkdir"), &args)
}

/// Copy a file of any size.
pub fn file_copy(args: FileCopyArgs) -> Result<Copied> {
    host::json(import!("file_copy"), &args)
}

/// Remove a file or an empty folder.
pub fn file_remove(args: FileRemoveArgs) -> Result<Removed> {
    host::json(import!("file_remove"), &args)
}

/// Move or rename a file or a folder.
pub fn file_move(args: FileMoveArgs) -> Result<Moved> {
    host::json(import!("file_move"), &args)
}

/// Fetch a URL with GET or HEAD, following redirects.
pub fn http_read(args: HttpReadArgs) -> Result<Response> {
    host::json(import!("http_read"), &args)
}

/// Send a POST, PUT, PATCH or DELETE request, following redirects.
pub fn http_write(args: HttpWriteArgs) -> Result<Response> {
    host::json(import!("http_write"), &args)
}

/// Look up a host's DNS records.
pub fn dns_resolve(args: DnsResolveArgs) -> Result<Resolved> {
    host::json(import!("dns_resolve"), &args)
}

/// Send one ICMP echo to a host, and time the answer.
pub fn ping(args: PingArgs) -> Result<Pong> {
    host::json(import!("ping"), &args)
}

/// Show the user a notification.
pub fn notify(args: NotifyArgs) -> Result<Sent> {
    host::json(import!("notify"), &args)
}

/// Set a reminder, which outlives this run.
pub fn remind(args: RemindArgs) -> Result<Scheduled> {
    host::json(import!("remind"), &args)
}

/// List all of the user's waiting reminders, soonest first.
pub fn remind_list() -> Result<Vec<Reminder>> {
    host::json(import!("remind_list"), &serde_json::Map::new())
}

/// Cancel any of the user's reminders.
pub fn remind_cancel(args: RemindCancelArgs) -> Result<Cancelled> {
    host::json(import!("remind_cancel"), &args)
}

/// Tell the current time and the user's time zone.
pub fn time_now() -> Result<Now> {
    host::json(import!("time_now"), &serde_json::Map::new())
}

/// Read a memory note.
pub fn memory_read(args: MemoryReadArgs) -> Result<String> {
    host::text(import!("memory_read"), &args)
}

/// Replace a memory note, which later runs can read.
pub fn memory_write(args: MemoryWriteArgs) -> Result<Written> {
    host::json(import!("memory_write"), &args)
}

/// Read a file of an installed skill, at most 1 MiB in one call.
pub fn skill_read(args: SkillReadArgs) -> Result<String> {
    host::text(import!("skill_read"), &args)
}

/// Resume this chat after a delay, to check on something or go on with it; only in a chat.
pub fn wake(args: WakeArgs) -> Result<Woken> {
    host::json(import!("wake"), &args)
}

/// Search knowledge/ by meaning, best first; the query and the passages go to your embeddings server.
pub fn knowledge_search(args: KnowledgeSearchArgs) -> Result<Vec<Passage>> {
    host::json(import!("knowledge_search"), &args)
}

/// Tell who the user is; only in an application that supplies a recogniser.
pub fn whoami() -> Result<Identity> {
    host::json(import!("whoami"), &serde_json::Map::new())
}
