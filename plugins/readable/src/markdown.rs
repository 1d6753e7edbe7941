//! From HTML to Markdown.

use dom_query::Document;
use htmd::element_handler::{HandlerResult, Handlers};
use htmd::options::{BulletListMarker, HrStyle, Options};
use htmd::{Element, HtmlToMarkdown};
use nocturn_pdk::Result;

/// Past this many bytes a row, lined-up columns help no reader.
const WIDEST_ALIGNED: usize = 160;

/// Stands in for `&` during conversion. Unicode sets it aside for such private use.
const AMPERSAND: &str = "\u{fdd0}";

pub fn convert(html: &str) -> Result<String> {
    let options = Options {
        bullet_list_marker: BulletListMarker::Dash,
        hr_style: HrStyle::Dashes,
        ol_number_spacing: 1,
        ul_bullet_spacing: 1,
        ..Options::default()
    };
    let converter = HtmlToMarkdown::builder()
        .options(options)
        .add_handler(vec!["table"], table)
        .build();
    Ok(converter.convert(hide_ampersands(html))?.trim().replace(AMPERSAND, "&"))
}

/// The converter writes every `&` as `\&`, which breaks an address that is copied out of the text. Only one that could
/// start a character reference needs that, so the others are hidden from it.
fn hide_ampersands(html: &str) -> String {
    let html = html.replace(AMPERSAND, "\u{fffd}");
    let mut parts = html.split("&amp;");
    let mut hidden = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let is_reference = part
            .trim_start_matches(|it: char| it == '#' || it.is_ascii_alphanumeric())
            .starts_with(';');
        hidden.extend([if is_reference { "&amp;" } else { AMPERSAND }, part]);
    }
    hidden
}

/// Takes the padding out of a wide table, where one long cell would lengthen every row.
fn table(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let mut table = handlers.fallback(element)?;
    let is_rule = |line: &str| line.starts_with("| -") && line.chars().all(|it| "|- ".contains(it));
    if table
        .content
        .lines()
        .any(|line| line.len() > WIDEST_ALIGNED && is_rule(line))
    {
        let squeeze = |line: &str| match line {
            _ if is_rule(line) => "| --- ".repeat(line.matches("| ").count()) + "|",
            _ if line.starts_with("| ") => line.split(" |").map(str::trim_end).collect::<Vec<_>>().join(" |"),
            _ => line.to_owned(),
        };
        table.content = table.content.split('\n').map(squeeze).collect::<Vec<_>>().join("\n");
    }
    Some(table)
}

/// Puts `title` above `body`, unless it opens with a title of its own.
pub fn with_title(title: &str, body: String) -> Result<String> {
    if title.trim().is_empty() || body.starts_with("# ") {
        return Ok(body);
    }
    // Going through HTML escapes whatever in the title would read as Markdown.
    let heading = Document::from("<h1></h1>");
    heading.select("h1").set_text(title);
    Ok(format!("{}\n\n{body}", convert(&heading.html())?))
}
