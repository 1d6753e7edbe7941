//! From a page's bytes to its text, in the HTML standard's order: byte order mark, header, `<meta>`, guess.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use dom_query::{Document, NodeRef};
use encoding_rs::Encoding;
use mime::Mime;

/// The standard wants the `<meta>` within 1,024 bytes, but browsers heed a later one, and so pages have them.
const SEARCHED_BYTES: usize = 16 << 10;

pub fn decode(bytes: &[u8], media_type: Option<&Mime>) -> String {
    let encoding = media_type
        .and_then(of_media_type)
        .or_else(|| declared(bytes))
        .unwrap_or_else(|| guess(bytes));
    // This lets a byte order mark override the encoding.
    encoding.decode(bytes).0.into_owned()
}

fn of_media_type(media_type: &Mime) -> Option<&'static Encoding> {
    Encoding::for_label(media_type.get_param(mime::CHARSET)?.as_str().as_bytes())
}

fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = Document::from(&*String::from_utf8_lossy(bytes.get(..SEARCHED_BYTES).unwrap_or(bytes)));
    let of_meta = |meta: &NodeRef| match meta.attr("charset") {
        Some(label) => Encoding::for_label(label.as_bytes()),
        None => of_media_type(&meta.attr("content")?.parse().ok()?),
    };
    let found = start
        .select("meta[charset], meta[http-equiv=content-type i]")
        .nodes()
        .iter()
        .find_map(of_meta);
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    found.map(Encoding::output_encoding)
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    if str::from_utf8(bytes).is_ok() {
        return encoding_rs::UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}
