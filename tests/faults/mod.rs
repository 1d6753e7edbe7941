//! Nothing is lost under faults. Each test has a short form, and a long one that `scripts/faults` runs.
//!
//! They watch processes through `/proc`, so they need Linux.

mod clients;
mod crashes;
mod disks;
mod floods;
mod load;
mod parsers;
mod servers;
mod stores;
mod traps;
mod usage;

use std::fs::File;
use std::io::Write;
use std::time::Duration;

use crate::support::{PATIENCE, Scratch, embedded_under};

/// Asks for the long forms, and names the file for their figures.
const FIGURES: &str = "NOCTURN_TEST_FIGURES";

fn count(short: usize, long: usize) -> usize {
    if std::env::var_os(FIGURES).is_some() {
        long
    } else {
        short
    }
}

/// A hang is one of the faults that these tests look for, so whatever they wait for has this limit.
fn time_limit() -> Duration {
    PATIENCE * count(3, 30) as u32
}

fn limited_scratch() -> Scratch {
    Scratch::with_limit(time_limit())
}

fn embedded(test: impl AsyncFnOnce(&Scratch)) {
    embedded_under(&["env"], time_limit(), test);
}

fn report(figures: String) {
    if let Some(path) = std::env::var_os(FIGURES) {
        writeln!(File::options().append(true).open(path).unwrap(), "{figures}").unwrap();
    }
}
