//! Globs over paths: `*` stays inside a folder, `**` crosses folders, and `\` makes the next character literal.
//!
//! A character that cannot be shown is written `\u{1b}`, so every pattern can be printed and pasted back.

use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

use nocturn_support::text::{clip, is_unprintable};
use regex_automata::meta::Regex;
use unicode_normalization::UnicodeNormalization;

use super::Reading;
use super::glob::to_regex;
use super::needle::{Haystack, Needle};
use crate::RelativePath;

const SPECIAL: [char; 7] = ['*', '?', '[', ']', '{', '}', '\\'];
const LONGEST: usize = 4096;

/// One character of a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Token {
    Literal(char),
    Special(char),
}

const STAR: Token = Token::Special('*');

/// A set of paths.
#[derive(Clone, Debug)]
pub struct PathPattern {
    /// The parts between slashes.
    parts: Vec<Vec<Token>>,
    /// The leading parts that have nothing special in them.
    anchor: String,
    /// Compiled on first use, as written and for a broad reading. `None` means that it is too complex to compile.
    matchers: Box<[OnceLock<Option<Regex>>; 2]>,
    /// What matches the folders that a match can be in, made on first use.
    holders: OnceLock<Vec<Self>>,
    /// A run of ASCII that every match has in it.
    needle: Needle,
}

impl PathPattern {
    fn new(parts: Vec<Vec<Token>>) -> Self {
        let anchor = parts
            .iter()
            .map_while(|part| literal(part))
            .collect::<Vec<_>>()
            .join("/");
        Self {
            needle: needle(&parts),
            parts,
            anchor,
            matchers: Box::default(),
            holders: OnceLock::new(),
        }
    }

    /// The pattern for one path. That of the root is for every path.
    pub fn exact(path: &RelativePath) -> Self {
        if path.is_root() {
            return Self::new(vec![vec![STAR, STAR]]);
        }
        Self::new(literal_parts(path))
    }

    /// Everything in the folder that holds `path`. For the root, that is only the files directly in it.
    pub(super) fn folder_of(path: &RelativePath) -> Option<Self> {
        Some(Self::inside(&path.split()?.0))
    }

    /// Everything in `folder`, in the same way.
    pub fn inside(folder: &RelativePath) -> Self {
        let mut parts = literal_parts(folder);
        parts.push(if folder.is_root() { vec![STAR] } else { vec![STAR, STAR] });
        Self::new(parts)
    }

    /// The leading folders that every match is in, or the whole path if it has no wildcard.
    pub fn anchor(&self) -> &str {
        &self.anchor
    }

    /// Whether it covers `path`, read as written.
    pub fn contains(&self, path: &RelativePath) -> bool {
        self.covers(path, Reading::Plain)
    }

    /// How many parts a matching path can have, unless it crosses folders.
    pub fn depth(&self) -> Option<usize> {
        (!self.parts.iter().any(|part| crosses_folders(part))).then_some(self.parts.len())
    }

    /// Whether it has no wildcard.
    pub(super) fn is_literal(&self) -> bool {
        self.parts
            .iter()
            .flatten()
            .all(|token| matches!(token, Token::Literal(_)))
    }

    /// Whether it matches every path.
    pub(crate) fn is_any(&self) -> bool {
        self.parts == [[STAR, STAR]]
    }

    /// Whether it is `./*`.
    pub(super) fn is_top_level(&self) -> bool {
        self.parts == [[STAR]]
    }

    /// Whether its last part has a `?` with a word or a `*` after it, as a URL's query does.
    pub(super) fn ends_like_query(&self) -> bool {
        let mut pairs = self.parts.last().into_iter().flat_map(|last| last.windows(2));
        pairs.any(|pair| match pair {
            [Token::Special('?'), Token::Literal(c)] => c.is_alphanumeric() || *c == '_',
            pair => pair == [Token::Special('?'), STAR],
        })
    }

    /// `a/**`, if it is `a/*`, or is `a` and that has no extension.
    pub(super) fn with_all_below(&self) -> Option<Self> {
        let folder = match self.parts.split_last()? {
            (last, above @ [_, ..]) if *last == [STAR] => above,
            (last, _) if literal(last).is_some_and(|name| name.rfind('.').is_none_or(|at| at == 0)) => &self.parts,
            _ => return None,
        };
        Some(Self::new([folder, &[vec![STAR, STAR]]].concat()))
    }

    /// Whether it is sure to cover everything that `other` does.
    pub fn includes(&self, other: &Self) -> bool {
        let is_whole_folder = |(last, folder): (&Vec<Token>, &[Vec<Token>])| {
            *last == [STAR, STAR] && other.parts.len() > folder.len() && other.parts.starts_with(folder)
        };
        self == other
            || other.is_literal() && self.matches(&other.anchor, Reading::Plain)
            || self.parts.split_last().is_some_and(is_whole_folder)
    }

