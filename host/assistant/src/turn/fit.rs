//! Keeping what a model is given within its budget.

use nocturn_model::Message;
use nocturn_support::units::Size;

/// `result`, or its start and its end if it is over `limit`. The end is often where the error is.
pub(super) fn shortened(result: String, limit: Size) -> String {
    if Size::of(result.len()) <= limit {
        return result;
    }
    let whole = result.len();
    let kept = limit.0 as usize;
    let (start, rest) = result.split_at(result.floor_char_boundary(kept - kept / 4));
    let (middle, end) = rest.split_at(rest.ceil_char_boundary(rest.len() - kept / 4));
    let left_out = middle.len();
    format!(
        "{start}\n[This result was shortened: {left_out} of its {whole} bytes are left out here. Ask for less.]\n{end}"
    )
}

/// As many of the latest turns as fit in `limit`, and at least one.
pub(super) fn latest_turns(messages: &[Message], limit: Size) -> &[Message] {
    let mut size = 0;
    let mut start = None;
    for (index, message) in messages.iter().enumerate().rev() {
        size += message.size();
        if Size::of(size) > limit && start.is_some() {
            break;
        }
        if matches!(message, Message::User { .. }) {
            start = Some(index);
        }
    }
    messages.split_at(start.unwrap_or(0)).1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_is_cut_between_characters_and_says_how_much_is_missing() {
        assert_eq!(shortened("é".repeat(5), Size(10)), "ééééé");
        let short = shortened(format!("a{}z", "é".repeat(50)), Size(10));
        assert!(
            short.starts_with("aééé\n[") && short.contains("94 of its 102") && short.ends_with("]\nz"),
            "{short}"
        );
    }

    #[test]
    fn whole_turns_go_from_the_start_and_the_last_one_stays_whatever_its_size() {
        let turn = [
            Message::User { text: "12345".into() },
            Message::Tool {
                id: String::new(),
                text: "12345".into(),
            },
        ];
        let messages = [turn.clone(), turn.clone(), turn].concat();
        assert_eq!(
            [0, 19, 20, 29, 30].map(|limit| latest_turns(&messages, Size(limit)).len()),
            [2, 2, 4, 4, 6]
        );
    }
}
