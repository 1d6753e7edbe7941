//! The URLs that can be installed from. One may come from a stranger's lock file, so none can be read as an option, and
//! none names a transport that runs a command.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use nocturn_support::serde_as_text;
use nocturn_support::text::is_unprintable;
use url::Url;

const LONGEST: usize = 4096;
const GITHUB: &str = "github:";
const FORMS: &str = "write it as https://…, ssh://…, git@HOST:PATH, file://… or github:OWNER/REPO";
const ARCHIVE_ENDINGS: [&str; 3] = [".tar.gz", ".tgz", ".zip"];

/// Where a repository or an archive is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Address {
    /// `github:OWNER/REPO`, without its prefix.
    GitHub(String),
    /// `USER@HOST:PATH`, which git reaches over SSH.
    Scp(String),
    /// Any other.
    Url(Url),
}

impl Address {
    /// The address that an install's argument is, or `None` if it names a folder.
    pub fn in_argument(argument: &Path) -> Option<Result<Self, String>> {
        let text = argument.to_str()?.trim();
        let is_remote = text.contains("://") || text.starts_with(GITHUB) || scp_parts(text).is_some();
        (is_remote && !argument.exists()).then(|| text.parse())
    }

    /// Its URL, if HTTP can fetch it.
    pub(super) fn for_http(&self) -> Option<&Url> {
        match self {
            Self::Url(url) if ["http", "https"].contains(&url.scheme()) => Some(url),
            _ => None,
        }
    }

    pub(super) fn for_git(&self) -> String {
        match self {
            Self::GitHub(name) => format!("https://github.com/{name}.git"),
            other => other.to_string(),
        }
    }

    pub(super) fn is_named_like_an_archive(&self) -> bool {
        let name = self.last_part().to_lowercase();
        matches!(self, Self::Url(_)) && ARCHIVE_ENDINGS.iter().any(|ending| name.ends_with(ending))
    }

    /// What a clone's folder would be called. A skill at the top of a source falls back on that name.
    pub(super) fn folder_name(&self) -> &str {
        let last = self.last_part();
        let mut endings = ARCHIVE_ENDINGS.iter().chain(&[".git"]);
        let name = endings.find_map(|ending| last.strip_suffix(ending)).unwrap_or(last);
        if is_word(name) && name.len() <= 200 {
            name
        } else {
            "source"
        }
    }

    fn last_part(&self) -> &str {
        let path = match self {
            Self::GitHub(path) | Self::Scp(path) => path,
            Self::Url(url) => url.path(),
        };
        let mut parts = path.rsplit(['/', ':']);
        parts.find(|part| !["", ".git"].contains(part)).unwrap_or_default()
    }
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if text.len() > LONGEST {
            return Err(format!("the URL is longer than the limit of {LONGEST} bytes"));
        }
        if text.contains(|c| is_unprintable(c) || c == '\\') {
            return Err("the URL has a backslash, or a character that cannot be shown".to_owned());
        }
        if let Some(name) = text.strip_prefix(GITHUB) {
            let name = name.trim_end_matches('/').trim_end_matches(".git");
            return match name.split_once('/') {
                Some((owner, repository)) if is_word(owner) && is_name(repository) => Ok(Self::GitHub(name.to_owned())),
                _ => Err("write it as github:OWNER/REPO, with --ref for a branch and --path for a folder".to_owned()),
            };
        }
        if let Some([user, host, path]) = scp_parts(text) {
            let is_plain = is_word(user) && is_word(host) && !path.is_empty() && !path.starts_with(['-', ':']);
            return is_plain
                .then(|| Self::Scp(text.to_owned()))
                .ok_or_else(|| format!("the URL is not one that git can be given; {FORMS}"));
        }
        let url = Url::parse(text).map_err(|error| format!("the URL cannot be read ({error}); {FORMS}"))?;
        check(&url).map(|()| Self::Url(url))
    }
}

