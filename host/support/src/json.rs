//! JSON as real programs write it, which is not always as serde reads it.

use std::borrow::Cow;

use serde_json::Value;

/// The largest whole number that every float below it spells exactly.
const EXACT: f64 = 9_007_199_254_740_992.0;

/// `json` with U+FFFD for each escape of half a surrogate pair. JavaScript writes one when it cuts a string in an emoji.
pub fn without_lone_surrogates(json: &str) -> Cow<'_, str> {
    let unit_at = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut mended = Cow::Borrowed(json);
    let mut next = 0;
    while let Some(at) = json.get(next..).and_then(|rest| Some(next + rest.find('\\')?)) {
        next = match unit_at(at) {
            Some(0xd800..0xdc00) if matches!(unit_at(at + 6), Some(0xdc00..0xe000)) => at + 12,
            Some(0xd800..0xe000) => {
                mended.to_mut().replace_range(at..at + 6, "\\ufffd");
                at + 6
            }
            _ => json.ceil_char_boundary(at + 2),
        };
    }
    mended
}

/// Makes an integer of `value` if it is a number such as `1.0`, which is how some languages write every number.
pub fn make_whole(value: &mut Value) {
    let is_whole = |number: &f64| value.is_f64() && number.fract() == 0.0 && number.abs() <= EXACT;
    if let Some(number) = value.as_f64().filter(is_whole) {
        *value = (number as i64).into();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_half_of_a_pair_is_replaced() {
        let read = |json| serde_json::from_str::<String>(&without_lone_surrogates(json)).unwrap();
        assert_eq!(
            read(r#""\ud83c\ud83c\udf39 \uDF39é\\ud83c\ud83c""#),
            "\u{fffd}🌹 \u{fffd}é\\ud83c\u{fffd}"
        );
        assert_eq!(without_lone_surrogates("\\é\\"), "\\é\\");
    }
}
