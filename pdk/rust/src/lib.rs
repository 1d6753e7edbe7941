//! Write nocturn plugins in Rust. A tool is a plain function with serde types:
//!
//! ```no_run
//! use nocturn_pdk::Result;
//! use nocturn_pdk::tools::{FileReadArgs, file_read};
//!
//! #[derive(serde::Deserialize)]
//! struct Count {
//!     path: String,
//! }
//!
//! fn count(args: Count) -> Result<usize> {
//!     Ok(file_read(FileReadArgs::new(args.path))?.lines().count())
//! }
//!
//! nocturn_pdk::export!(count);
//! ```

mod content;
mod error;
mod export;
mod file;
mod host;
#[rustfmt::skip]
pub mod tools;

pub use content::Encoding;
pub use error::{Code, Error, Result};
#[doc(hidden)]
pub use export::{Tool, serve};
pub use extism_pdk::{self, debug, error, info, trace, warn};
pub use file::File;
pub use host::{call, config};
