//! Plugins, in each language.

pub mod cargo;
mod cases;
mod foreign;
mod go;
mod install;
mod javascript;
mod manifest_terms;
mod parameters;
mod readable;
mod rust;
mod stock;
#[cfg(target_os = "linux")]
mod upgrades;