    /// The same for two patterns of reads, which cover what is in a folder that they name.
    pub fn includes_reads(&self, other: &Self) -> bool {
        let start = RelativePath::exact(&other.anchor).unwrap_or_default();
        self.includes(other) || !start.is_root() && self.covers_or_holds(&start, Reading::Plain)
    }

    /// Whether it covers `path`, or a folder that `path` is in.
    pub(crate) fn covers_or_holds(&self, path: &RelativePath, reading: Reading) -> bool {
        self.covers(path, reading) || path.folders().any(|folder| self.matches(folder, reading))
    }

    /// Whether it could match in `names`. This costs far less than matching.
    pub(crate) fn could_match_in(&self, names: &Haystack) -> bool {
        names.could_have(&self.needle)
    }

    /// The patterns for the folders that it spells out on the way to what it matches. `**` spells out none.
    pub(crate) fn folders(&self) -> Vec<Self> {
        let starts = (1..self.parts.len()).filter_map(|length| self.parts.get(..length));
        let starts = starts.filter(|parts| parts.last().is_some_and(|last| !crosses_folders(last)));
        starts
            .map(|parts| Self::new(parts.to_vec()))
            .filter(|start| to_regex(&start.glob("")).is_ok())
            .collect()
    }

    /// Whether `path` and its anchor are the same as far as both go, in any letter case.
    pub(crate) fn starts_like(&self, path: &RelativePath) -> bool {
        let fixed = self.anchor.split('/').filter(|part| !part.is_empty());
        path.parts().zip(fixed).all(|(part, fixed)| folds_alike(part, fixed))
    }

    /// Whether it covers what is in `folder`: some path there for an allow, and any name there for a deny or an ask.
    pub(super) fn covers_inside(&self, folder: &RelativePath, reading: Reading) -> bool {
        if reading == Reading::Broad {
            // Only a wildcard matches this name.
            return folder.join("\u{1}").is_some_and(|any| self.covers(&any, reading));
        }
        if folder.is_root() {
            return true;
        }
        let holders = self.holders.get_or_init(|| {
            let mut holders = self.folders();
            // Below the start of a `**`, every folder can hold a match.
            let crossing = self.parts.iter().position(|part| crosses_folders(part));
            if let Some([above @ .., last]) = crossing.and_then(|at| self.parts.get(..=at)) {
                let start = last.windows(2).position(|pair| pair == [STAR, STAR]).unwrap_or(0);
                let last = last.iter().copied().take(start + 2).collect();
                holders.push(Self::new([above, &[last]].concat()));
            }
            holders
        });
        holders.iter().any(|holder| holder.covers(folder, reading))
    }

    pub(crate) fn covers(&self, path: &RelativePath, reading: Reading) -> bool {
        self.matches(path.as_str(), reading)
    }

    pub(super) fn matches(&self, path: &str, reading: Reading) -> bool {
        let broad = reading == Reading::Broad;
        if self.is_literal() {
            return if broad {
                folds_alike(&self.anchor, path)
            } else {
                self.anchor == path
            };
        }
        let [written, folded] = &*self.matchers;
        // Compiling costs a thousand times as much as this, and most of many grants never come close.
        if !broad && written.get().is_none() && !self.could_match_in(&Haystack::new(path.to_owned())) {
            return false;
        }
        let written = written.get_or_init(|| compile(&[self.glob("")]));
        if !broad {
            return written.as_ref().is_some_and(|matcher| matcher.is_match(path));
        }
        // Someone who denies `pages/[id]/*` may mean a folder of that name, so a deny is read both ways.
        let folded = folded.get_or_init(|| compile(&[fold(&self.glob("")), fold(&self.glob("[]{}"))]));
        // Folding alone would let `A` past a deny of `[!a-z]`.
        [(written, path), (folded, &fold(path))]
            .into_iter()
            .any(|(matcher, path)| matcher.as_ref().is_none_or(|matcher| matcher.is_match(path)))
    }

    /// The pattern as a glob, with the special characters in `disarmed` made literal.
    fn glob(&self, disarmed: &str) -> String {
        let part_glob = |part: &Vec<Token>| -> String {
            let runs = part.chunk_by(|a, b| *a == STAR && *b == STAR);
            runs.map(|run| match run {
                [Token::Special(c)] if !disarmed.contains(*c) => c.to_string(),
                [Token::Literal(c) | Token::Special(c)] if SPECIAL.contains(c) => format!("\\{c}"),
                [Token::Literal(c) | Token::Special(c)] => c.to_string(),
                stars if stars.len() == part.len() => "**".to_owned(),
                // A glob crosses folders only where `**` is a whole part, and `**.key` must cross too.
                _ => "{*,*/**/*}".to_owned(),
            })
            .collect()
        };
        self.parts.iter().map(part_glob).collect::<Vec<_>>().join("/")
    }
}

