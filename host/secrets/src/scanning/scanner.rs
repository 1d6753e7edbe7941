//! Finds secrets in bytes, in one pass however many there are, in the forms that data commonly travels in.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::iter::successors;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind, BuildError, MatchKind};
use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use serde_json::Value;

use super::unescape;

/// A shorter value turns up by chance in any text, so it is not looked for.
pub const SHORTEST_SCANNED: usize = 4;

/// How many layers of escapes are undone. A tool's arguments are JSON, so what a guest escapes once arrives escaped twice.
const LAYERS: usize = 2;

/// The fastest automaton takes about 500 bytes of memory for each byte of a form, so it is built only for this many.
const MOST_FOR_DFA: usize = 2 << 10;

pub(super) struct Scanner {
    forms: AhoCorasick,
    /// For each form, the number of its secret.
    owners: Vec<usize>,
}

impl Scanner {
    pub fn new<'a>(values: impl Iterator<Item = &'a str>) -> Result<Self, BuildError> {
        // A server drops the spaces around a header's value, and may echo the rest.
        let numbered = values
            .map(str::trim)
            .enumerate()
            .filter(|(_, value)| value.len() >= SHORTEST_SCANNED);
        let (owners, forms): (_, Vec<_>) = numbered
            .flat_map(|(n, value)| forms(value).into_iter().map(move |form| (n, form)))
            .unzip();
        let is_large = forms.iter().map(Vec::len).sum::<usize>() > MOST_FOR_DFA;
        let forms = AhoCorasick::builder()
            // Host names lose their case, and hex has none.
            .ascii_case_insensitive(true)
            .match_kind(MatchKind::LeftmostLongest)
            .kind(is_large.then_some(AhoCorasickKind::ContiguousNFA))
            .build(forms)?;
        Ok(Self { forms, owners })
    }

    /// The number of a secret that is in `bytes`.
    pub(super) fn first(&self, bytes: &[u8]) -> Option<usize> {
        let found = readings(bytes).find_map(|reading| self.forms.find(&*reading))?;
        self.owners.get(found.pattern().as_usize()).copied()
    }

    /// Where secrets are in `bytes`, in order and with no overlap.
    pub(super) fn places(&self, bytes: &[u8]) -> Vec<Range<usize>> {
        Vec::from_iter(readings(bytes))
            .iter()
            .rfold(Vec::new(), |deeper, reading| {
                let direct = self.forms.find_iter(&**reading).map(|found| found.range());
                merged(direct.chain(unescape::sources(reading, deeper.into_iter())).collect())
            })
    }
}

/// `bytes` as they are, and then with each layer of escapes undone.
fn readings(bytes: &[u8]) -> impl Iterator<Item = Cow<'_, [u8]>> {
    let mut layers = 0..LAYERS;
    successors(Some(bytes.into()), move |outer: &Cow<'_, [u8]>| {
        layers.next().and_then(|_| unescape::all(outer)).map(Cow::Owned)
    })
}

fn merged(mut places: Vec<Range<usize>>) -> Vec<Range<usize>> {
    places.sort_unstable_by_key(|place| place.start);
    places.dedup_by(|next, last| {
        let overlaps = next.start < last.end;
        if overlaps {
            last.end = last.end.max(next.end);
        }
        overlaps
    });
    places
}

/// A value as it is, as a form or JSON would send it, in hex, and in base64 at each of the three alignments.
fn forms(value: &str) -> BTreeSet<Vec<u8>> {
    let mut forms = vec![
        value.replace(' ', "+"),
        value.bytes().map(|byte| format!("{byte:02x}")).collect(),
    ];
    for (before, engine) in (0..3).flat_map(|before| [(before, STANDARD_NO_PAD), (before, URL_SAFE_NO_PAD)]) {
        let encoded = engine.encode([&vec![0; before], value.as_bytes()].concat());
        // Only the characters that depend on the value alone, and not on its neighbours.
        let own = (before * 8).div_ceil(6)..(before + value.len()) * 8 / 6;
        forms.extend(encoded.get(own).map(str::to_owned));
    }
    // What merely looks like an escape in the value is undone along with the real ones.
    let nested = Vec::from_iter(successors(Some(value.to_owned()), |inner| in_json(inner)).take(1 + LAYERS));
    let plain = nested
        .iter()
        .flat_map(|text| readings(text.as_bytes()))
        .map(Cow::into_owned);
    forms
        .into_iter()
        .map(String::into_bytes)
        .chain(plain)
        .filter(|form| form.len() >= SHORTEST_SCANNED)
        .collect()
}

/// `text` as it stands between the quotes of a JSON string.
fn in_json(text: &str) -> Option<String> {
    Some(
        Value::from(text)
            .to_string()
            .strip_prefix('"')?
            .strip_suffix('"')?
            .to_owned(),
    )
}
