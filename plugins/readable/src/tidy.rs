//! Puts a parsed page into the forms that convert well.

use dom_query::{Document, NodeRef, Selection};
use url::{ParseError, Url};

/// What a link to its own heading usually says.
const PERMALINK_MARKS: [&str; 3] = ["#", "§", "¶"];

pub fn prepare(document: &Document, url: &Url) {
    document
        .select("script, style, template, svg, iframe, noscript, [hidden]")
        .remove();
    document
        .select("a[href]")
        .iter()
        .filter(is_ornament)
        .for_each(|link| link.remove());
    resolve_links(document, url);
    document.select("pre").iter().for_each(|block| flatten_code(&block));
    document.select("table").iter().for_each(|table| add_header(&table));
}

/// Whether a link is an icon or a permalink, which says nothing in Markdown.
fn is_ornament(link: &Selection) -> bool {
    let is_permalink = link.is("[href^='#']") && PERMALINK_MARKS.contains(&link.text().trim());
    is_permalink || link.text().is_empty() && !link.select("img").exists()
}

/// Makes each address absolute. One that leads nowhere outside a browser is dropped, and a link's text stays.
fn resolve_links(document: &Document, url: &Url) {
    let base = document
        .select("base[href]")
        .attr("href")
        .and_then(|base| url.join(&base).ok());
    let base = base.as_ref().unwrap_or(url);
    for (selector, name) in [("a[href]", "href"), ("img[src]", "src")] {
        for element in document.select(selector).nodes() {
            match base.join(&element.attr_or(name, "")) {
                Ok(target) if !["javascript", "vbscript", "data", "blob"].contains(&target.scheme()) => {
                    element.set_attr(name, target.as_str());
                }
                // Its host is not ASCII, so it is absolute already.
                Err(ParseError::IdnaError) => {}
                _ => element.remove_attr(name),
            }
        }
    }
}

/// Only `<pre><code>` around plain text becomes a fenced block, and highlighters write many other forms.
fn flatten_code(block: &Selection) {
    let holders = [block.select("code"), block.clone(), block.parent()];
    let language = holders.iter().flat_map(Selection::nodes).find_map(language_class);
    block.select("br").replace_with_html("\n");
    let text = block.text();
    block.set_html("<code></code>");
    let code = block.select("code");
    code.set_text(&text);
    if let Some(class) = language {
        code.set_attr("class", &class);
    }
}

fn language_class(element: &NodeRef) -> Option<String> {
    let classes = element.class()?;
    let prefixes = ["language-", "lang-", "highlight-source-"];
    let mut names = classes
        .split_whitespace()
        .flat_map(|class| prefixes.map(|prefix| class.strip_prefix(prefix)));
    Some(format!("language-{}", names.find_map(|name| name)?))
}

/// A Markdown table must have a header. A table of data that has none gets an empty one; one for layout stays prose.
fn add_header(table: &Selection) {
    let has_header_or_blocks = table
        .select("thead, th, table, p, div, ul, ol, pre, h1, h2, h3")
        .exists();
    let columns = table.select("tr").first().children().length();
    if let Some(table) = table.nodes().first().filter(|_| !has_header_or_blocks && columns > 1) {
        // As markup, these would be dropped for being outside a table.
        let [head, row] = ["thead", "tr"].map(|name| table.tree.new_element(name));
        (0..columns).for_each(|_| row.append_child(&table.tree.new_element("th")));
        head.append_child(&row);
        table.prepend_child(&head);
    }
}
