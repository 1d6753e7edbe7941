//! Bytes as they read with their escapes undone: percent-encoding, JSON's backslashes, and the line breaks that wrap base64.
//!
//! An encoder may escape any subset of a secret's characters, so no list of forms could cover these.

use std::ops::Range;

/// One escape or plain byte.
struct Unit {
    /// How many bytes it is written in.
    written: usize,
    meaning: [u8; 4],
    /// How many bytes of `meaning` it stands for.
    length: usize,
}

fn units(mut rest: &[u8]) -> impl Iterator<Item = Unit> {
    std::iter::from_fn(move || {
        let byte = |written, byte| Unit {
            written,
            meaning: [byte, 0, 0, 0],
            length: 1,
        };
        let nothing = |written| Unit {
            written,
            meaning: [0; 4],
            length: 0,
        };
        let escape = match *rest {
            [b'%', high, low, ..] => hex(&[high, low]).map(|value| byte(3, value as u8)),
            [b'\\', b'u', ..] => character(rest),
            [b'\\', b't', ..] => Some(byte(2, b'\t')),
            [b'\\', escaped @ (b'"' | b'/' | b'\\'), ..] => Some(byte(2, escaped)),
            [b'\\', b'n' | b'r', ..] => Some(nothing(2)),
            [b'\n' | b'\r', ..] => Some(nothing(1)),
            _ => None,
        };
        let unit = escape.or_else(|| Some(byte(1, *rest.first()?)))?;
        rest = rest.get(unit.written..)?;
        Some(unit)
    })
}

/// The character that `bytes` start with, as one `\uXXXX` or a surrogate pair of them.
fn character(bytes: &[u8]) -> Option<Unit> {
    let halves = bytes
        .chunks_exact(6)
        .map_while(|escape| hex(escape.strip_prefix(b"\\u")?))
        .map(|half| half as u16);
    let character = char::decode_utf16(halves).next()?.ok()?;
    let mut meaning = [0; 4];
    Some(Unit {
        written: 6 * character.len_utf16(),
        length: character.encode_utf8(&mut meaning).len(),
        meaning,
    })
}

fn hex(digits: &[u8]) -> Option<u32> {
    digits
        .iter()
        .try_fold(0, |value, digit| Some(value << 4 | char::from(*digit).to_digit(16)?))
}

/// `bytes` unescaped, or `None` if they have no escape.
pub(super) fn all(bytes: &[u8]) -> Option<Vec<u8>> {
    let unescape = || Vec::from_iter(units(bytes).flat_map(|unit| unit.meaning.into_iter().take(unit.length)));
    b"%\\\r\n"
        .iter()
        .any(|mark| bytes.contains(mark))
        .then(unescape)
        .filter(|plain| plain.len() < bytes.len())
}

/// Where in `bytes` each of `places` is written. Those are places in [`all`] of it, in order and apart.
pub(super) fn sources(bytes: &[u8], places: impl Iterator<Item = Range<usize>>) -> impl Iterator<Item = Range<usize>> {
    let mut units = units(bytes).peekable();
    let mut written = 0;
    let mut meant = 0;
    places.map(move |place| {
        while let Some(unit) = units.next_if(|unit| meant + unit.length <= place.start) {
            written += unit.written;
            meant += unit.length;
        }
        let start = written;
        while let Some(unit) = units.next_if(|_| meant < place.end) {
            written += unit.written;
            meant += unit.length;
        }
        start..written
    })
}
