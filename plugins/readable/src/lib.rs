//! A web page as Markdown.

mod charset;
mod fetch;
mod markdown;
mod parse;
mod tidy;

use dom_query::Document;
use dom_smoothie::{Config, Readability};
use nocturn_pdk::{Code, Result};
use serde::Deserialize;

nocturn_pdk::export!(page);

#[derive(Deserialize)]
struct Args {
    url: String,
    #[serde(default)]
    whole: bool,
}

fn page(args: Args) -> Result<String> {
    let (url, html) = fetch::html(&args.url)?;
    let document = parse::document(&html, &url)?;
    tidy::prepare(&document, &url);
    let (title, content) = if args.whole {
        whole(&document)
    } else {
        main_content(document)
    };
    let body = markdown::convert(&content)?;
    if body.is_empty() {
        return Err(Code::Failed.because(format!("{url} has no text; it may need scripts, which are never run")));
    }
    markdown::with_title(&title, body)
}

/// The title, and the body as HTML.
fn whole(document: &Document) -> (String, String) {
    (
        document.select("head > title").text().to_string(),
        document.select("body").inner_html().to_string(),
    )
}

/// The same without navigation and the like.
fn main_content(document: Document) -> (String, String) {
    document.select("nav, body > footer, body > aside").remove();
    let rest = whole(&document);
    // A code block's language is one of its classes.
    let config = Config {
        keep_classes: true,
        ..Config::default()
    };
    let shortest = config.char_threshold;
    match Readability::with_document(document, None, Some(config)).and_then(|mut reader| reader.parse()) {
        Ok(article) if article.length >= shortest => (article.title, article.content.to_string()),
        // Below its threshold it has found no article, and offers a scrap such as one cell of a table.
        _ => rest,
    }
}
