//! Skills: a folder with a `SKILL.md` and any files beside it. A skill carries no authority.
//!
//! Reading is lenient, because most skills in the wild stray from the Agent Skills specification. Each way in which one
//! does is noted as a deviation: a warning when it is installed, and an error when its author checks it.

mod allowed_tools;
mod contents;
mod discover;
mod document;
mod source_folder;

mod install;
mod library;
mod load;
mod name;
mod name_clashes;
mod portable;
mod run;
mod run_tool;
mod scripts;
mod search;

pub(crate) use contents::Contents;
pub use discover::{Found, Skipped, Survey};
pub(crate) use document::FILE_NAME;
pub use document::SkillDocument;
pub(crate) use install::install_one;
pub use install::{Outcome, install, remove};
pub use library::{Library, Skill};
pub use load::SkillLoad;
pub use name::SkillName;
pub use run::SkillScript;
pub use run_tool::SkillRun;
pub use scripts::ScriptStatus;
pub(crate) use search::is_main;
pub use source_folder::Links;
pub(crate) use source_folder::{LEADS_OUT, SourceFolder};
