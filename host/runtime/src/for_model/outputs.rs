//! Results that were too long for a model. It gets their start and their end, and its scripts can get the rest.

use std::collections::VecDeque;

use nocturn_support::units::Size;
use nocturn_tool::{Code, parse_args};
use serde::Deserialize;

use crate::Outcome;

pub(super) const TOOL: &str = "code_output";

/// The oldest go once all together are larger than this.
const MOST_KEPT: Size = Size::mib(32);

#[derive(Default)]
pub(super) struct Outputs {
    /// Oldest first, each after its number.
    kept: VecDeque<(u32, String)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Args {
    id: u32,
}

impl Outputs {
    /// The end is kept too, because that is often where the error is.
    pub(super) fn fit(&mut self, text: String, limit: Size, can_run_code: bool) -> String {
        if Size::of(text.len()) <= limit {
            return text;
        }
        let room = limit.0 as usize;
        let (start, rest) = text.split_at(text.floor_char_boundary(room - room / 4));
        let (middle, end) = rest.split_at(rest.ceil_char_boundary(rest.len() - room / 4));
        // Random, so that a number from before a restart is not taken for another result's.
        let id = fastrand::u32(100_000..1_000_000);
        let advice = if can_run_code {
            format!(
                r#"In code_run, nocturn.call("{TOOL}", {{id: {id}}}) returns all of it; print the part that you need."#
            )
        } else {
            "Ask for less.".to_owned()
        };
        let (left_out, whole) = (middle.len(), text.len());
        let fitted = format!(
            "{start}\n[This result was shortened: {left_out} of its {whole} bytes are left out here. {advice}]\n{end}"
        );
        self.kept.extend(can_run_code.then_some((id, text)));
        while Size::of(self.kept.iter().map(|(_, text)| text.len()).sum()) > MOST_KEPT {
            self.kept.pop_front();
        }
        fitted
    }

    pub(super) fn read(&self, args: &str) -> Outcome {
        let Args { id } = parse_args(TOOL, args)?;
        let found = self.kept.iter().rfind(|(own, _)| *own == id);
        let gone = || Code::NotFound.because(format!("the result {id} is no longer kept; make its call again"));
        found.map(|(_, text)| text.clone()).ok_or_else(gone)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_is_cut_between_characters_and_says_how_much_is_missing() {
        let fit = |text| Outputs::default().fit(text, Size(10), false);
        assert_eq!(fit("é".repeat(5)), "ééééé");
        let short = fit(format!("a{}z", "é".repeat(50)));
        assert!(
            short.starts_with("aééé\n[") && short.contains("94 of its 102") && short.ends_with("]\nz"),
            "{short}"
        );
    }

    #[test]
    fn the_oldest_results_make_room() {
        let mut outputs = Outputs::default();
        for letter in ["a", "b", "c"] {
            outputs.fit(letter.repeat(12 << 20), Size(10), true);
        }
        assert_eq!(
            Vec::from_iter(outputs.kept.iter().map(|(_, text)| text.as_bytes()[0])),
            b"bc"
        );
    }
}
