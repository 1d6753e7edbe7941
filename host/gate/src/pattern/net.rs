//! Patterns for network actions: `[METHOD,… ]HOST[/PATH-GLOB]`.

use std::collections::BTreeSet;
use std::fmt;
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
        let request = target.request.as_ref()?;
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
            (self.methods.is_empty() || self.methods.contains(&request.method))
                && self
                    .paths
                    .as_ref()
                    .is_none_or(|paths| covers_path(paths, request.url.path(), reading))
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
        if let Some(method) = host.parse::<Method>().ok().filter(|it| it.as_str() == host) {
            return Err(format!("`{method}` needs a host after it; did you mean `{method} *`?"));
        }
        let names = methods.split(|c: char| c == ',' || c.is_whitespace());
        Ok(Self {
            methods: names
                .filter(|name| !name.is_empty())
                .map(str::parse)
                .collect::<Result<_, _>>()?,
            hosts: host.parse()?,
            paths: path.map(parse_path).transpose()?,
        })
    }
}

/// A glob over decoded paths. An escape such as `%2A` stands for its character, and is never special.
fn parse_path(text: &str) -> Result<PathPattern, String> {
    let has_query = text.split_once('?').is_some_and(|(_, rest)| rest.contains(['=', '&']));
    if has_query || text.contains('#') {
        let path = clip(text.split(['?', '#']).next().unwrap_or_default(), 200).into_owned();
        return Err(format!(
            "a pattern cannot match a query or a fragment; end it at `/{path}`"
        ));
    }
    let mut glob = text.to_owned();
    for special in "*?[]{}\\".chars() {
        for escape in [format!("%{:X}", special as u8), format!("%{:x}", special as u8)] {
            glob = glob.replace(&escape, &format!("\\{special}"));
        }
    }
    // With `./` in front, a lone `*` is one part of the path, and nothing at all is any path.
    format!("./{}", percent_decode_str(&glob).decode_utf8_lossy()).parse()
}

impl fmt::Display for NetPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.methods.is_empty() {
            let names: Vec<_> = self.methods.iter().map(|method| method.as_str()).collect();
            write!(f, "{} ", names.join(","))?;
        }
        self.hosts.fmt(f)?;
        let Some(paths) = &self.paths else { return Ok(()) };
        let mut glob = paths.spelt_out().replace('%', "%25");
        for (c, escape) in [(" ", "%20"), ("#", "%23"), ("=", "%3D"), ("&", "%26")] {
            glob = glob.replace(c, escape);
        }
        write!(f, "/{glob}")
    }
}

nocturn_support::serde_as_text!(NetPattern, "a host pattern");
