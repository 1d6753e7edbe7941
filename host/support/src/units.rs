//! Durations and sizes, written the same way in flags, manifests and configuration.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::serde_as_text;

/// A positive length of time, such as `500ms` or `2h`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span(pub Duration);

impl Span {
    /// Long enough for any use, and short enough that adding it to a clock cannot overflow.
    const LONGEST: Duration = Duration::from_secs(100 * 366 * 24 * 60 * 60);
}

impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Some(text.trim().to_lowercase())
            .filter(|text| cannot_overflow(text))
            .and_then(|text| humantime::parse_duration(&text).ok())
            .filter(|duration| !duration.is_zero() && *duration <= Self::LONGEST)
            .map(Self)
            .ok_or_else(|| format!("`{text}` is not a length of time; write it like 500ms, 30s or 2h"))
    }
}

/// humantime panics on terms that add up to exactly 2⁶⁴ seconds. So few and such short numbers cannot, even of years.
fn cannot_overflow(text: &str) -> bool {
    let digits = |number: &str| number.bytes().filter(u8::is_ascii_digit).count();
    text.len() <= 100 && text.split(char::is_alphabetic).all(|number| digits(number) <= 10)
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        humantime::format_duration(self.0).fmt(f)
    }
}

/// A positive number of bytes, such as `64MiB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size(pub u64);

impl Size {
    /// This many mebibytes.
    pub const fn mib(count: u64) -> Self {
        Self(count << 20)
    }

    /// The size of something in memory.
    pub const fn of(length: usize) -> Self {
        Self(length as u64)
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // A bare number would be bytes, which nobody means by `--memory 64`.
        Some(text.trim())
            .filter(|text| text.ends_with(char::is_alphabetic))
            .and_then(|text| text.parse::<bytesize::ByteSize>().ok())
            .filter(|size| size.0 > 0)
            .map(|size| Self(size.0))
            .ok_or_else(|| format!("`{text}` is not a size; write it like 64MiB or 1GiB"))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            &bytesize::ByteSize(self.0)
                .display()
                .iec()
                .to_string()
                .replace(".0 ", " "),
        )
    }
}

serde_as_text!(Span, "a length of time such as \"30s\"");
serde_as_text!(Size, "a size such as \"64MiB\"");

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_are_read_in_any_letter_case_and_with_spaces() {
        assert_eq!(" 64 mib".parse(), Ok(Size::mib(64)));
        assert_eq!("2 S".parse(), Ok(Span(Duration::from_secs(2))));
        assert_eq!(Size::mib(64).to_string(), "64 MiB");
    }

    #[test]
    fn a_number_without_a_unit_zero_and_an_absurd_time_are_refused() {
        assert!("64".parse::<Size>().is_err() && "0MiB".parse::<Size>().is_err());
        assert!(
            ["5", "0s", "9999999years"]
                .iter()
                .all(|text| text.parse::<Span>().is_err())
        );
    }

    #[test]
    fn terms_that_add_up_to_more_than_a_duration_holds_are_refused() {
        let years = "9999999999y ".repeat(58) + "4542046148y 19767615s 500ms 500ms";
        for text in [
            "18446744073709551615s 1000000000ns",
            "18446744073 709551615s 0.5s 0.5s",
            &years,
        ] {
            assert!(text.parse::<Span>().is_err(), "{text}");
        }
        let wordiest = Span(Span::LONGEST - Duration::from_nanos(1));
        assert_eq!(wordiest.to_string().parse(), Ok(wordiest));
    }
}
