//! Showing untrusted text to a person, so that it cannot move the cursor, reorder a line or hide part of itself.

use std::borrow::Cow;

/// Escapes a name or a target, which must stay on its line and show every character that it has.
pub fn escape_line(text: &str) -> Cow<'_, str> {
    escape(text, |c, _| is_unprintable(c))
}

/// Escapes running text. Line ends, tabs and the joiners that emoji and some scripts need are kept.
pub fn escape_block(text: &str) -> Cow<'_, str> {
    escape(text, |c, next| match c {
        '\n' | '\t' => false,
        // Alone, a carriage return lets what follows overwrite the line.
        '\r' => next != Some('\n'),
        _ => c.is_control() || is_bidi(c),
    })
}

/// Whether a terminal would act on this character or draw nothing for it.
pub fn is_unprintable(c: char) -> bool {
    let invisible = matches!(
        c,
        '\u{ad}' | '\u{180e}' | '\u{200b}'..='\u{200d}' | '\u{2028}' | '\u{2029}' | '\u{2060}'..='\u{206f}' | '\u{3164}'
            | '\u{feff}' | '\u{e0000}'..='\u{e007f}'
    );
    c.is_control() || is_bidi(c) || invisible
}

fn is_bidi(c: char) -> bool {
    matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escape(text: &str, is_unsafe: impl Fn(char, Option<char>) -> bool) -> Cow<'_, str> {
    let pairs = || text.chars().zip(text.chars().skip(1).map(Some).chain([None]));
    if !pairs().any(|(c, next)| is_unsafe(c, next)) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len());
    for (c, next) in pairs() {
        if is_unsafe(c, next) {
            escaped.extend(c.escape_unicode());
        } else {
            escaped.push(c);
        }
    }
    Cow::Owned(escaped)
}

/// The first `limit` characters, followed by an ellipsis if there were more.
pub fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit).and_then(|(end, _)| text.get(..end)) {
        Some(start) => Cow::Owned(format!("{start}…")),
        None => Cow::Borrowed(text),
    }
}

/// One word for a POSIX shell, quoted only if it has to be.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    if !word.is_empty()
        && word
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_./:@+,".contains(c))
    {
        Cow::Borrowed(word)
    } else {
        Cow::Owned(format!("'{}'", word.replace('\'', r"'\''")))
    }
}

/// The candidate that `word` was most likely meant to be, if any is close.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = clip(word, 100).to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&word, candidate), candidate))
        .filter(|(likeness, _)| *likeness > 0.75)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, candidate)| candidate)
}

/// The end of a message about an unknown `word`: its nearest valid spelling, or nothing.
pub fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, candidates)
        .map(|meant| format!("; did you mean `{meant}`?"))
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_keeps_no_character_that_a_terminal_acts_on() {
        assert_eq!(
            escape_line("a\x1b[2K\n\u{202e}\u{9b}\u{200b}é"),
            r"a\u{1b}[2K\u{a}\u{202e}\u{9b}\u{200b}é"
        );
    }

    #[test]
    fn a_block_keeps_line_ends_but_cannot_overwrite_a_line() {
        assert_eq!(escape_block("a\r\n\tb\rc 👩\u{200d}🚀"), "a\r\n\tb\\u{d}c 👩\u{200d}🚀");
    }

    #[test]
    fn clipping_counts_characters() {
        assert_eq!(
            (clip("日本語", 2), clip("日本語", 3)),
            ("日本…".into(), "日本語".into())
        );
    }

    #[test]
    fn a_shell_word_is_quoted_only_when_needed() {
        assert_eq!(shell_word("file:out/a.txt"), "file:out/a.txt");
        assert_eq!(shell_word("it's $HOME"), r"'it'\''s $HOME'");
    }

    #[test]
    fn only_a_close_spelling_is_suggested() {
        assert_eq!(nearest("File_Raed", ["file_list", "file_read"]), Some("file_read"));
        assert_eq!(nearest("zzz", ["file_list", "file_read"]), None);
    }
}
