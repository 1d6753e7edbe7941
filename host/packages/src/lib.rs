//! Plugins and skills: reading them from a folder, installing them, and saying how each is launched.

pub mod front_matter;
mod installer;
pub mod plugin;
pub mod skill;

pub use installer::Installer;
