//! Patterns that are valid, and cannot mean what they seem to.

use nocturn_support::text::shell_word;

use super::{PathPattern, Pattern, split_kind};

/// Names that are taken for folders at any depth, since searching the root for them would slow every start.
const USUAL_FOLDERS: [&str; 6] = [".aws", ".git", ".github", ".gnupg", ".ssh", "node_modules"];

/// What is at a path under the root of the file tools.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    /// A folder.
    Folder,
    /// Anything else.
    File,
}

impl Pattern {
    /// A warning with the spelling that would mean what this seems to. It `restricts` if it is a deny or an ask.
    pub fn misreading(&self, restricts: bool, look: &dyn Fn(&str) -> Option<EntryKind>) -> Option<String> {
        if let Some(meant) = self.with_all_below().filter(|_| restricts) {
            return Some(format!(
                "{} does not mean what it seems to: it covers no longer path; write {}",
                shell_word(&self.to_string()),
                shell_word(&meant.to_string())
            ));
        }
        match self {
            Self::Send(by) => by.misread(&format!("send:{}:", by.kind().as_str()), restricts, look),
            _ => self.misread(&format!("{}:", self.kind().as_str()), restricts, look),
        }
    }

    /// The same for a pattern of private files, which has no kind.
    pub(crate) fn misreading_as_private(
        paths: &PathPattern,
        look: &dyn Fn(&str) -> Option<EntryKind>,
    ) -> Option<String> {
        let text = paths.to_string();
        match split_kind(&text) {
            Ok((_, meant)) if look(paths.anchor()).is_none() || paths.anchor().is_empty() => Some(format!(
                "{} does not mean what it seems to: a pattern of private files has no kind; write {}",
                shell_word(&text),
                shell_word(meant)
            )),
            _ => Self::Read(paths.clone()).misread("", true, look),
        }
    }

    /// The same with all that is below its URL's path, if it seems to cover that and does not.
    fn with_all_below(&self) -> Option<Self> {
        match self {
            Self::Net(requests) => requests.with_all_below().map(Self::Net),
            Self::NetRead(requests) => requests.with_all_below().map(Self::NetRead),
            Self::Send(by) => by.with_all_below().map(Self::send),
            _ => None,
        }
    }

    /// `prefix` is what is written before its paths.
    fn misread(&self, prefix: &str, restricts: bool, look: &dyn Fn(&str) -> Option<EntryKind>) -> Option<String> {
        let paths = self.paths()?;
        let text = paths.to_string();
        let spelt = |path: &str| shell_word(&format!("{prefix}{path}")).into_owned();
        let look = |path: &str| look(path).filter(|_| self.kind().is_under_root());
        let (first, rest) = text.split_once('/').unwrap_or((&text, "*"));
        // An odd name is meant as it is written, if something has it.
        let is_odd = |odd: bool| odd && look(first).is_none();
        let is_folder = |path: &str| look(path) == Some(EntryKind::Folder);
        let names_folder = || {
            if !paths.is_literal() {
                let is_usual = text
                    .rsplit_once('/')
                    .is_some_and(|(_, last)| USUAL_FOLDERS.contains(&last));
                is_usual || text.strip_prefix("**/").is_some_and(is_folder)
            } else if matches!(self, Self::Memory(_)) {
                !text.to_lowercase().ends_with(".md")
            } else {
                is_folder(paths.anchor())
            }
        };
        let why = if is_odd(["~", "$HOME", "${HOME}"].contains(&first)) {
            format!(
                "a pattern starts from its root, and `{first}` is only a name there; write the path from the root, as in {}",
                spelt(rest)
            )
        } else if let Some(inner) = text.strip_prefix('!').filter(|_| is_odd(true)) {
            let instead = if restricts {
                "to permit only that, drop this rule and allow"
            } else {
                "to leave that out, deny"
            };
            format!(
                "`!` is only a character, and does not negate; {instead} {}",
                spelt(inner)
            )
        } else if is_odd(text.starts_with(' ')) || text.ends_with(' ') && look(&text).is_none() {
            format!("its space is a part of the name; write {}", spelt(text.trim()))
        } else if matches!(self, Self::Mcp(_)) && paths.depth() == Some(1) && text == paths.anchor() {
            format!(
                "it names a server and none of its tools; write {}",
                spelt(&format!("{text}/*"))
            )
        } else if restricts && !matches!(self, Self::Read(_)) && names_folder() {
            format!(
                "it names a folder and nothing in it; write {}",
                spelt(&format!("{text}/**"))
            )
        } else {
            return None;
        };
        Some(format!("{} does not mean what it seems to: {why}", spelt(&text)))
    }
}
