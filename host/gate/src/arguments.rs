//! A call's arguments, as the human who is asked about it reads them.

use nocturn_support::text::clip;
use serde_json::{Map, Value};

/// How many characters the values have between them. Each has an equal share, so a long one cannot hide the next.
const ROOM: usize = 4000;
const MOST_ARGUMENTS: usize = 20;
const LONGEST_NAME: usize = 64;

/// A line for each argument, which says so wherever it leaves something out.
pub fn argument_lines(arguments: &Map<String, Value>) -> Vec<String> {
    let share = ROOM / arguments.len().clamp(1, MOST_ARGUMENTS);
    let line = |(name, value): (&String, &Value)| {
        // In quotes, a name cannot pass for another name and its value.
        let name = Value::from(clip(name, LONGEST_NAME));
        let value = value.to_string();
        match value.chars().count().saturating_sub(share) {
            0 => format!("{name}: {value}"),
            more => format!("{name}: {} ({more} more characters are not shown)", clip(&value, share)),
        }
    };
    let more = arguments.len().saturating_sub(MOST_ARGUMENTS);
    let rest = (more > 0).then(|| format!("({more} more arguments are not shown)"));
    arguments.iter().take(MOST_ARGUMENTS).map(line).chain(rest).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_argument_hides_no_other_and_whatever_is_left_out_is_counted() {
        let padded = [("a".to_owned(), "é".repeat(4998).into()), ("b".to_owned(), true.into())];
        let cut = format!("\"a\": \"{}… (3000 more characters are not shown)", "é".repeat(1999));
        assert_eq!(
            argument_lines(&padded.into_iter().collect()),
            [cut.as_str(), "\"b\": true"]
        );

        let many = argument_lines(&(0..25).map(|n| (n.to_string(), n.into())).collect());
        assert_eq!(
            (many.len(), many[20].as_str()),
            (21, "(5 more arguments are not shown)")
        );
    }
}