fn crosses_folders(part: &[Token]) -> bool {
    part.windows(2).any(|pair| pair == [STAR, STAR])
}

fn literal_parts(path: &RelativePath) -> Vec<Vec<Token>> {
    let parts = path.parts().map(|part| part.chars().map(Token::Literal).collect());
    parts.collect()
}

/// The longest run of plain ASCII that comes before any class or group.
fn needle(parts: &[Vec<Token>]) -> Needle {
    let tokens = parts.join(&Token::Special('/'));
    let certain = tokens.split(|token| matches!(token, Token::Special('[' | '{'))).next();
    let runs = certain
        .unwrap_or_default()
        .split(|token| !matches!(token, Token::Literal(c) if c.is_ascii()));
    let longest = runs.max_by_key(|run| run.len()).and_then(literal);
    Needle::new(longest.unwrap_or_default())
}

fn literal(part: &[Token]) -> Option<String> {
    part.iter()
        .map(|token| if let Token::Literal(c) = token { Some(c) } else { None })
        .collect()
}

/// The form in which names that a case-insensitive file system takes for the same are equal.
fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.nfd()
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
        .nfc()
        .collect()
}

fn folds_alike(one: &str, other: &str) -> bool {
    if one.is_ascii() && other.is_ascii() {
        return one.eq_ignore_ascii_case(other);
    }
    fold(one) == fold(other)
}

fn compile(globs: &[String]) -> Option<Regex> {
    let expressions = globs.iter().map(|glob| to_regex(glob).ok());
    Regex::new_many(&expressions.collect::<Option<Vec<_>>>()?).ok()
}

fn tokens(part: &str) -> Option<Vec<Token>> {
    let mut tokens = Vec::new();
    let mut rest = part.chars();
    while let Some(c) = rest.next() {
        let coded = rest
            .as_str()
            .strip_prefix("u{")
            .filter(|_| c == '\\')
            .and_then(|code| code.split_once('}'));
        tokens.push(match (c, coded) {
            (_, Some((hex, after))) => {
                rest = after.chars();
                Token::Literal(char::from_u32(u32::from_str_radix(hex, 16).ok()?).filter(|c| *c != '/')?)
            }
            ('\\', None) => Token::Literal(rest.next()?),
            _ if SPECIAL.contains(&c) => Token::Special(c),
            _ => Token::Literal(c),
        });
    }
    Some(tokens)
}

impl FromStr for PathPattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let invalid = |reason: &dyn fmt::Display| format!("`{}` is not a path pattern: {reason}", clip(text, 80));
        if text.starts_with('/') || text.split('/').any(|part| part == "..") {
            return Err(invalid(
                &"it starts from the root of the file tools, so it cannot begin with / or use ..",
            ));
        }
        let written = text.split('/').filter(|part| !matches!(*part, "" | "."));
        let parts = written.map(tokens).collect::<Option<Vec<_>>>();
        let mut parts = parts.ok_or_else(|| invalid(&"a `\\` escapes nothing"))?;
        if text == "*" {
            parts = vec![vec![STAR, STAR]];
        } else if text.ends_with('/') {
            parts.push(vec![STAR, STAR]);
        }
        if parts.is_empty() {
            return Err(invalid(&"it names no file; `*` is any path"));
        }
        let specials = parts
            .iter()
            .flatten()
            .filter(|token| matches!(token, Token::Special(_)))
            .count();
        if specials > 64 || parts.iter().map(Vec::len).sum::<usize>() > LONGEST {
            return Err(invalid(&format!(
                "it has more than 64 special characters, or {LONGEST} in all"
            )));
        }
        let pattern = Self::new(parts);
        if specials > 0 {
            to_regex(&pattern.glob("")).map_err(|reason| invalid(&reason))?;
        }
        Ok(pattern)
    }
}

impl PathPattern {
    /// Its parts with slashes between them, where `*` is never short for any path.
    pub(super) fn spelt_out(&self) -> String {
        let spell = |token: &Token| match *token {
            Token::Literal(c) if is_unprintable(c) => c.escape_unicode().to_string(),
            Token::Literal(c) if SPECIAL.contains(&c) => format!("\\{c}"),
            Token::Literal(c) | Token::Special(c) => c.to_string(),
        };
        let parts = self.parts.iter().map(|part| part.iter().map(spell).collect::<String>());
        parts.collect::<Vec<_>>().join("/")
    }
}

impl fmt::Display for PathPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_any() {
            f.write_str("*")
        } else if self.is_top_level() {
            // Written alone, this would be read back as any path.
            f.write_str("./*")
        } else {
            f.write_str(&self.spelt_out())
        }
    }
}

nocturn_support::serde_as_text!(PathPattern, "a path pattern");

impl PartialEq for PathPattern {
    fn eq(&self, other: &Self) -> bool {
        self.parts == other.parts
    }
}

impl Eq for PathPattern {}
