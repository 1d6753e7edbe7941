//! Plugins: a manifest and a module, read from a folder, caged, and offered as tools.

mod bare;
mod cases;
mod check;
mod install;
mod loaded;
mod local;
mod manifest;
mod names;
mod package;
mod permissions;
mod registry;
mod tighten;

pub use bare::BareModule;
pub use cases::{Case, Open};
pub use check::{check, check_source};
pub use install::{Installation, remove};
pub use loaded::Plugin;
pub use local::LocalPlugins;
pub use manifest::{CredentialSpec, Instance, Manifest, ToolSpec};
pub use names::Use;
pub(crate) use package::{CODE, MANIFESTS};
pub use package::{Language, Package};
pub use permissions::Permissions;
pub use registry::Registry;
pub(crate) use registry::{PIN, SKILL};
pub use tighten::Tightening;
