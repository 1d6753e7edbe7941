//! Adding MCP servers to `nocturn.toml` and taking them out, with all else in it left as its owner wrote it.

use std::fs::File;
use std::path::PathBuf;

use nocturn_gate::Grant;
use nocturn_mcp_client::{NewServer, usable_name};
use nocturn_support::document::Document;
use nocturn_support::{layout, store};
use nocturn_tool::ToolError;
use toml_edit::{DocumentMut, Item, Table};

use crate::Workspace;
use crate::config::Config;

/// Changes that have not been made yet. No other process can start any while it exists.
pub struct ServerEdits<'a> {
    workspace: &'a Workspace,
    path: PathBuf,
    file: DocumentMut,
    has_crlf: bool,
    added: Vec<(String, NewServer)>,
    removed: Vec<String>,
    _lock: File,
}

impl<'a> ServerEdits<'a> {
    /// Starts from the file as it is now.
    pub fn begin(workspace: &'a Workspace) -> Result<Self, ToolError> {
        let named = workspace.folder().join(layout::CONFIG);
        let lock = store::lock_beside(&named)?;
        // It may be a link into a store of dotfiles.
        let path = named.canonicalize().unwrap_or(named);
        let document = path
            .exists()
            .then(|| Document::read(&path))
            .transpose()
            .map_err(ToolError::usage)?;
        let text = document.as_ref().map_or("", Document::text);
        Ok(Self {
            workspace,
            file: text.parse().map_err(ToolError::usage)?,
            has_crlf: store::read_if_present(&path)?.is_some_and(|bytes| bytes.contains(&b'\r')),
            path,
            added: Vec::new(),
            removed: Vec::new(),
            _lock: lock,
        })
    }

    /// The names of the servers that it has.
    pub fn names(&self) -> Vec<String> {
        let servers = self.file.get("mcp").and_then(Item::as_table_like);
        Vec::from_iter(
            servers
                .into_iter()
                .flat_map(|all| all.iter())
                .map(|(name, _)| name.to_owned()),
        )
    }

    /// The name that a server would get in the place of `wanted`. It fails if that server seems to be there already.
    pub fn name_for(&self, wanted: &str) -> Result<String, String> {
        let (names, first_choice) = (self.names(), usable_name(wanted, &[]));
        if names.contains(&first_choice) {
            return Err(format!("there is already a server named {first_choice}"));
        }
        Ok(usable_name(wanted, &names))
    }

    /// Adds a server under a name from [`Self::name_for`].
    pub fn add(&mut self, name: String, server: NewServer) {
        let is_first = self.file.is_empty();
        let servers = self.file.entry("mcp").or_insert_with(|| {
            let mut table = Table::new();
            table.set_implicit(true);
            table.into()
        });
        let mut table = server.table.clone();
        let is_inline = servers.is_inline_table();
        // Comments at the end of the file would otherwise come after the new table, and seem to belong to it.
        let ending = self.file.trailing().as_str().unwrap_or_default().to_owned();
        if !is_inline {
            let gap = if is_first && ending.is_empty() { "" } else { "\n" };
            table.decor_mut().set_prefix(format!("{ending}{gap}"));
            table.set_position(Some(isize::MAX));
            self.file.set_trailing("");
        }
        if let Some(servers) = self.file.get_mut("mcp").and_then(Item::as_table_like_mut) {
            servers.insert(&name, table.into());
        }
        self.added.push((name, server));
    }

    /// Takes a server out. The comments above it stay, at the end of the file.
    pub fn remove(&mut self, name: &str) {
        let servers = self.file.get_mut("mcp").and_then(Item::as_table_like_mut);
        if let Some(Item::Table(table)) = servers.and_then(|all| all.remove(name)) {
            let above = table.decor().prefix().and_then(|it| it.as_str()).unwrap_or_default();
            let ending = self.file.trailing().as_str().unwrap_or_default();
            if above.contains('#') {
                self.file.set_trailing(format!("{}\n{ending}", above.trim_end()));
            }
        }
        self.removed.push(name.to_owned());
    }

    /// Makes the changes, and returns the grants that went with them.
    ///
    /// What an earlier server of the same name was granted or given goes first, so no crash leaves it to a new one.
    pub fn commit(self) -> Result<Vec<Grant>, ToolError> {
        let text = self.file.to_string().replace("\r\n", "\n");
        let text = if self.has_crlf {
            text.replace('\n', "\r\n")
        } else {
            text
        };
        Document::new(&self.path, &text)
            .parse::<Config>()
            .map_err(ToolError::usage)?;
        let names = Vec::from_iter(self.added.iter().map(|(name, _)| name).chain(&self.removed));
        let is_theirs = |grant: &Grant| {
            let pattern = grant.pattern.to_string();
            names.iter().any(|name| {
                ["mcp:", "send:mcp:"]
                    .iter()
                    .any(|kind| pattern.starts_with(&format!("{kind}{name}/")))
            })
        };
        let dropped = self.workspace.gate().grants().revoke(is_theirs)?;
        let vault = self.workspace.vault();
        for name in &self.removed {
            vault
                .stage_edits(&vault.edits_to_remove(&format!("mcp:{name}/"))?)?
                .map(store::Staged::publish)
                .transpose()?;
        }
        for (name, server) in self.added {
            let prefix = format!("mcp:{name}/");
            let given = server
                .credentials
                .into_iter()
                .filter_map(|(own, value)| Some((format!("{prefix}{own}"), value?)));
            let given = Vec::from_iter(given);
            if !given.is_empty() {
                vault.replace_all(&prefix, given, &server.recipient)?;
            }
        }
        let unwritable = |error| ToolError::failed(format!("cannot write {}: {error}", self.path.display()));
        store::replace(&self.path, text.as_bytes()).map_err(unwritable)?;
        Ok(dropped)
    }
}
