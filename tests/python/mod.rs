//! The Python guest, as a script, a skill or a plugin meets it.

mod gate;
mod library;
mod packages;
mod plugins;
mod programs;
mod skills;
