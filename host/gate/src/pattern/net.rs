//! Patterns for network actions: `[METHOD,… ]HOST[/PATH-GLOB]`.

use std::collections::BTreeSet;
use std::fmt;
use std::net::Ipv4Addr;
use std::str::FromStr;

use nocturn_support::text::clip;
use percent_encoding::percent_decode_str;

use super::{HostPattern, PathPattern, Reading, url_path};
use crate::{Access, HttpRequest, Method, NetTarget, RelativePath};

/// A set of network actions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NetPattern {
    /// Empty for any.
    methods: BTreeSet<Method>,
    hosts: HostPattern,
    paths: Option<PathPattern>,
}

impl From<HostPattern> for NetPattern {
    fn from(hosts: HostPattern) -> Self {
        Self {
            methods: BTreeSet::new(),
            hosts,
            paths: None,
        }
    }
}

impl NetPattern {
    /// Requests like this one, to the folder that its path is in. One at the top of its host stands for itself.
    pub(super) fn around(target: &NetTarget) -> Option<Self> {
        let request = target.request.as_ref().filter(|_| target.secret_path.is_none())?;
        let [path, bare] = url_path::plain(request.url.path())?;
        let (folder, _) = path.rsplit_once('/').unwrap_or_default();
        let paths = match RelativePath::exact(folder) {
            Some(folder) => PathPattern::inside(&folder),
            None => PathPattern::exact(&RelativePath::exact(&path)?),
        };
        (path == bare).then(|| Self {
            methods: (target.access == Access::Write)
                .then_some(request.method)
                .into_iter()
                .collect(),
            hosts: HostPattern::exact(&target.endpoint),
            paths: Some(paths),
        })
    }

    /// Its hosts, whatever the method and the path.
    pub fn hosts(&self) -> &HostPattern {
        &self.hosts
    }

    /// Whether it is of whole hosts, with no method and no path.
    pub fn is_of_whole_hosts(&self) -> bool {
        self.methods.is_empty() && self.paths.is_none()
    }

    /// One of its methods that changes something.
    pub(super) fn writing_method(&self) -> Option<Method> {
        self.methods.iter().copied().find(|it| it.access() == Access::Write)
    }

    /// The same with all that is below its path, if it seems to cover that and does not.
    pub(super) fn with_all_below(&self) -> Option<Self> {
        Some(Self {
            paths: Some(self.paths.as_ref()?.with_all_below()?),
            ..self.clone()
        })
    }

    /// Whether it covers `target`, as a ceiling reads it.
    pub fn contains(&self, target: &NetTarget) -> bool {
        self.covers(target, Reading::Plain)
    }

    /// Whether it is sure to cover everything that `other` does.
    pub fn includes(&self, other: &Self) -> bool {
        let methods = self.methods.is_empty() || !other.methods.is_empty() && other.methods.is_subset(&self.methods);
        let includes = |own: &PathPattern| other.paths.as_ref().is_some_and(|paths| own.includes(paths));
        methods && self.hosts.includes(&other.hosts) && self.paths.as_ref().is_none_or(includes)
    }

    pub(super) fn covers(&self, target: &NetTarget, reading: Reading) -> bool {
        let covers = |request: &HttpRequest| {
            let path = target.secret_path.as_deref().unwrap_or(request.url.path());
            (self.methods.is_empty() || self.methods.contains(&request.method))
                && self
                    .paths
                    .as_ref()
                    .is_none_or(|paths| covers_path(paths, path, reading))
        };
        self.hosts.covers(&target.endpoint, reading)
            && (self.is_of_whole_hosts() || target.request.as_deref().is_some_and(covers))
    }
}

fn covers_path(paths: &PathPattern, path: &str, reading: Reading) -> bool {
    let matches = |text: &str| paths.matches(text, reading);
    if reading == Reading::Broad {
        // Whoever denies `a.com/*` means every path, and whoever denies `a.com/admin/**` means `/admin` too.
        let mut readings = url_path::readings(path).into_iter();
        return readings.any(|text| matches(&text) || matches(&format!("{text}/")) || paths.is_top_level());
    }
    url_path::plain(path).is_some_and(|readings| {
        readings
            .iter()
            .all(|text| matches(text) || text.strip_suffix('/').is_some_and(matches))
    })
}

