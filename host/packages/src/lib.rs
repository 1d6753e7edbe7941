//! Plugins, skills and Python's packages: fetching them, reading them from a folder, installing them, and saying how each is launched.

#![expect(
    clippy::disallowed_methods,
    reason = "it owns the folders of plugins, skills and packages"
)]

pub mod front_matter;
mod installer;
pub mod plugin;
mod private_sources;
pub mod python;
pub mod skill;
pub mod source;

pub use installer::Installer;