/// No message has the URL in it, because that may hold a password.
fn check(url: &Url) -> Result<(), String> {
    let host = url.host_str().unwrap_or_default();
    let is_plain_ssh = (is_word(host) || host.starts_with('['))
        && (url.username().is_empty() || is_word(url.username()))
        && url.path().len() > 1;
    let complaint = match url.scheme() {
        _ if url.password().is_some() => {
            "the URL has a password, which nocturn.lock would keep; leave it out, and let git ask for it or use a \
             credential helper"
        }
        _ if url.fragment().is_some() => "the URL has a `#`; name a branch, a tag or a commit with --ref",
        "http" if !nocturn_net::is_loopback(url) => "plain HTTP is only for this machine; use https://",
        "http" | "https" => return browser_advice(url).map_or(Ok(()), Err),
        "ssh" if is_plain_ssh => return Ok(()),
        "file" if host.is_empty() => return Ok(()),
        _ => return Err(format!("that kind of URL cannot be installed from; {FORMS}")),
    };
    Err(complaint.to_owned())
}

/// What to write instead of the address of a page on GitHub. It is only advice, since a branch's name may have slashes.
fn browser_advice(url: &Url) -> Option<String> {
    let parts: Vec<_> = url.path_segments()?.filter(|part| !part.is_empty()).collect();
    let (Some("github.com"), [owner, name, "tree" | "blob", reference, path @ ..]) = (url.host_str(), &parts[..])
    else {
        return None;
    };
    let path = if path.is_empty() {
        String::new()
    } else {
        format!(" --path {}", path.join("/"))
    };
    Some(format!(
        "that is a page, and not a repository; try github:{owner}/{name} --ref {reference}{path}"
    ))
}

fn scp_parts(text: &str) -> Option<[&str; 3]> {
    let (place, path) = text.split_once(':')?;
    let (user, host) = place.split_once('@')?;
    (!place.contains('/')).then_some([user, host, path])
}

fn is_name(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c)) && text.contains(|c| c != '.')
}

fn is_word(text: &str) -> bool {
    is_name(text) && !text.starts_with(['-', '.'])
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::GitHub(name) => write!(f, "{GITHUB}{name}"),
            Self::Scp(text) => f.write_str(text),
            Self::Url(url) => url.fmt(f),
        }
    }
}

serde_as_text!(Address, "a URL");

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_has_a_url_for_git_and_a_folders_name() {
        for (text, url) in [
            ("github:acme/tools", "https://github.com/acme/tools.git"),
            ("github:acme/tools.git/", "https://github.com/acme/tools.git"),
            ("git@a.example:acme/tools.git", "git@a.example:acme/tools.git"),
            ("ssh://git@a.example:2222/tools", "ssh://git@a.example:2222/tools"),
            (" HTTPS://A.example/tools.git\n", "https://a.example/tools.git"),
            ("http://[::1]:8080/tools/", "http://[::1]:8080/tools/"),
            ("file:///my code/tools/.git", "file:///my%20code/tools/.git"),
        ] {
            let address: Address = text.parse().unwrap();
            assert_eq!((&*address.for_git(), address.folder_name()), (url, "tools"));
            assert_eq!(address.to_string().parse(), Ok(address));
        }
    }

    #[test]
    fn what_could_be_an_option_a_command_or_a_leak_is_refused() {
        for text in [
            "--upload-pack=x",
            "-x@a.example:b",
            "git@-oProxyCommand=x:b",
            "git@a.example:-b",
            "a@b::c",
            "ext::sh -c x",
            "ssh://-oProxyCommand=x/b",
            "ssh://%2Dx/b",
            "ssh://-x@a.example/b",
            "git://a.example/b",
            "http://a.example/b",
            "http://localhost.a.example/b",
            "http://127.0.0.1\\@a.example/b",
            "https://user:hunter2@a.example/b",
            "https://a.example/b\nc",
            "file://a.example/b",
            "github:acme/..",
            "github:acme/tools/skills",
        ] {
            assert!(!text.parse::<Address>().unwrap_err().contains("hunter2"), "{text}");
        }
    }

    #[test]
    fn the_address_of_a_page_is_answered_with_the_flags_that_it_means() {
        let error = "https://github.com/acme/tools/tree/main/skills/pdf".parse::<Address>();
        assert!(
            error
                .unwrap_err()
                .ends_with("github:acme/tools --ref main --path skills/pdf")
        );
    }
}
