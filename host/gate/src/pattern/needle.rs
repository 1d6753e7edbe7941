//! A test that rules out most patterns for a path without matching them, so that many rules cost little more than a few.

/// ASCII in lower case, with a bit set for each pair of neighbouring characters in it.
#[derive(Clone, Debug)]
pub(crate) struct Needle {
    text: String,
    pairs: u128,
}

/// The text that needles are looked for in. `None` stands for any, since more than ASCII can fold to ASCII.
#[derive(Debug, Default)]
pub(crate) struct Haystack(Option<Needle>);

impl Needle {
    pub(super) fn new(mut text: String) -> Self {
        text.make_ascii_lowercase();
        let pairs = text.bytes().zip(text.bytes().skip(1));
        let bit = |(first, second): (u8, u8)| 1 << ((u32::from(first) * 37 + u32::from(second)) % u128::BITS);
        Self {
            pairs: pairs.map(bit).fold(0, |all, bit: u128| all | bit),
            text,
        }
    }
}

impl Haystack {
    pub(crate) fn new(text: String) -> Self {
        Self(text.is_ascii().then(|| Needle::new(text)))
    }

    pub(super) fn could_have(&self, needle: &Needle) -> bool {
        let has = |all: &Needle| needle.pairs & !all.pairs == 0 && all.text.contains(&needle.text);
        self.0.as_ref().is_none_or(has)
    }
}
