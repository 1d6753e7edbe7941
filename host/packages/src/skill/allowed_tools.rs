//! `allowed-tools`. Other hosts read it as leave to skip their prompts. Here it only narrows a cage.

use std::collections::BTreeSet;

use nocturn_tools::BASE_TOOLS;

use crate::front_matter::Node;

/// The names that other hosts have for what the base tools do.
const ALIASES: [(&str, &[&str]); 5] = [
    ("Read", &["file_read", "file_stat"]),
    ("Write", &["file_write"]),
    ("Edit", &["file_read", "file_stat", "file_write"]),
    ("Glob", &["file_list", "file_search", "file_stat"]),
    ("WebFetch", &["http_read"]),
];

/// More than any list of tools has, and little enough that repeating an item through aliases costs little.
const MOST_ITEMS: usize = 1000;
const LONGEST_ITEM: usize = 1000;

/// The base tools that a value names. Whatever is not understood gives nothing.
pub(super) fn cage(value: &Node) -> BTreeSet<String> {
    let texts: Vec<_> = match value {
        Node::List(items) => items
            .iter()
            .take(MOST_ITEMS)
            .filter_map(|item| item.text())
            .filter(|text| text.len() <= LONGEST_ITEM)
            .collect(),
        other => other.text().into_iter().collect(),
    };
    // Joined again, because YAML splits `[Bash(a, Write)]` at its comma.
    let names = names(&texts.join(","));
    let is_named = |name: &&str| names.contains(&name.to_lowercase());
    let aliased = ALIASES
        .iter()
        .filter(|(alias, _)| is_named(alias))
        .flat_map(|(_, tools)| tools.iter().copied());
    BASE_TOOLS
        .iter()
        .map(|tool| tool.name)
        .filter(is_named)
        .chain(aliased)
        .map(str::to_owned)
        .collect()
}

/// Whether commas stand between the names in `text`.
pub(super) fn has_commas(text: &str) -> bool {
    outside_parentheses(text).contains(',')
}

/// The names in `text`, in lower case.
fn names(text: &str) -> BTreeSet<String> {
    let is_gap = |c: char| c.is_whitespace() || "),[]\"'".contains(c);
    outside_parentheses(text)
        .split(is_gap)
        .map(str::to_ascii_lowercase)
        .collect()
}

/// `text` with spaces for what is in parentheses, which is no name: `Bash(cat Read)` does not name `Read`.
fn outside_parentheses(text: &str) -> String {
    let mut depth = 0_usize;
    let outside = |c: char| {
        depth = depth.saturating_add_signed(isize::from(c == '(') - isize::from(c == ')'));
        if depth > 0 { ' ' } else { c }
    };
    text.chars().map(outside).collect()
}
