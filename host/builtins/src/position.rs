//! Places in a text, as QuickJS and as source maps count them.

/// The line and the column of the byte at `offset`, both from 1. The column counts bytes, as QuickJS does.
pub(crate) fn of_offset(text: &str, offset: usize) -> (usize, usize) {
    let before = text.as_bytes().get(..offset).unwrap_or(text.as_bytes());
    let lines = || before.split(|byte| *byte == b'\n');
    (lines().count(), lines().next_back().map_or(0, <[u8]>::len) + 1)
}

/// Turns columns that count UTF-16 units into columns that count bytes. They must come in order.
pub(crate) struct ByteColumns<'a> {
    rest: std::str::Chars<'a>,
    line: u32,
    units: u32,
    bytes: u32,
}

impl<'a> ByteColumns<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self {
            rest: text.chars(),
            line: 0,
            units: 0,
            bytes: 0,
        }
    }

    /// Both count from 0, and so does the result.
    pub(crate) fn at(&mut self, line: u32, units: u32) -> u32 {
        while (self.line, self.units) < (line, units) {
            match self.rest.next() {
                None => break,
                Some('\n') => {
                    self.line += 1;
                    self.units = 0;
                    self.bytes = 0;
                }
                Some(other) => {
                    self.units += other.len_utf16() as u32;
                    self.bytes += other.len_utf8() as u32;
                }
            }
        }
        self.bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_bytes() {
        let text = "a\né🙂x\ny";
        assert_eq!(of_offset(text, 8), (2, 7));
        let mut columns = ByteColumns::new(text);
        assert_eq!(
            [(0, 1), (1, 1), (1, 3), (2, 0)].map(|(line, units)| columns.at(line, units)),
            [1, 2, 6, 0]
        );
    }
}
