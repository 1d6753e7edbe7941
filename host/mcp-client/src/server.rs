//! One configured server. It is started when something first needs it, and again when that one has died.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use nocturn_gate::{Call, CallTarget, McpTarget, Permit, RelativePath};
use nocturn_net::Network;
use nocturn_secrets::{Credential, Vault};
use nocturn_support::lock;
use nocturn_support::text::{clip, escape_block};
use nocturn_support::units::Span;
use nocturn_tool::{Code, ToolError};
use rmcp::model::JsonObject;
use serde_json::Value;

use crate::connection::Connection;
use crate::credentials::Values;
use crate::oauth::Login;
use crate::progress::Watcher;
use crate::settings::Location;
use crate::{Catalogue, LoginOptions, McpResult, McpSettings, PendingLogin, Progress, reply};

/// How long a listing goes by what a server last said, or by its failure.
const FRESH_FOR: Duration = Duration::from_secs(60);

const LONGEST_ERROR: usize = 4000;

/// Gives a call's arguments their types, once the tool's schema is known.
pub type Completion = dyn Fn(&Value) -> Result<String, ToolError> + Send + Sync;

/// One call of a server's tool.
pub struct McpCall<'a> {
    /// Its short name.
    pub tool: &'a str,
    /// Its arguments, which nobody has checked.
    pub args: &'a str,
    /// Present if those cannot be finished without its schema.
    pub completion: Option<&'a Completion>,
    /// Whoever wants to hear how it is getting on.
    pub on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

type Listed = Result<Arc<Catalogue>, ToolError>;

/// One `[mcp.<name>]`. Dropping it ends the server, and waits for that.
pub struct McpServer {
    name: String,
    settings: McpSettings,
    network: Arc<Network>,
    vault: Arc<Vault>,
    /// Present if it is at a URL, and its settings send no `Authorization` of their own.
    login: Option<Arc<Login>>,
    running: tokio::sync::Mutex<Option<Arc<Connection>>>,
    listed: Mutex<Option<(Instant, Listed)>>,
    threads: Mutex<Vec<JoinHandle<()>>>,
}