impl FromStr for NetPattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (start, path) = text
            .split_once('/')
            .map_or((text, None), |(start, path)| (start, Some(path)));
        let (methods, host) = start.rsplit_once(char::is_whitespace).unwrap_or(("", start));
        if let Some(rest) = path
            .and_then(|path| path.strip_prefix('/'))
            .filter(|_| host.ends_with(':'))
        {
            let meant = format!("{methods} {}", rest.trim_end_matches('/'));
            return Err(format!(
                "a pattern has no scheme; did you mean `{}`?",
                clip(meant.trim(), 200)
            ));
        }
        ensure_methods_come_first(text)?;
        if let Ok(method) = host.parse::<Method>() {
            return Err(format!("`{method}` needs a host after it; did you mean `{method} *`?"));
        }
        let methods = parse_methods(methods)?;
        let hosts: HostPattern = host.parse()?;
        if let Some(mask) = path.filter(|path| reads_as_range(&hosts, path)) {
            return Err(format!(
                "a pattern cannot match a range of addresses; name each one, as in `{hosts}`, or write `{hosts}/%3{mask}` \
                 for the path /{mask}"
            ));
        }
        Ok(Self {
            methods,
            hosts,
            paths: path.map(parse_path).transpose()?,
        })
    }
}

fn parse_methods(text: &str) -> Result<BTreeSet<Method>, String> {
    let names = text.split(|c: char| c == ',' || c.is_whitespace());
    names.filter(|name| !name.is_empty()).map(str::parse).collect()
}

/// Fails if `text` is nothing but methods, or has them after its host.
fn ensure_methods_come_first(text: &str) -> Result<(), String> {
    let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
    let spelt = |text| {
        parse_methods(text)
            .ok()
            .filter(|all| !all.is_empty())
            .map(|all| spell(&all))
    };
    match (spelt(text), spelt(rest)) {
        (Some(methods), _) => Err(format!(
            "`{methods}` needs a host after it; did you mean `{methods} *`?"
        )),
        (None, Some(methods)) => Err(format!(
            "a method goes before the host; did you mean `{methods} {}`?",
            clip(first, 200)
        )),
        (None, None) => Ok(()),
    }
}

fn spell(methods: &BTreeSet<Method>) -> String {
    Vec::from_iter(methods.iter().map(|method| method.as_str())).join(",")
}

/// Whether `HOSTS/PATH` is how a range of addresses is written, as in `10.0.0.0/8`.
fn reads_as_range(hosts: &HostPattern, path: &str) -> bool {
    let is_length = path.starts_with(|c: char| c.is_ascii_digit()) && path.parse::<u8>().is_ok_and(|bits| bits <= 128);
    hosts.is_bare_address() && (is_length || path.parse::<Ipv4Addr>().is_ok())
}

/// A glob over decoded paths. An escape such as `%2A` stands for its character, and is never special.
fn parse_path(text: &str) -> Result<PathPattern, String> {
    let has_query = text.split_once('?').is_some_and(|(_, rest)| rest.contains(['=', '&']));
    let no_query = || {
        let path = clip(text.split(['?', '#']).next().unwrap_or_default(), 200);
        format!("a pattern cannot match a query or a fragment; end it at `/{path}`")
    };
    if has_query || text.contains('#') {
        return Err(no_query());
    }
    if text.contains(' ') {
        return Err(format!(
            "a pattern has one host and one path, and its methods go first; for a path with a space, write `/{}`",
            clip(&text.replace(' ', "%20"), 200)
        ));
    }
    let mut glob = text.to_owned();
    for special in "*?[]{}\\".chars() {
        for escape in [format!("%{:X}", special as u8), format!("%{:x}", special as u8)] {
            glob = glob.replace(&escape, &format!("\\{special}"));
        }
    }
    // With `./` in front, a lone `*` is one part of the path, and nothing at all is any path.
    let paths: PathPattern = format!("./{}", percent_decode_str(&glob).decode_utf8_lossy()).parse()?;
    if paths.ends_like_query() {
        return Err(no_query() + ", or write `{?}` for any one character");
    }
    Ok(paths)
}

impl fmt::Display for NetPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.methods.is_empty() {
            write!(f, "{} ", spell(&self.methods))?;
        }
        let hosts = self.hosts.to_string();
        // Without the dot, a host named `head` would be read back as a method.
        let dot = if hosts.parse::<Method>().is_ok() { "." } else { "" };
        write!(f, "{hosts}{dot}")?;
        let Some(paths) = &self.paths else { return Ok(()) };
        let mut glob = paths.spelt_out().replace('%', "%25");
        for (c, escape) in [(" ", "%20"), ("#", "%23"), ("=", "%3D"), ("&", "%26")] {
            glob = glob.replace(c, escape);
        }
        // `%3` before a digit makes the escape of that digit.
        let escape = if reads_as_range(&self.hosts, &glob) { "%3" } else { "" };
        write!(f, "/{escape}{glob}")
    }
}

nocturn_support::serde_as_text!(NetPattern, "a host pattern");
