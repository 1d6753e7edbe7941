//! `[mcp.<name>]` in `nocturn.toml`.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use nocturn_gate::{Endpoint, HostPattern};
use nocturn_net::{CredentialHeader, SettableHeader};
use nocturn_secrets::{Credential, Recipient};
use nocturn_support::text::shell_word;
use reqwest::header::HeaderValue;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use url::Url;

/// How to reach one server.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Written")]
pub struct McpSettings {
    pub(crate) location: Location,
    /// Environment variables for a program, and headers for a URL.
    pub(crate) values: BTreeMap<String, String>,
    credentials: Vec<CredentialSettings>,
}

#[derive(Clone, Debug)]
pub(crate) enum Location {
    Program(Program),
    Url { url: Url, host: HostPattern },
}

#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub name: String,
    pub arguments: Vec<String>,
    /// Where it runs, from the workspace's folder.
    pub folder: PathBuf,
}

/// One of a server's `credentials`.
#[derive(Clone, Debug)]
struct CredentialSettings {
    /// Its name in the vault, after `mcp:<server>/`.
    name: String,
    /// The variable or header that carries it.
    carrier: String,
    prefix: String,
    is_optional: bool,
}

impl McpSettings {
    /// The credentials of the server with this name, each after the variable or header that carries it.
    pub(crate) fn credentials(&self, server: &str) -> impl Iterator<Item = (&str, Credential)> {
        self.credentials.iter().map(move |it| {
            let credential = Credential {
                secret: format!("mcp:{server}/{}", it.name),
                recipient: self.recipient(),
                prefix: it.prefix.clone(),
                is_optional: it.is_optional,
            };
            (it.carrier.as_str(), credential)
        })
    }

    pub(crate) fn recipient(&self) -> Recipient {
        match &self.location {
            Location::Url { host, .. } => Recipient::Host(host.clone()),
            // The program alone would say nothing, where it is `npx` or `docker`.
            Location::Program(_) => Recipient::Command(self.address()),
        }
    }

    pub(crate) fn address(&self) -> String {
        match &self.location {
            Location::Url { url, .. } => format!("{}{}", url.origin().ascii_serialization(), url.path()),
            Location::Program(Program { name, arguments, .. }) => {
                Vec::from_iter([name].into_iter().chain(arguments).map(|word| shell_word(word))).join(" ")
            }
        }
    }

    pub(crate) fn sends_authorization(&self) -> bool {
        let carriers = self.credentials.iter().map(|it| &it.carrier);
        carriers
            .chain(self.values.keys())
            .any(|name| name.eq_ignore_ascii_case("authorization"))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table for each server, such as [mcp.NAME]")]
struct Written {
    command: Option<Words>,
    args: Option<Vec<String>>,
    cwd: Option<PathBuf>,
    env: Option<BTreeMap<String, String>>,
    url: Option<Url>,
    headers: Option<BTreeMap<String, String>>,
    #[serde(default)]
    credentials: Vec<WrittenCredential>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `name`, and `env` or `header`")]
struct WrittenCredential {
    name: String,
    env: Option<String>,
    header: Option<CredentialHeader>,
    #[serde(default)]
    prefix: String,
    #[serde(default)]
    optional: bool,
}

impl TryFrom<Written> for McpSettings {
    type Error = String;

    fn try_from(
        Written {
            command,
            args,
            cwd,
            env,
            url,
            headers,
            credentials,
        }: Written,
    ) -> Result<Self, String> {
        let (location, values) = match (command, url) {
            (Some(_), None) if headers.is_some() => return Err("`headers` go with `url`; a command has `env`".into()),
            (Some(Words(words)), None) => {
                let mut words = words.into_iter().chain(args.unwrap_or_default());
                let name = words
                    .next()
                    .filter(|it| !it.is_empty())
                    .ok_or("the command must start with a program")?;
                (
                    Location::Program(Program {
                        name,
                        arguments: words.collect(),
                        folder: cwd.unwrap_or_default(),
                    }),
                    env,
                )
            }
            (None, Some(_)) if args.is_some() || cwd.is_some() || env.is_some() => {
                return Err("`args`, `cwd` and `env` go with `command`, and this server has a `url`".into());
            }
            (None, Some(url)) => (Location::at(url)?, headers),
            _ => return Err("an MCP server needs either a `command` or a `url`".into()),
        };
        let values = values.unwrap_or_default();
        for (name, value) in &values {
            location.ensure_carries(name, value)?;
            if matches!(location, Location::Url { .. }) {
                name.parse::<SettableHeader>()?;
            }
        }
        let credentials = credentials
            .into_iter()
            .map(|it| it.check(&location))
            .collect::<Result<_, _>>()?;
        Ok(Self {
            location,
            values,
            credentials,
        })
    }
}

impl Location {
    fn at(url: Url) -> Result<Self, String> {
        if !matches!(url.scheme(), "http" | "https") {
            return Err("the `url` must start with https:// or http://".into());
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err("the `url` may not hold a user or a password; use `credentials`".into());
        }
        let host: HostPattern = Endpoint::of(&url)?.to_string().parse()?;
        if host.is_wildcard() {
            Err("the `url` must name one host".into())
        } else {
            Ok(Self::Url { url, host })
        }
    }

    /// Refuses a variable or a header that could not be passed on as it is. It never repeats the value.
    pub(crate) fn ensure_carries(&self, name: &str, value: &str) -> Result<(), String> {
        let lower = name.to_lowercase();
        let fits = match self {
            Self::Program(_) if name.is_empty() || name.contains(['=', '\0']) => {
                return Err(format!("`{name}` is not the name of a variable"));
            }
            Self::Url { .. } if lower.starts_with("mcp-") || ["accept", "content-type"].contains(&&*lower) => {
                return Err(format!("`{name}` is set by the protocol"));
            }
            Self::Program(_) => !value.contains('\0'),
            Self::Url { .. } => HeaderValue::from_str(value).is_ok(),
        };
        if fits {
            Ok(())
        } else {
            Err(format!("the value for `{name}` has a control character"))
        }
    }
}

impl WrittenCredential {
    fn check(self, location: &Location) -> Result<CredentialSettings, String> {
        let Self {
            name,
            env,
            header,
            prefix,
            optional,
        } = self;
        if !(1..=64).contains(&name.len()) || !name.chars().all(crate::catalogue::is_plain) {
            return Err(format!(
                "`{name}` is not a credential's name; use 1 to 64 ASCII letters, digits, - and _"
            ));
        }
        let carrier = match (location, env, header) {
            (Location::Program(_), Some(variable), None) => variable,
            (Location::Url { .. }, None, Some(header)) => header.to_string(),
            _ => {
                return Err(format!(
                    "the credential `{name}` needs `env` for a command, or `header` for a URL"
                ));
            }
        };
        location.ensure_carries(&carrier, &prefix)?;
        Ok(CredentialSettings {
            name,
            carrier,
            prefix,
            is_optional: optional,
        })
    }
}

/// A program with its arguments, as `[notify]` has it, or a program alone, as other MCP clients' files do.
struct Words(Vec<String>);

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Words {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a program, or a list of a program and its arguments")
    }

    fn visit_str<E>(self, program: &str) -> Result<Self, E> {
        Ok(Self(vec![program.to_owned()]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, words: A) -> Result<Self, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(words)).map(Self)
    }
}
