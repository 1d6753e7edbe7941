//! Whose each secret is. One named `plugin:<plugin>/<credential>` is bound to the host that the user saw for it, and goes
//! when the plugin does or when its manifest names another host. One named `mcp:<server>/<credential>` is bound in the same
//! way, to that server's host or command line, and `model:key` and `embeddings:key` to their endpoints' hosts.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use nocturn_support::store::lock_beside;
use nocturn_support::text::suggestion;
use nocturn_tool::{Code, Name, ToolError};
use nocturn_tools::{Recipient, Secret, SecretSource};

use super::Vault;
use crate::Workspace;
use crate::plugin::Credential;

const LONGEST_NAME: usize = 200;
const LONGEST_VALUE: usize = 16 << 10;

/// The name of a secret.
#[derive(Clone, Debug)]
pub struct SecretName(String);

impl FromStr for SecretName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if (1..=LONGEST_NAME).contains(&text.len())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.:/".contains(c))
        {
            Ok(Self(text.to_owned()))
        } else {
            Err("a secret's name has only ASCII letters, digits and -_.:/, as in plugin:github/token".to_owned())
        }
    }
}

impl Deref for SecretName {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for SecretName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The name of the secret behind one of a plugin's credentials.
pub fn credential_name(plugin: &str, credential: &str) -> String {
    format!("plugin:{plugin}/{credential}")
}

/// The plugin and the credential that a secret's name is made of.
fn owner(name: &str) -> Option<(&str, &str)> {
    name.strip_prefix("plugin:")?.split_once('/')
}

impl Workspace {
    /// Stores a secret, and returns who it will be sent to, if a plugin, an MCP server or a model has such a credential.
    pub fn set_secret(&self, name: &SecretName, value: String) -> Result<Option<Recipient>, ToolError> {
        if value.is_empty() || value.len() > LONGEST_VALUE {
            return Err(ToolError::usage(format!(
                "a secret must have 1 to {LONGEST_VALUE} bytes, and this has {}",
                value.len()
            )));
        }
        // No install can change the credential between looking it up and binding to it.
        let _lock = lock_beside(self.plugins.folder()).map_err(|error| Code::Failed.because(error))?;
        let declared = owner(name).and_then(|(plugin, credential)| {
            self.plugins.credentials_of(&plugin.parse().ok()?).into_iter().find(|it| *it.name == *credential)
        });
        let recipient = declared.map(|it| Recipient::Host(it.host)).or_else(|| self.servers.recipient_of(name));
        let mut providers = self.model.iter().map(|(model, _)| model).chain(self.embeddings.as_deref());
        let recipient = recipient.or_else(|| providers.find_map(|provider| provider.recipient_of(name)));
        if matches!(recipient, Some(Recipient::Host(_))) && value.contains(char::is_control) {
            return Err(ToolError::usage(
                "the value has a line break or another control character, which a header cannot carry",
            ));
        }
        self.vault.update(|all| {
            all.retain(|secret| secret.name != **name);
            all.push(Secret::new(name.to_string(), value, recipient.clone()));
            true
        })?;
        Ok(recipient)
    }

    /// The names of the secrets that installed plugins ask for.
    pub fn credential_names(&self) -> Vec<String> {
        let plugins = self.plugins.names().into_iter().filter_map(|name| name.parse::<Name>().ok());
        let names = |plugin: Name| {
            self.plugins.credentials_of(&plugin).into_iter().map(move |it| credential_name(&plugin, &it.name))
        };
        plugins.flat_map(names).collect()
    }

    /// Each secret's name, and who it is sent to.
    pub fn secrets(&self) -> Result<Vec<(String, Option<Recipient>)>, ToolError> {
        let secrets = self.vault.open()?;
        let stored = secrets.all().iter().filter(|secret| secret.name.parse::<SecretName>().is_ok());
        Ok(stored.map(|secret| (secret.name.clone(), secret.recipient())).collect())
    }

    /// Removes a secret.
    pub fn remove_secret(&self, name: &SecretName) -> Result<(), ToolError> {
        if self.vault.update(|all| all.extract_if(.., |secret| secret.name == **name).count() > 0)? {
            return Ok(());
        }
        let meant = suggestion(name, self.vault.open()?.all().iter().map(|secret| secret.name.as_str()));
        Err(Code::NotFound.because(format!("there is no secret named {name}{meant}")))
    }
}

impl Vault {
    /// Makes a plugin's secrets fit an install that takes it from the credentials `old` to `new`.
    ///
    /// A secret that was set ahead of its credential is bound now. A bound one stays only if it is in both.
    pub(crate) fn rebind(&self, plugin: &Name, old: &[Credential], new: &[Credential]) -> Result<(), ToolError> {
        if old == new {
            return Ok(());
        }
        let fits = |secret: &mut Secret| {
            let Some((_, name)) = owner(&secret.name).filter(|(owner, _)| *owner == &**plugin) else { return true };
            let [old, new] = [old, new].map(|all| all.iter().find(|it| *it.name == *name).map(|it| it.host.clone()));
            if secret.host.is_none() {
                secret.host = new;
                return true;
            }
            secret.host == old && old == new
        };
        self.change_owned(plugin, |all| all.retain_mut(fits))
    }

    /// Removes all of a plugin's secrets.
    pub(crate) fn forget(&self, plugin: &Name) -> Result<(), ToolError> {
        self.change_owned(plugin, |all| all.retain(|secret| !is_of(plugin, secret)))
    }

    fn change_owned(&self, plugin: &Name, change: impl FnOnce(&mut Vec<Secret>)) -> Result<(), ToolError> {
        self.update(|all| all.iter().any(|secret| is_of(plugin, secret)).then(|| change(all)).is_some()).map(drop)
    }
}

fn is_of(plugin: &Name, secret: &Secret) -> bool {
    owner(&secret.name).is_some_and(|(owner, _)| owner == &**plugin)
}
