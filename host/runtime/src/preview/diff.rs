//! The hunks of a unified diff, in which every character shows and none acts on a terminal.

use std::time::Instant;

use nocturn_support::text::escape_line;
use similar::{Algorithm, ChangeTag, DiffOp, capture_diff_slices_deadline, group_diff_ops};

const CONTEXT: usize = 3;

#[derive(Default)]
pub(super) struct Hunks {
    pub text: String,
    pub added: usize,
    pub removed: usize,
}

/// Past `deadline` the diff is still right, but may no longer be the shortest.
pub(super) fn hunks(old: &str, new: &str, deadline: Instant) -> Hunks {
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let mut hunks = Hunks::default();
    for group in group_diff_ops(
        capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(deadline)),
        CONTEXT,
    ) {
        // Only a hunk at the very start has no context before it.
        let (old_start, new_start) = match group.first() {
            Some(DiffOp::Equal {
                old_index, new_index, ..
            }) => (*old_index, *new_index),
            _ => (0, 0),
        };
        let old_lines = span(old_start, group.iter().map(|op| op.old_range().len()).sum());
        let new_lines = span(new_start, group.iter().map(|op| op.new_range().len()).sum());
        hunks.text += &format!("@@ -{old_lines} +{new_lines} @@\n");
        for change in group.iter().flat_map(|op| op.iter_changes(&old, &new)) {
            hunks.push(change.tag(), change.value());
        }
    }
    hunks
}

fn span(start: usize, length: usize) -> String {
    match length {
        0 => format!("{start},0"),
        1 => format!("{}", start + 1),
        _ => format!("{},{length}", start + 1),
    }
}

impl Hunks {
    fn push(&mut self, tag: ChangeTag, line: &str) {
        self.added += usize::from(tag == ChangeTag::Insert);
        self.removed += usize::from(tag == ChangeTag::Delete);
        self.text.push(match tag {
            ChangeTag::Equal => ' ',
            ChangeTag::Delete => '-',
            ChangeTag::Insert => '+',
        });
        let ended = line.strip_suffix('\n');
        self.text += &ended
            .unwrap_or(line)
            .split('\t')
            .map(escape_line)
            .collect::<Vec<_>>()
            .join("\t");
        self.text += if ended.is_some() {
            "\n"
        } else {
            "\n\\ No newline at end of file\n"
        };
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use proptest::prelude::*;
    use proptest::test_runner::{RngSeed, TestRunner};

    use super::*;

    /// Applies hunks as `patch` would, with no fuzz.
    fn patched(old: &str, hunks: &str) -> String {
        let old: Vec<_> = old.lines().collect();
        let mut new = Vec::new();
        let mut next = 0;
        for line in hunks.lines() {
            let (mark, rest) = line.split_at(1);
            if mark == "@" {
                let [old_start, new_start] = [1, 2].map(|word| {
                    let span = line.split(' ').nth(word).unwrap().trim_start_matches(['-', '+']);
                    let (start, length) = span.split_once(',').unwrap_or((span, "1"));
                    start.parse::<usize>().unwrap() - usize::from(length != "0")
                });
                new.extend(&old[next..old_start]);
                next = old_start;
                assert_eq!(new.len(), new_start);
                continue;
            }
            if mark != "+" {
                assert_eq!(old[next], rest);
                next += 1;
            }
            new.extend((mark != "-").then_some(rest));
        }
        new.iter().chain(&old[next..]).map(|line| format!("{line}\n")).collect()
    }

    #[test]
    fn the_hunks_lead_from_the_old_text_to_the_new_even_when_time_is_up() {
        let config = ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        };
        let texts = ("([aaaab]\n){0,40}", "([aaabc]\n){0,40}", 0..2u64);
        let property = |(old, new, minutes): (String, String, u64)| {
            let deadline = Instant::now() + Duration::from_secs(60 * minutes);
            prop_assert_eq!(patched(&old, &hunks(&old, &new, deadline).text), new);
            Ok(())
        };
        TestRunner::new(config).run(&texts, property).unwrap();
    }
}
