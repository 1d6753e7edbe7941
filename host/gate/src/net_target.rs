//! A host that a tool wants to reach, and the request that it would make there.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;
use std::sync::Arc;

use nocturn_support::text::{clip, suggestion};
use url::{Position, Url};

use crate::{Action, Endpoint, Target};

/// Whether a network action may change anything at the other end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// A GET, a HEAD, a lookup or a ping.
    Read,
    /// Any other request.
    Write,
}

/// The methods that the HTTP tools have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Method {
    Get,
    Head,
    Post,
    Put,
    Patch,
    Delete,
}

impl Method {
    const ALL: [Self; 6] = [Self::Get, Self::Head, Self::Post, Self::Put, Self::Patch, Self::Delete];

    /// Its name in HTTP.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Get => "GET",
            Self::Head => "HEAD",
            Self::Post => "POST",
            Self::Put => "PUT",
            Self::Patch => "PATCH",
            Self::Delete => "DELETE",
        }
    }

    /// What it is ruled on as.
    pub const fn access(self) -> Access {
        match self {
            Self::Get | Self::Head => Access::Read,
            _ => Access::Write,
        }
    }
}

impl FromStr for Method {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|it| it.as_str().eq_ignore_ascii_case(text));
        found.ok_or_else(|| {
            let names = Self::ALL.map(Self::as_str);
            let lower = names.map(str::to_lowercase);
            let meant = suggestion(text, lower.iter().map(String::as_str));
            format!(
                "`{}` is not one of the methods {}{meant}",
                clip(text, 40),
                names.join(", ")
            )
        })
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// One HTTP request, as far as a rule or a human needs to know it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HttpRequest {
    /// Its method.
    pub method: Method,
    /// Its URL.
    pub url: Url,
    /// The length of its body, if it has one.
    pub body: Option<u64>,
}

impl HttpRequest {
    /// Its URL as the log has it.
    pub fn without_query(&self) -> &str {
        &self.url[..Position::AfterPath]
    }

    /// The bytes of its query and its body.
    pub fn sent(&self) -> u64 {
        self.url.query().map_or(0, str::len) as u64 + self.body.unwrap_or(0)
    }
}

/// A host that a tool wants to reach.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NetTarget {
    /// The host and port.
    pub endpoint: Endpoint,
    /// What it wants to do there.
    pub access: Access,
    /// The request, unless it is a lookup or a ping.
    pub request: Option<Arc<HttpRequest>>,
    /// The path that rules match instead of the request's, because it may be neither shown nor logged.
    pub(crate) secret_path: Option<Arc<str>>,
}

impl NetTarget {
    /// A host alone, which no pattern with a method or a path covers.
    pub fn host(endpoint: Endpoint, access: Access) -> Self {
        Self {
            endpoint,
            access,
            request: None,
            secret_path: None,
        }
    }

    /// Where `request` goes.
    pub fn of(request: HttpRequest) -> Result<Self, String> {
        Ok(Self {
            endpoint: Endpoint::of(&request.url)?,
            access: request.method.access(),
            request: Some(Arc::new(request)),
            secret_path: None,
        })
    }

    /// A POST to a server in the user's settings. It leaves out the parts of `url` that may be a key.
    pub fn post_to(url: &Url) -> Result<Self, String> {
        let origin = url.origin().ascii_serialization();
        let url = format!("{origin}{}", url.path()).parse();
        Self::of(HttpRequest {
            method: Method::Post,
            url: url.map_err(|_| "it is not an http or https URL")?,
            body: None,
        })
    }

    /// The same for a `url` whose path may be a key too, and so is only for rules to match.
    pub fn post_to_secret(url: &Url) -> Result<Self, String> {
        let mut shown = url.clone();
        shown.set_path("/...");
        Ok(Self {
            secret_path: Some(url.path().into()),
            ..Self::post_to(&shown)?
        })
    }

    /// The same port and request, at `address`.
    pub fn at(&self, address: IpAddr) -> Self {
        Self {
            endpoint: self.endpoint.at(address),
            ..self.clone()
        }
    }

    /// Whether it is where the name in its URL leads.
    pub(crate) fn is_at_address(&self) -> bool {
        let named = self.request.as_ref().and_then(|it| Endpoint::of(&it.url).ok());
        named.is_some_and(|named| named != self.endpoint)
    }
}

impl Target for NetTarget {
    fn action(&self) -> Action {
        Action::Net(self.clone())
    }
}
