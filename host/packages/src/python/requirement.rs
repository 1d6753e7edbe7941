//! A package as the user names it.

use std::fmt;
use std::str::FromStr;

use nocturn_support::text::escape_line;

/// A name with any extras and versions. It is never a path, a URL or an option, which could make an installer run code.
#[derive(Clone, Debug)]
pub struct Requirement {
    pub(super) name: String,
    rest: String,
}

/// The form in which two spellings of one name are equal.
pub(super) fn normalised(name: &str) -> String {
    let words = name.split(['-', '_', '.']).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_ascii_lowercase()
}

impl Requirement {
    pub(super) fn names_version(&self) -> bool {
        self.rest.contains(['=', '<', '>'])
    }
}

impl FromStr for Requirement {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        let (name, rest) = text.split_at(text.find(|c| !is_in_name(c)).unwrap_or(text.len()));
        let rest = rest.replace(' ', "");
        let is_plain = name.starts_with(|c: char| c.is_ascii_alphanumeric())
            && (rest.is_empty() || rest.starts_with(['[', '=', '<', '>', '!', '~']))
            && rest.chars().all(|c| is_in_name(c) || "[],=<>!~*+".contains(c));
        if !is_plain {
            return Err(format!(
                "`{}` is not a package; write it like pyyaml or 'requests>=2.32'",
                escape_line(text)
            ));
        }
        let name = normalised(name);
        if nocturn_python::Package::needs_native_code(&name) {
            return Err(format!("{name} needs native code, which cannot run in the sandbox"));
        }
        Ok(Self { name, rest })
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.name, self.rest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_with_extras_and_versions_is_taken() {
        let taken = |text: &str| text.parse::<Requirement>().ok().map(|it| it.to_string());
        assert_eq!(
            taken("Ruamel.YAML[jinja2] >= 0.18, <1").unwrap(),
            "ruamel-yaml[jinja2]>=0.18,<1"
        );
        for text in [
            "",
            ".",
            "./a",
            "-r",
            "--index-url=x",
            "a@https://x/a.zip",
            "git+https://x",
            "a;b",
            "NumPy",
        ] {
            assert_eq!(taken(text), None, "{text}");
        }
    }
}
