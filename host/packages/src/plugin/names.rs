//! The names in a manifest. Each is checked as it is parsed, so that an error points at its line.

use std::fmt;
use std::str::FromStr;

use nocturn_runtime::HOST_ONLY;
use nocturn_support::serde_as_text;
use nocturn_support::text::{clip, suggestion};
use nocturn_tools::{BASE_TOOLS, base_tool};

/// An entry of `uses`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// `*`
    All,
    /// One base tool.
    Tool(&'static str),
}

impl FromStr for Use {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text == "*" {
            Ok(Self::All)
        } else if let Some(tool) = base_tool(text) {
            Ok(Self::Tool(tool.name))
        } else if let Some((name, why)) = HOST_ONLY.iter().find(|(name, _)| *name == text) {
            Err(format!("`{name}` cannot be in a cage: {why}"))
        } else {
            Err(format!(
                "`{}` is not a base tool{}",
                clip(text, 100),
                suggestion(text, BASE_TOOLS.iter().map(|t| t.name))
            ))
        }
    }
}

impl fmt::Display for Use {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if let Self::Tool(name) = self { name } else { "*" })
    }
}

serde_as_text!(Use, "the name of a base tool");

#[cfg(test)]
mod tests {
    use nocturn_tool::Name;

    use super::*;

    #[test]
    fn the_first_word_of_every_base_tool_is_reserved() {
        for name in BASE_TOOLS
            .iter()
            .map(|tool| tool.name)
            .chain(HOST_ONLY.map(|(name, _)| name))
        {
            let word: Name = name.split('_').next().unwrap().to_uppercase().parse().unwrap();
            assert!(word.ensure_free("a plugin").is_err(), "{name}");
        }
    }
}
