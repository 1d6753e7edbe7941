//! A response's text, in the charset that it declares.

use std::sync::LazyLock;

use encoding_rs::{Encoding, WINDOWS_1252};
use mime::Mime;
use regex_automata::meta::Regex;

use crate::Response;

/// How far into a page its declaration is looked for. HTML asks for 1,024 bytes, and many pages overshoot.
const HEAD: usize = 8 << 10;

/// A comment, or else a `<meta>` or an XML declaration with its charset. It reads lower case.
static DECLARATION: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let opening = r"<meta[[:space:]/][^>]*?charset|\A<\?xml[^>]*?encoding";
    Regex::new(&format!(
        r#"<!--(?s:.*?)-->|(?:{opening})[[:space:]]*=[[:space:]"']*([a-z0-9_:.-]+)"#
    ))
    .ok()
});

impl Response {
    /// Its body as text, if it is text and declares a charset: by a byte order mark, in `Content-Type` or in its markup.
    ///
    /// Decoding can bring out a secret that the bytes did not show, so the text has yet to be redacted.
    pub fn declared_text(&self) -> Option<String> {
        let media = self.headers.get("content-type").map_or("text/html", String::as_str);
        // Servers put spaces anywhere and repeat the header, which `Mime` refuses.
        let mut parts = media.split([';', ',']);
        let media: Mime = parts.next()?.trim().parse().ok()?;
        let charset = parts
            .filter_map(|part| part.split_once('='))
            .find(|(name, _)| name.trim().eq_ignore_ascii_case("charset"));
        let format = media.suffix().unwrap_or(media.subtype());
        let is_markup = format == mime::HTML || format == mime::XML;
        if !(is_markup || media.type_() == mime::TEXT || format == mime::JSON || format == mime::JAVASCRIPT) {
            return None;
        }
        let encoding = Encoding::for_bom(&self.body)
            .map(|(encoding, _)| encoding)
            .or_else(|| named(charset?.1.trim_matches([' ', '"'])))
            .or_else(|| is_markup.then(|| in_markup(&self.body))?)?;
        Some(encoding.decode(&self.body).0.into_owned())
    }
}

fn in_markup(body: &[u8]) -> Option<&'static Encoding> {
    let (head, _) = WINDOWS_1252.decode_without_bom_handling(body.get(..HEAD).unwrap_or(body));
    let head = head.to_ascii_lowercase();
    let mut found = DECLARATION.as_ref()?.captures_iter(&head);
    let encoding = found.find_map(|it| named(head.get(it.get_group(1)?.range())?))?;
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    Some(encoding.output_encoding())
}

fn named(label: &str) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes())
}
