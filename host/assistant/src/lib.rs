//! The loop in which a model calls tools.

mod turn;

pub use turn::{Budget, Toolbox, Transcript, Turn, settle};
