//! The YAML at the top of a `SKILL.md` or an `agent.md`, as a list of keys and values.
//!
//! The tree is built from the parser's events, and aliases are never expanded: one of a scalar shares its node, and
//! one of a list or a map is left opaque. So no arrangement of aliases costs more than its own length.

use std::collections::HashMap;
use std::rc::Rc;

use nocturn_support::text::clip;
use yaml_rust2::Yaml;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

/// The specification's keys.
pub(crate) const KEYS: [&str; 6] = [
    "name",
    "description",
    "license",
    "compatibility",
    "metadata",
    "allowed-tools",
];

/// The key, outside the specification, that keeps a skill from models.
pub(crate) const NOT_FOR_MODELS: &str = "disable-model-invocation";

const DEEPEST: usize = 32;

/// What ends a key. The second is what the colon key types in Chinese and Japanese.
const COLONS: [char; 2] = [':', '：'];

/// A value.
#[derive(Debug, PartialEq)]
pub enum Node {
    /// A scalar as it was written, and whether YAML takes it for a string, and not a number, a boolean or null.
    Scalar(String, bool),
    /// Its items.
    List(Vec<Rc<Node>>),
    /// Keys and values in turn.
    Map(Vec<Rc<Node>>),
    /// An alias of a list or a map.
    Alias,
}

impl Node {
    /// The text of a scalar, which is empty for null.
    pub fn text(&self) -> Option<&str> {
        match self {
            // The length comes first, or a long number would be parsed again for each alias of it.
            Self::Scalar(text, false) if text.len() <= "null".len() && Yaml::from_str(text).is_null() => Some(""),
            Self::Scalar(text, _) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn is_string(&self) -> bool {
        matches!(self, Self::Scalar(_, true))
    }
}

/// Keys and their values, in order.
pub type Entries = Vec<(String, Rc<Node>)>;

/// Splits a file into its front matter, if it has any, and the rest.
pub fn split<'a>(whole: &'a str, deviations: &mut Vec<String>) -> Result<(Option<&'a str>, &'a str), String> {
    let (ticks, text) = out_of_code_block(after_comments(whole));
    let ends_block = |line: &str| Some(line.trim_end()) == ticks;
    let is_last = |line: &str| is_fence(line) || ends_block(line);
    let rest = match text.split_once('\n') {
        Some((first, rest)) if is_fence(first) => rest,
        Some((first, rest)) if first.starts_with("name:") && rest.lines().any(is_last) => text,
        _ => {
            deviations.push("it has no front matter".to_owned());
            return Ok((None, whole.trim_start()));
        }
    };
    let is_exact = |line: &str| line.trim_end() == "---";
    if !whole.lines().next().is_some_and(is_exact) {
        deviations.push("its first line is not exactly ---".to_owned());
    }
    let mut length = 0;
    for line in rest.split_inclusive('\n') {
        if is_last(line) || line.trim_end() == "..." {
            deviations.extend((!is_exact(line)).then(|| "its front matter's last line is not ---".to_owned()));
            let (front, rest) = rest.split_at(length);
            let body = rest.split_at(line.len()).1;
            return Ok((
                Some(front),
                if ends_block(line) {
                    body
                } else {
                    without_end_of_block(body, ends_block)
                },
            ));
        }
        length += line.len();
    }
    Err("its front matter starts with --- and is never closed by another".to_owned())
}

/// The backticks that open a code block at the start of `text`, and what follows their line. A file that was pasted from
/// a chat is often in one, as a whole or only its front matter.
fn out_of_code_block(text: &str) -> (Option<&str>, &str) {
    match text.split_once('\n') {
        Some((first, inside)) if first.starts_with("```") => {
            (first.strip_suffix(first.trim_start_matches('`')), inside)
        }
        _ => (None, text),
    }
}

/// `body` without the line that ends that code block, which is its first or else its last.
fn without_end_of_block(body: &str, ends_block: impl Fn(&str) -> bool) -> &str {
    let below = body
        .split_once('\n')
        .filter(|(first, _)| ends_block(first))
        .map(|(_, below)| below);
    let above = || {
        body.trim_end()
            .rsplit_once('\n')
            .filter(|(_, last)| ends_block(last))
            .map(|(above, _)| above)
    };
    below.or_else(above).unwrap_or(body)
}

fn is_fence(line: &str) -> bool {
    line.starts_with("---") && line.trim_end().bytes().all(|byte| byte == b'-')
}

/// `text` from its first line that is neither blank nor a comment. Tools put licence headers at the very top.
pub(crate) fn after_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        match text.strip_prefix("<!--").and_then(|rest| rest.split_once("-->")) {
            Some((_, rest)) => text = rest,
            None => return text,
        }
    }
}

/// The entries of `front`. If it is not YAML, each key is read by itself, and what is wrong is given too.
pub fn entries(front: &str) -> (Entries, Option<String>) {
    parse(front).map_or_else(
        |reason| {
            (
                blocks(front).iter().flat_map(|it| parse_leniently(it)).collect(),
                Some(reason),
            )
        },
        |all| (all, None),
    )
}

