//! The one way for a secret's value to leave this crate. Plugins, MCP servers and models all get theirs here.

use crate::{Recipient, Secret, Secrets};
/// A claim on one secret, from a manifest or from `nocturn.toml`.
#[derive(Clone, Debug)]
pub struct Credential {
    /// The secret's name.
    pub secret: String,
    /// Who will get it.
    pub recipient: Recipient,
    /// What goes in front of it.
    pub prefix: String,
    /// Whether the recipient can do without it.
    pub is_optional: bool,
}

/// Why a credential was not provided.
#[derive(Debug, PartialEq, Eq)]
pub enum Withheld {
    /// No secret has its name.
    NotSet,
    /// The secret was stored for another recipient, or for none.
    StoredFor(Option<Recipient>),
}

impl Secrets {
    /// The text to send for `credential`, or `None` if it is optional and not set.
    pub fn provide(&self, credential: &Credential) -> Result<Option<String>, Withheld> {
        provide(&self.all, credential)
    }
}

/// A secret goes only to the recipient that the user saw when they stored it.
pub(crate) fn provide(all: &[Secret], credential: &Credential) -> Result<Option<String>, Withheld> {
    let named = || all.iter().filter(|secret| secret.name == credential.secret);
    if let Some(secret) = named().find(|secret| secret.recipient().as_ref() == Some(&credential.recipient)) {
        return Ok(Some(format!("{}{}", credential.prefix, secret.value)));
    }
    match named().next() {
        Some(secret) => Err(Withheld::StoredFor(secret.recipient())),
        None if credential.is_optional => Ok(None),
        None => Err(Withheld::NotSet),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Secret;

    #[test]
    fn a_secret_is_provided_only_to_the_recipient_that_it_was_stored_for() {
        let host = |name: &str| Recipient::Host(name.parse().unwrap());
        let stored = [("bound", Some(host("a.com"))), ("unbound", None)];
        let stored = stored.map(|(name, recipient)| Secret::new(name.into(), "value".into(), recipient));
        let secrets = Secrets::new(stored.into()).unwrap();
        let provide = |secret: &str, recipient, is_optional| {
            secrets.provide(&Credential {
                secret: secret.into(),
                recipient,
                prefix: "Bearer ".into(),
                is_optional,
            })
        };
        assert_eq!(provide("bound", host("a.com"), false), Ok(Some("Bearer value".into())));
        for other in [host("b.com"), host("a.com:81"), Recipient::Command("a.com".into())] {
            assert_eq!(
                provide("bound", other, true),
                Err(Withheld::StoredFor(Some(host("a.com"))))
            );
        }
        assert_eq!(provide("unbound", host("a.com"), true), Err(Withheld::StoredFor(None)));
        assert_eq!(provide("absent", host("a.com"), false), Err(Withheld::NotSet));
        assert_eq!(provide("absent", host("a.com"), true), Ok(None));
    }
}
