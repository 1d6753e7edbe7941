//! A skill's name, in the specification's form. Having only these characters, it can never be a path.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use nocturn_support::digest::digest;
use nocturn_support::text::clip;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const LONGEST: usize = 64;

/// One to 64 characters: words of `a-z` and `0-9`, joined by single hyphens.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SkillName(String);

impl SkillName {
    /// `text` in the right form, if that loses none of its letters or digits.
    pub(super) fn spelt_from(text: &str) -> Option<Self> {
        let (name, is_whole) = words(text);
        name.parse().ok().filter(|_| is_whole)
    }

    /// The name that stands for any `text`. Where letters are lost, a digest keeps different texts apart.
    pub fn normalised(text: &str) -> Self {
        Self::spelt_from(text).unwrap_or_else(|| {
            let start: String = words(text).0.chars().take(LONGEST - 9).collect();
            let start = Some(start.trim_end_matches('-'))
                .filter(|start| !start.is_empty())
                .unwrap_or("skill");
            Self(format!("{start}-{:.8}", digest(&[text.as_bytes()])))
        })
    }
}

/// The ASCII words of `text` joined by hyphens, and whether every letter and digit is among them.
fn words(text: &str) -> (String, bool) {
    let plain = text
        .nfkd()
        .filter(|c| !is_combining_mark(*c))
        .collect::<String>()
        .to_lowercase();
    let words: Vec<_> = plain
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    (
        words.join("-"),
        plain.chars().all(|c| c.is_ascii() || !c.is_alphanumeric()),
    )
}

impl FromStr for SkillName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_word =
            |word: &str| !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'));
        if text.len() <= LONGEST && text.split('-').all(is_word) {
            Ok(Self(text.to_owned()))
        } else {
            Err(format!(
                "the name `{}` is not 1 to {LONGEST} lower-case letters, digits and single hyphens",
                clip(text, 100)
            ))
        }
    }
}

impl Deref for SkillName {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for SkillName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

nocturn_support::serde_as_text!(SkillName, "a skill's name");

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_name_keeps_its_words() {
        for (text, name) in [
            ("PDF Tools", "pdf-tools"),
            ("my_skill__v2", "my-skill-v2"),
            ("../a/Café", "a-cafe"),
        ] {
            assert_eq!(&*SkillName::normalised(text), name);
        }
        assert_ne!(SkillName::normalised("整理 v2"), SkillName::normalised("翻译 v2"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_text_becomes_a_valid_name_that_then_stays(text in "\\PC{0,40}|[a-zA-Z_ ./-]{0,90}") {
            let name = SkillName::normalised(&text);
            prop_assert_eq!(name.parse(), Ok(name.clone()));
            prop_assert_eq!(SkillName::normalised(&name), name);
        }
    }
}
