//! What a server may take the path of a URL to mean. Servers differ in what they decode, collapse and ignore.

use percent_encoding::percent_decode_str;

/// How many times a path is decoded, for servers behind proxies that each decode it.
const MOST_DECODINGS: usize = 3;

/// Every way to read `path` that any server has, each without its first slash. A deny holds if any of them matches.
pub(super) fn readings(path: &str) -> Vec<String> {
    let decode = |text: &String| Some(percent_decode_str(text).decode_utf8_lossy().into_owned());
    let mut all = Vec::new();
    for decoded in std::iter::successors(Some(path.to_owned()), decode).take(1 + MOST_DECODINGS) {
        let cut = decoded.split(['?', '#', '\0']).next().unwrap_or_default();
        for text in [&decoded, cut] {
            let parts = || text.split(['/', '\\']);
            let tidied = || parts().map(|part| tidy(without_parameters(part)));
            let kept = [join(parts()), join(tidied())];
            let resolved = [join(resolve(parts())), join(resolve(tidied()))];
            // A server may take `..` for the parent of an empty part.
            all.extend(
                kept.into_iter()
                    .chain(resolved)
                    .chain([join(resolve(parts().filter(is_named)))]),
            );
            all.push(join(resolve(tidied().filter(is_named))));
        }
        all.sort_unstable();
        all.dedup();
    }
    all
}

/// The ways to read `path`, all of which an allow has to match. `None` if it could mean something else altogether.
pub(super) fn plain(path: &str) -> Option<[String; 2]> {
    let decode = |part| percent_decode_str(part).decode_utf8().ok();
    let parts = path
        .strip_prefix('/')?
        .split('/')
        .map(decode)
        .collect::<Option<Vec<_>>>()?;
    let is_clear = |part: &str| {
        !part.contains(|c: char| c.is_control() || "/\\?#".contains(c))
            && percent_decode_str(part).eq(part.bytes())
            && !matches!(tidy(without_parameters(part)), "" | "." | "..")
    };
    let (last, others) = parts.split_last()?;
    if !(others.iter().all(|part| is_clear(part)) && (last.is_empty() || is_clear(last))) {
        return None;
    }
    let bare: Vec<_> = parts.iter().map(|part| without_parameters(part)).collect();
    Some([parts.join("/"), bare.join("/")])
}

fn without_parameters(part: &str) -> &str {
    part.split(';').next().unwrap_or_default()
}

/// Windows ignores the spaces and the dots at the end of a name.
fn tidy(part: &str) -> &str {
    match part.trim() {
        dots @ ("." | "..") => dots,
        name => name.trim_end_matches(['.', ' ']),
    }
}

fn is_named(part: &&str) -> bool {
    !part.is_empty()
}

fn resolve<'a>(parts: impl Iterator<Item = &'a str>) -> impl Iterator<Item = &'a str> {
    let mut resolved = Vec::new();
    for part in parts {
        match part {
            "." => {}
            ".." => drop(resolved.pop()),
            _ => resolved.push(part),
        }
    }
    resolved.into_iter()
}

fn join<'a>(parts: impl Iterator<Item = &'a str>) -> String {
    parts.filter(is_named).collect::<Vec<_>>().join("/")
}