/// The value of `key` as the author saw it, whatever YAML makes of that.
pub(crate) fn as_written(front: &str, key: &str) -> Option<String> {
    blocks(front)
        .iter()
        .filter_map(|block| as_text(block))
        .find(|(it, _)| it.eq_ignore_ascii_case(key))
        .map(|(_, text)| text)
}

/// Each line that starts with a key, together with the lines that continue it.
fn blocks(front: &str) -> Vec<String> {
    let is_key = |key: &str| !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "-_\"'".contains(c));
    let mut blocks: Vec<String> = Vec::new();
    let first = front.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let margin = first.strip_suffix(first.trim_start()).unwrap_or_default();
    let lines = front
        .split_inclusive('\n')
        .map(|line| line.strip_prefix(margin).unwrap_or(line));
    // Below a value, one of the specification's keys is indented by mistake. Below `metadata:` or `|`, it is not.
    let mut has_value = false;
    for line in lines.filter(|line| !line.starts_with('#')) {
        let (key, value) = line.split_once(COLONS).unwrap_or_default();
        let starts = is_key(key.trim_end()) || has_value && is_known(key.trim());
        match blocks.last_mut() {
            Some(block) if !starts => block.push_str(line),
            _ => {
                has_value = value.trim_start().starts_with(|c| !"|>{#&".contains(c));
                blocks.push(line.trim_start().to_owned());
            }
        }
    }
    blocks
}

fn is_known(key: &str) -> bool {
    KEYS.contains(&key) || key == NOT_FOR_MODELS
}

/// One key's YAML, or else its text as the author saw it: most often a description with a colon in it.
fn parse_leniently(block: &str) -> Entries {
    let entry = |(key, text)| (key, Rc::new(Node::Scalar(text, true)));
    parse(block).unwrap_or_else(|_| as_text(block).map(entry).into_iter().collect())
}

/// A block's key, and the rest of it on one line.
fn as_text(block: &str) -> Option<(String, String)> {
    let (key, value) = block.split_once(COLONS)?;
    let lines: Vec<_> = value
        .lines()
        .map(str::trim)
        .filter(|line| !matches!(*line, "" | ">" | ">-" | "|" | "|-"))
        .collect();
    Some((key.trim().trim_matches(['"', '\'']).to_owned(), lines.join(" ")))
}

fn parse(yaml: &str) -> Result<Entries, String> {
    // YAML forbids these, but the parser takes a NUL for the end, and would drop an `allowed-tools` after it.
    if yaml.contains(|c: char| c.is_ascii_control() && !matches!(c, '\t' | '\n')) {
        return Err("it has a control character".to_owned());
    }
    // With a `: ` later in its line, this would pass for one long key.
    if let Some((key, _)) = yaml
        .lines()
        .filter_map(|line| line.split_once('：'))
        .find(|(key, _)| is_known(key))
    {
        return Err(format!("the colon after `{key}` is a full-width one"));
    }
    let mut parser = Parser::new_from_str(yaml);
    let mut anchors = HashMap::new();
    // The children of each collection that is open, outermost first, below those of the document.
    let mut open: Vec<Vec<Rc<Node>>> = vec![Vec::new()];
    loop {
        // The file's first line is the one that opens the front matter.
        let (event, _) = parser
            .next_token()
            .map_err(|error| format!("line {}: {}", error.marker().line() + 1, error.info()))?;
        let node = match event {
            Event::StreamEnd => break,
            Event::Scalar(text, style, anchor, _) => {
                let is_string = style != TScalarStyle::Plain || Yaml::from_str(&text).as_str().is_some();
                let node = Rc::new(Node::Scalar(text, is_string));
                anchors.insert(anchor, node.clone());
                node
            }
            Event::Alias(anchor) => anchors.get(&anchor).cloned().unwrap_or_else(|| Rc::new(Node::Alias)),
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() > DEEPEST => {
                return Err(format!("it is nested more than {DEEPEST} deep"));
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                open.push(Vec::new());
                continue;
            }
            Event::SequenceEnd => Rc::new(Node::List(open.pop().unwrap_or_default())),
            Event::MappingEnd => Rc::new(Node::Map(open.pop().unwrap_or_default())),
            _ => continue,
        };
        open.last_mut().ok_or("it closes more than it opens")?.push(node);
    }
    let entry = |[key, value]: &[Rc<Node>; 2]| Some((clip(key.text()?, 64).into_owned(), value.clone()));
    match open.iter().flatten().map(Rc::as_ref).collect::<Vec<_>>().as_slice() {
        [] => Ok(Vec::new()),
        [Node::Map(parts)] => Ok(parts.as_chunks().0.iter().filter_map(entry).collect()),
        _ => Err("it is not one list of `key: value` lines".to_owned()),
    }
}
