//! From text to a tree that is small enough to work on.

use dom_query::Document;
use html5ever::ParseOpts;
use html5ever::tendril::TendrilSink;
use nocturn_pdk::{Code, Result};
use url::Url;

/// The converter recurses, and the work of choosing the content grows with depth.
const DEEPEST: usize = 256;
/// What fits in a guest's default memory, with room to spare.
const MOST_ELEMENTS: usize = 50_000;
/// Parsing is quadratic in depth, so the limits are checked after each piece of this many bytes.
const PIECE: usize = 32 << 10;

pub fn document(mut html: &str, url: &Url) -> Result<Document> {
    let mut parser = html5ever::parse_document(Document::default(), ParseOpts::default());
    while !html.is_empty() {
        let piece;
        (piece, html) = html.split_at(html.floor_char_boundary(PIECE));
        parser.process(piece.into());
        ensure_bounded(&parser.tokenizer.sink.sink, url)?;
    }
    Ok(parser.finish())
}

fn ensure_bounded(document: &Document, url: &Url) -> Result<()> {
    let mut pending = vec![(document.root(), 0)];
    let mut count = 0;
    while let Some((element, depth)) = pending.pop() {
        count += 1;
        if depth > DEEPEST {
            return Err(Code::TooLarge.because(format!("{url} nests elements more than {DEEPEST} deep")));
        }
        if count > MOST_ELEMENTS {
            return Err(Code::TooLarge.because(format!("{url} has more than {MOST_ELEMENTS} elements")));
        }
        // What a template holds hangs from a root of its own.
        let contents = element
            .element_ref()
            .and_then(|it| document.tree.get(&it.template_contents?));
        pending.extend(
            contents
                .unwrap_or(element)
                .element_children()
                .into_iter()
                .map(|child| (child, depth + 1)),
        );
    }
    Ok(())
}