impl McpServer {
    /// A server that has not been started. Paths in its settings start from `folder`.
    pub(crate) fn new(
        name: String,
        mut settings: McpSettings,
        folder: &Path,
        network: Arc<Network>,
        vault: Arc<Vault>,
    ) -> Self {
        if let Location::Program(program) = &mut settings.location {
            program.folder = folder.join(&program.folder);
        }
        Self {
            login: Login::of(&name, &settings, folder, &network, &vault).map(Arc::new),
            name,
            settings,
            network,
            vault,
            running: None.into(),
            listed: None.into(),
            threads: Mutex::default(),
        }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its command line, or its URL without the query, which may hold a key.
    pub fn address(&self) -> String {
        self.settings.address()
    }

    /// Starts to log in to it with OAuth.
    pub async fn begin_login(&self, options: LoginOptions) -> Result<PendingLogin, ToolError> {
        let why = "takes no login, because it is a command or is given an Authorization header";
        let login = self
            .login
            .as_ref()
            .ok_or_else(|| self.describe_error(ToolError::usage(why)))?;
        // Its refusal says where to log in and with which scopes. Without one, the well-known places are tried.
        drop(tokio::time::timeout(FRESH_FOR, self.reach(None)).await);
        PendingLogin::begin(login.clone(), options)
            .await
            .map_err(|error| self.describe_error(error))
    }

    /// The secrets that it is given.
    pub fn credentials(&self) -> impl Iterator<Item = Credential> {
        self.settings.credentials(&self.name).map(|(_, credential)| credential)
    }

    /// The full names of the tools that it is known to have.
    pub fn tool_names(&self) -> Vec<String> {
        let Some(Ok(catalogue)) = self.listed() else {
            return Vec::new();
        };
        catalogue
            .tools
            .keys()
            .map(|tool| format!("{}_{tool}", self.name))
            .collect()
    }

    /// What it offered when it was last asked, or why that failed.
    pub fn listed(&self) -> Option<Listed> {
        lock(&self.listed).as_ref().map(|(_, listed)| listed.clone())
    }

    /// Brings [`Self::listed`] up to date, which starts the server. No guest may cause this.
    pub async fn list(&self, timeout: Span) {
        if lock(&self.listed)
            .as_ref()
            .is_some_and(|(when, _)| when.elapsed() < FRESH_FOR)
        {
            return;
        }
        let reached = tokio::time::timeout(timeout.0, self.reach(None))
            .await
            .unwrap_or_else(|_| {
                Err(ToolError::limit(format!(
                    "did not list its tools within {timeout}; raise that with --timeout"
                )))
            });
        if let Err(error) = reached {
            *lock(&self.listed) = Some((Instant::now(), Err(self.describe_error(error))));
        }
    }

    /// Calls a tool by its short name. That name is all the gate needs, so a call that it denies starts nothing.
    pub async fn call(&self, request: McpCall<'_>, call: &Call) -> Result<McpResult, ToolError> {
        let McpCall {
            tool,
            args,
            completion,
            on_progress,
        } = request;
        let full_name = format!("{}_{tool}", self.name);
        let secrets = self.vault.open()?;
        secrets.ensure_absent("the tool's name", tool.as_bytes())?;
        let arguments = reply::arguments(&full_name, args, &secrets)?;
        // Where it takes no start to find out, nobody is asked about a tool that does not exist.
        if self
            .running
            .try_lock()
            .is_ok_and(|connection| connection.as_ref().is_some_and(|connection| connection.is_open()))
            && !self.has(tool)
        {
            let (_, catalogue) = self
                .reach(Some(tool))
                .await
                .map_err(|error| self.describe_error(error))?;
            catalogue
                .get(&self.name, tool)
                .map_err(|error| self.describe_error(error))?;
        }
        let target = self
            .target(tool, nocturn_gate::argument_lines(&arguments))
            .ok_or_else(|| Code::UnknownTool.because("that is not a tool's name"))?;
        let permit = call.check(target).await?;
        let complete = |schema: &Value| match completion {
            Some(complete) => reply::arguments(&full_name, &complete(schema)?, &secrets),
            None => Ok(arguments),
        };
        let watcher = on_progress.map(|show| {
            let secrets = secrets.clone();
            Arc::new(move |progress: Progress| show(progress.cleaned(&secrets))) as Watcher
        });
        self.send(&permit, complete, watcher, call).await
    }

    async fn send(
        &self,
        permit: &Permit<McpTarget>,
        arguments: impl FnOnce(&Value) -> Result<JsonObject, ToolError>,
        watcher: Option<Watcher>,
        call: &Call,
    ) -> Result<McpResult, ToolError> {
        let McpTarget(target) = &**permit;
        let name = target.path.parts().last().unwrap_or_default();
        let describe_error = |error| self.describe_error(error);
        let (connection, catalogue) = self.reach(Some(name)).await.map_err(describe_error)?;
        let tool = catalogue.get(&self.name, name).map_err(describe_error)?;
        // A deny rule may be written with the server's own spelling.
        self.target(&tool.original, Vec::new())
            .map_or(Ok(()), |original| call.check_not_denied(&original))?;
        let result = reply::exchange(&connection, &tool.original, arguments(&tool.parameters)?, watcher)
            .await
            .map_err(describe_error)?;
        Ok(McpResult::new(result, self.vault.open()?))
    }

    fn target(&self, tool: &str, arguments: Vec<String>) -> Option<McpTarget> {
        RelativePath::exact(&format!("{}/{tool}", self.name)).map(|path| McpTarget(CallTarget { path, arguments }))
    }

    fn has(&self, tool: &str) -> bool {
        matches!(self.listed(), Some(Ok(catalogue)) if catalogue.tools.contains_key(tool))
    }

    /// A working connection, and its tools. They are read again unless `wanted` is known to be one.
    async fn reach(&self, wanted: Option<&str>) -> Result<(Arc<Connection>, Arc<Catalogue>), ToolError> {
        let mut running = self.running.lock().await;
        let secrets = self.vault.open()?;
        let values = Values::of(&self.name, &self.settings, &secrets);
        if let Some(connection) = &*running {
            let is_busy = Arc::strong_count(connection) > 1;
            // A secret that has been changed or removed stops being used at once.
            if values.as_ref() != Ok(&connection.values)
                || !connection.is_open()
                || !(is_busy || connection.is_responsive().await)
            {
                connection.stop().await;
                *running = None;
            }
        }
        let connection = match (&*running, self.listed()) {
            (Some(connection), Some(Ok(known))) if wanted.is_some_and(|tool| known.tools.contains_key(tool)) => {
                return Ok((connection.clone(), known));
            }
            (Some(connection), _) => connection.clone(),
            (None, _) => {
                let keep = |thread| {
                    let mut threads = lock(&self.threads);
                    threads.retain(|thread| !thread.is_finished());
                    threads.push(thread);
                };
                Arc::new(
                    Connection::open(
                        &self.settings.location,
                        values?,
                        &self.network,
                        self.login.clone(),
                        secrets.clone(),
                        keep,
                    )
                    .await?,
                )
            }
        };
        let catalogue = Arc::new(Catalogue::fetch(&self.name, &connection, &secrets).await?);
        *lock(&self.listed) = Some((Instant::now(), Ok(catalogue.clone())));
        Ok((running.insert(connection).clone(), catalogue))
    }

    /// Makes a sentence of an error from this module. It is redacted first, since half of a secret would not be found.
    fn describe_error(&self, mut error: ToolError) -> ToolError {
        self.vault.censor(&mut error.message);
        error.message = format!(
            "the MCP server {} {}",
            self.name,
            escape_block(&clip(&error.message, LONGEST_ERROR))
        );
        error
    }
}

impl Drop for McpServer {
    fn drop(&mut self) {
        *self.running.get_mut() = None;
        lock(&self.threads).drain(..).for_each(|thread| drop(thread.join()));
    }
}
