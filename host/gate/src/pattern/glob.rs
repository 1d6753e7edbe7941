//! A glob as a regular expression over characters, which is matched in linear time.
//!
//! The glob libraries either backtrack, or match bytes, where neither `?` nor `[é]` matches `é`.

const UNCLOSED_CLASS: &str = "unclosed character class; missing ']'";
const UNCLOSED_GROUP: &str = "unclosed alternate group; missing '}' (maybe escape '{' with '[{]'?)";
const UNOPENED_GROUP: &str = "unopened alternate group; missing '{' (maybe escape '}' with '[}]'?)";

/// The expression for `glob`, in which `**` may only be a whole part of the path.
pub(super) fn to_regex(mut glob: &str) -> Result<String, String> {
    let mut regex = "(?s)^".to_owned();
    let mut open_groups = 0;
    while let Some(c) = take(&mut glob) {
        match c {
            '*' if skip(&mut glob, "*/") => regex += "(?:.*/)?",
            '*' if skip(&mut glob, "*") => regex += ".*",
            '*' => regex += "[^/]*",
            '?' => regex += "[^/]",
            '[' => regex += &class(&mut glob)?,
            '{' => {
                open_groups += 1;
                regex += "(?:";
            }
            ',' if open_groups > 0 => regex += "|",
            '}' if open_groups == 0 => return Err(UNOPENED_GROUP.to_owned()),
            '}' => {
                open_groups -= 1;
                regex += ")";
            }
            '\\' => regex += &escape(take(&mut glob).unwrap_or(c)),
            _ => regex += &escape(c),
        }
    }
    if open_groups == 0 {
        Ok(regex + "$")
    } else {
        Err(UNCLOSED_GROUP.to_owned())
    }
}

/// Takes what follows a `[`. A `]` or `-` that comes first is literal, and so is every `\`. No class matches a `/`.
fn class(glob: &mut &str) -> Result<String, String> {
    let negation = if skip(glob, "!") || skip(glob, "^") { "^" } else { "" };
    let mut ranges = Vec::<[char; 2]>::new();
    loop {
        match (take(glob).ok_or(UNCLOSED_CLASS)?, ranges.last_mut()) {
            (']', Some(_)) => break,
            ('-', Some([start, end])) if !glob.starts_with(']') => {
                *end = take(glob).ok_or(UNCLOSED_CLASS)?;
                if end < start {
                    return Err(format!("invalid range; '{start}' > '{end}'"));
                }
            }
            ('[', _) => ranges.extend(
                named_class(glob)
                    .unwrap_or(b"[[")
                    .as_chunks()
                    .0
                    .iter()
                    .map(|it| it.map(char::from)),
            ),
            (c, _) => ranges.push([c, c]),
        }
    }
    let ranges: String = ranges.iter().map(|range| range.map(escape).join("-")).collect();
    Ok(format!("[[{negation}{ranges}]--/]"))
}

/// Takes the rest of a POSIX class such as `[:digit:]`, and gives the two ends of each of its ranges.
fn named_class(glob: &mut &str) -> Option<&'static [u8]> {
    let is_name = |name: &str| name.len() <= 8 && name.bytes().all(|byte| byte.is_ascii_lowercase());
    let (name, rest) = glob
        .strip_prefix(':')?
        .split_once(":]")
        .filter(|(name, _)| is_name(name))?;
    *glob = rest;
    Some(match name {
        "alnum" => b"09AZaz",
        "alpha" => b"AZaz",
        "blank" => b"\t\t  ",
        "cntrl" => b"\0\x1f\x7f\x7f",
        "digit" => b"09",
        "graph" => b"!~",
        "lower" => b"az",
        "print" => b" ~",
        "punct" => b"!/:@[`{~",
        "space" => b"\t\r  ",
        "upper" => b"AZ",
        "xdigit" => b"09AFaf",
        _ => return None,
    })
}

fn escape(c: char) -> String {
    c.escape_unicode().to_string()
}

fn take(text: &mut &str) -> Option<char> {
    let mut chars = text.chars();
    chars.next().inspect(|_| *text = chars.as_str())
}

fn skip(text: &mut &str, prefix: &str) -> bool {
    text.strip_prefix(prefix).map(|rest| *text = rest).is_some()
}
