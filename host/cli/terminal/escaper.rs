//! Makes a stream of bytes safe to show, wherever its writer happened to cut it.

use nocturn_support::text::escape_block;

/// Holds back the end of a piece while its meaning depends on the next.
#[derive(Default)]
pub struct Escaper {
    held: Vec<u8>,
}

impl Escaper {
    /// The text that can be shown now.
    pub fn push(&mut self, bytes: &[u8]) -> String {
        self.held.extend_from_slice(bytes);
        let undecided = self.held.split_off(self.held.len() - undecided_length(&self.held));
        let text = self.finish();
        self.held = undecided;
        text
    }

    /// The text that was held back.
    pub fn finish(&mut self) -> String {
        escape_block(&String::from_utf8_lossy(&std::mem::take(&mut self.held))).into_owned()
    }
}

/// The length of a last character that is incomplete, or of a carriage return that a line feed may yet follow.
fn undecided_length(bytes: &[u8]) -> usize {
    let last = bytes.utf8_chunks().last().map(|chunk| chunk.invalid());
    match last.unwrap_or_default() {
        [] => bytes.ends_with(b"\r").into(),
        end if str::from_utf8(end).is_err_and(|error| error.error_len().is_none()) => end.len(),
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_is_the_same_wherever_the_bytes_are_cut() {
        let bytes = ["é🙂\r\n\u{9b}\u{202e}\rx\x1b".as_bytes(), b"\xff\xf0\x9fa\r\xe2\x80"].concat();
        let whole = escape_block(&String::from_utf8_lossy(&bytes)).into_owned();
        for length in 1..=bytes.len() {
            let mut escaper = Escaper::default();
            let shown: String = bytes.chunks(length).map(|piece| escaper.push(piece)).collect();
            assert_eq!(shown + &escaper.finish(), whole, "in pieces of {length}");
        }
    }
}
