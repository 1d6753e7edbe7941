//! What a host holds when it is at rest.

use std::fs;
use std::time::Duration;

use crate::support::wait_for;

/// How many workers a host keeps warm.
const WARM: usize = 8;

#[derive(Debug)]
pub struct Usage {
    resident_kib: usize,
    descriptors: usize,
    /// With those that have ended and have not been waited for.
    children: usize,
}

impl Usage {
    /// Waits until only its warm workers and those that it has `kept` are left, since one that is killed takes a moment to go.
    pub fn at_rest(host: u32, kept: usize) -> Self {
        wait_for("the workers that were killed to go", || {
            let before = Self::of(host);
            // Connections take a moment to close too.
            std::thread::sleep(Duration::from_millis(200));
            Some(Self::of(host)).filter(|now| now.children <= WARM + kept && now.descriptors == before.descriptors)
        })
    }

    fn of(host: u32) -> Self {
        let status = |process: &str, field: &str| {
            let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
            let rest = status.lines().find_map(|line| line.strip_prefix(field))?;
            rest.split_whitespace().next()?.parse::<usize>().ok()
        };
        let processes = fs::read_dir("/proc").unwrap().flatten();
        let names = processes.filter_map(|entry| entry.file_name().into_string().ok());
        Self {
            children: names
                .filter(|process| status(process, "PPid:") == Some(host as usize))
                .count(),
            resident_kib: status(&host.to_string(), "VmRSS:").unwrap(),
            descriptors: fs::read_dir(format!("/proc/{host}/fd")).unwrap().count(),
        }
    }
}

/// The figures after each wave of calls.
pub fn described(after: &[Usage]) -> String {
    let each = |figure: fn(&Usage) -> usize| Vec::from_iter(after.iter().map(figure));
    format!(
        "resident KiB {:?}, descriptors {:?}, workers {:?}",
        each(|it| it.resident_kib),
        each(|it| it.descriptors),
        each(|it| it.children)
    )
}

/// Fails if the host holds much more after the last wave than after the second, by when it is warm. Each worker takes four descriptors.
#[track_caller]
pub fn assert_flat(after: &[Usage]) {
    let (first, last) = (&after[1], &after[after.len() - 1]);
    let others = |usage: &Usage| usage.descriptors - 4 * usage.children;
    assert!(
        others(last) <= others(first) + 2 && last.resident_kib < first.resident_kib + 8192,
        "{}",
        described(after)
    );
}
