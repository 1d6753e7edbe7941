//! `tokens.json`: one token for MCP clients, one for each named client and one for approvers. They last until they are renewed.
//!
//! Nothing that holds one is `Debug`, and no message quotes the file.

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::Duration;
use std::{fmt, io};

use nocturn_gate::Caller;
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

/// Whose a token is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Holder {
    /// Whoever has the one token of this role.
    Any(Role),
    /// The MCP client of this name.
    Client(String),
}

impl Holder {
    pub(crate) fn role(&self) -> Role {
        match self {
            Self::Any(role) => *role,
            Self::Client(_) => Role::Mcp,
        }
    }

    /// Whom its calls are made for.
    pub(crate) fn caller(self) -> Caller {
        match self {
            Self::Any(_) => Caller::Direct,
            Self::Client(name) => Caller::Client(name),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
struct TokensFile(Unchecked);

#[derive(Default, Serialize, Deserialize)]
struct Unchecked {
    mcp: Option<String>,
    approver: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    clients: BTreeMap<String, String>,
}

impl TryFrom<Unchecked> for TokensFile {
    type Error = String;

    fn try_from(unchecked: Unchecked) -> Result<Self, String> {
        let file = Self(unchecked);
        for (holder, token) in file.all() {
            let role = holder.role();
            if !role.could_have_minted(&token) {
                return Err(format!("`{role}` is not a token that nocturn made"));
            }
            holder
                .caller()
                .to_string()
                .parse::<Caller>()
                .map_err(|_| "a client's name is not one")?;
        }
        Ok(file)
    }
}

impl Format for TokensFile {
    /// Version 2 has `clients`.
    const VERSION: u32 = 2;
}

impl TokensFile {
    fn all(&self) -> Vec<(Holder, String)> {
        let Unchecked { mcp, approver, clients } = &self.0;
        let shared = Role::ALL.into_iter().zip([mcp, approver]);
        let shared = shared.filter_map(|(role, token)| Some((Holder::Any(role), token.clone()?)));
        let named = clients
            .iter()
            .map(|(name, token)| (Holder::Client(name.clone()), token.clone()));
        shared.chain(named).collect()
    }

    fn get(&self, holder: &Holder) -> Option<String> {
        self.all()
            .into_iter()
            .find(|(other, _)| other == holder)
            .map(|(_, token)| token)
    }

    fn set(&mut self, holder: &Holder, token: String) -> String {
        match holder {
            Holder::Any(Role::Mcp) => self.0.mcp.replace(token.clone()),
            Holder::Any(Role::Approver) => self.0.approver.replace(token.clone()),
            Holder::Client(name) => self.0.clients.insert(name.clone(), token.clone()),
        };
        token
    }
}

/// A workspace's tokens. Another process's renewal takes effect at the next request.
pub struct Tokens {
    path: PathBuf,
    store: Store<TokensFile>,
    current: Derived<Vec<(Holder, String)>>,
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

    /// The token of `holder`, which is made if there is none.
    pub fn get(&self, holder: &Holder) -> Result<String, StoreError> {
        self.ensure_private()?;
        if let Some(token) = self.store.read()?.get(holder) {
            return Ok(token);
        }
        let new = self.mint(holder.role())?;
        self.store
            .update(|file| file.get(holder).unwrap_or_else(|| file.set(holder, new)))
    }

    /// A new token for `holder`, in place of the old.
    pub fn renew(&self, holder: &Holder) -> Result<String, StoreError> {
        // Writing would make the file private again, and hide that the other tokens were exposed too.
        self.ensure_private()?;
        let new = self.mint(holder.role())?;
        self.store.update(|file| file.set(holder, new))
    }

    /// Whose token this is. The time taken does not depend on how much of it is right.
    pub(crate) fn holder(&self, shown: &str) -> Result<Option<Holder>, StoreError> {
        self.ensure_private()?;
        let current = self.current.get(&self.store, |file| file.all())?;
        Ok(current
            .iter()
            .find(|(_, token)| token.as_bytes().ct_eq(shown.as_bytes()).into())
            .map(|(holder, _)| holder.clone()))
    }

    /// Whether `shown` is still a token of `role`. With an unusable file, none is.
    pub(crate) fn holds(&self, shown: &str, role: Role) -> bool {
        matches!(self.holder(shown), Ok(Some(holder)) if holder.role() == role)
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
