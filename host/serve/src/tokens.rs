//! `tokens.json`: one token for MCP clients and one for approvers. They last until they are renewed.
//!
//! Nothing that holds one is `Debug`, and no message quotes the file.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::Duration;
use std::{fmt, io};

use nocturn_support::store::{Derived, Format, Store, StoreError};
use nocturn_workspace::Workspace;
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

const RANDOM_BYTES: usize = 32;

/// How often something that was opened with a token checks that the token still holds.
pub(crate) const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// What a token is good for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Calling tools.
    Mcp,
    /// Answering questions, revoking grants and reading the log.
    Approver,
}

impl Role {
    pub(crate) const ALL: [Self; 2] = [Self::Mcp, Self::Approver];

    /// A token names its role, so that nobody pastes the wrong one unawares, and the two can never be equal.
    fn prefix(self) -> String {
        format!("nocturn_{self}_")
    }

    fn mint(self) -> io::Result<String> {
        let mut bytes = [0; RANDOM_BYTES];
        getrandom::fill(&mut bytes).map_err(io::Error::other)?;
        Ok(bytes
            .iter()
            .fold(self.prefix(), |token, byte| format!("{token}{byte:02x}")))
    }

    fn could_have_minted(self, token: &str) -> bool {
        let is_random = |rest: &str| rest.len() == 2 * RANDOM_BYTES && rest.bytes().all(|c| c.is_ascii_hexdigit());
        token.strip_prefix(&self.prefix()).is_some_and(is_random)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Mcp => "mcp",
            Self::Approver => "approver",
        })
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
struct TokensFile {
    mcp: Option<String>,
    approver: Option<String>,
}

#[derive(Deserialize)]
struct Unchecked {
    mcp: Option<String>,
    approver: Option<String>,
}

impl TryFrom<Unchecked> for TokensFile {
    type Error = String;

    fn try_from(Unchecked { mcp, approver }: Unchecked) -> Result<Self, String> {
        let mut file = Self { mcp, approver };
        let is_odd = |role: &Role| {
            file.slot(*role)
                .as_ref()
                .is_some_and(|token| !role.could_have_minted(token))
        };
        match Role::ALL.into_iter().find(is_odd) {
            Some(role) => Err(format!("`{role}` is not a token that nocturn made")),
            None => Ok(file),
        }
    }
}

impl Format for TokensFile {
    const VERSION: u32 = 1;
}

impl TokensFile {
    fn slot(&mut self, role: Role) -> &mut Option<String> {
        match role {
            Role::Mcp => &mut self.mcp,
            Role::Approver => &mut self.approver,
        }
    }
}

/// A workspace's tokens. Another process's renewal takes effect at the next request.
pub struct Tokens {
    path: PathBuf,
    store: Store<TokensFile>,
    current: Derived<Vec<(Role, String)>>,
}

impl Tokens {
    /// Those of `workspace`, which are not read yet.
    pub fn of(workspace: &Workspace) -> Self {
        let path = workspace.folder().join("tokens.json");
        Self {
            store: Store::new(path.clone()),
            path,
            current: Derived::default(),
        }
    }

    /// The token of `role`, which is made if there is none.
    pub fn get(&self, role: Role) -> Result<String, StoreError> {
        self.ensure_private()?;
        if let Some(token) = self.store.read()?.slot(role).take() {
            return Ok(token);
        }
        let new = self.mint(role)?;
        self.store.update(|file| file.slot(role).get_or_insert(new).clone())
    }

    /// A new token for `role`, in place of the old.
    pub fn renew(&self, role: Role) -> Result<String, StoreError> {
        // Writing would make the file private again, and hide that the other token was exposed too.
        self.ensure_private()?;
        let new = self.mint(role)?;
        self.store.update(|file| file.slot(role).insert(new).clone())
    }

    /// Whose token this is. The time taken does not depend on how much of it is right.
    pub(crate) fn holder(&self, shown: &str) -> Result<Option<Role>, StoreError> {
        self.ensure_private()?;
        let all = |mut file: TokensFile| {
            Role::ALL
                .into_iter()
                .filter_map(|role| Some((role, file.slot(role).take()?)))
                .collect()
        };
        let current = self.current.get(&self.store, all)?;
        Ok(current
            .iter()
            .find(|(_, token)| token.as_bytes().ct_eq(shown.as_bytes()).into())
            .map(|(role, _)| *role))
    }

    /// Whether `shown` is still the token of `role`. With an unusable file, none is.
    pub(crate) fn holds(&self, shown: &str, role: Role) -> bool {
        self.holder(shown).is_ok_and(|holder| holder == Some(role))
    }

    fn mint(&self, role: Role) -> Result<String, StoreError> {
        role.mint().map_err(StoreError::io("write", &self.path))
    }

    fn ensure_private(&self) -> Result<(), StoreError> {
        if self
            .path
            .metadata()
            .is_ok_and(|file| file.permissions().mode() & 0o077 != 0)
        {
            let advice =
                "other users can get at it; delete it to get new tokens, or run `chmod 600` on it to keep these";
            return Err(StoreError::io("use", &self.path)(io::Error::other(advice)));
        }
        Ok(())
    }
}
