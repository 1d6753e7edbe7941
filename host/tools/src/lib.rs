//! The base tools: everything that acts on the world. Each names its own kind and target to the gate, and none knows
//! who is asking or why.
//!
//! A tool is one file, holding its arguments as a type that implements `BaseTool`, and one line in [`BASE_TOOLS`]. Its
//! schema, its listing and its entry in the docs all come from that type.

mod content;
mod context;
mod definition;
mod file;
mod knowledge_search;

mod memory;
mod net;
mod notify;

mod redacted;
mod reminder;

mod skill_read;
mod terms;
mod time_now;
mod wake;
mod whoami;

pub use context::{Audience, Context, World};
pub use definition::{Definition, schema_of};
pub use file::{FileRequest, OpenFiles, Reply};
pub use net::LARGEST_HTTP_RESULT;
pub use redacted::LostSecrets;
pub use skill_read::SkillFolders;
pub use terms::{ScriptTerms, Terms};
pub use wake::WakeScheduler;
pub use whoami::{Identity, Recogniser};

/// Every tool that a manifest's `uses` can name.
pub static BASE_TOOLS: &[Definition] = &[
    Definition::of::<file::FileRead>(),
    Definition::of::<file::FileList>(),
    Definition::of::<file::FileStat>(),
    Definition::of::<file::FileSearch>(),
    Definition::of::<file::FileWrite>(),
    Definition::of::<file::FileMkdir>(),
    Definition::of::<file::FileCopy>(),
    Definition::of::<file::FileRemove>(),
    Definition::of::<file::FileMove>(),
    Definition::of::<net::HttpRead>(),
    Definition::of::<net::HttpWrite>(),
    Definition::of::<net::DnsResolve>(),
    Definition::of::<net::Ping>(),
    Definition::of::<notify::Notify>(),
    Definition::of::<reminder::Remind>(),
    Definition::of::<reminder::RemindList>(),
    Definition::of::<reminder::RemindCancel>(),
    Definition::of::<time_now::TimeNow>(),
    Definition::of::<memory::MemoryRead>(),
    Definition::of::<memory::MemoryWrite>(),
    Definition::of::<skill_read::SkillRead>(),
    Definition::of::<wake::Wake>(),
    Definition::of::<knowledge_search::KnowledgeSearch>(),
    Definition::of::<whoami::Whoami>(),
];

/// The base tool with this name.
pub fn base_tool(name: &str) -> Option<&'static Definition> {
    BASE_TOOLS.iter().find(|tool| tool.name == name)
}
