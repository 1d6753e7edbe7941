//! Plugins and skills: reading them from a folder, installing them, and saying how each is launched.

#![expect(clippy::disallowed_methods, reason = "it owns the folders of plugins and skills")]

pub mod front_matter;
mod installer;
pub mod plugin;
mod private_sources;
pub mod skill;

pub use installer::Installer;
