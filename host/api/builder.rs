//! What an application adds to a workspace before it opens it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use nocturn_gate::{Approver, Caller, Nobody};
use nocturn_runtime::HOST_ONLY;
use nocturn_support::units::{Size, Span};
use nocturn_tool::{Name, ToolError};
use nocturn_tools::Identity;
use nocturn_workspace::Options;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::approval::Asking;
use crate::tool::Function;
use crate::{Answer, Error, Logs, Question, Tool, Workspace};

/// A workspace that is not open yet. Whatever is wrong with it is reported by [`Builder::open`].
#[must_use = "nothing happens until it is opened"]
pub struct Builder {
    folder: PathBuf,
    options: Options,
    allow: Vec<String>,
    deny: Vec<String>,
    approver: Arc<dyn Approver>,
    logs: Logs,
}

impl Builder {
    pub(crate) fn new(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            options: Default::default(),
            allow: Default::default(),
            deny: Default::default(),
            approver: Arc::new(Nobody),
            logs: Logs(Box::new(|_, _| {})),
        }
    }

    /// Roots the file tools at `folder`, instead of the workspace's `mnt/`.
    pub fn mount(mut self, folder: impl AsRef<Path>) -> Self {
        self.options.mnt = Some(folder.as_ref().to_owned());
        self
    }

    /// Permits the actions that match `KIND:PATTERN`, such as `file:out/**`, without asking.
    pub fn allow(mut self, pattern: &str) -> Self {
        self.allow.push(pattern.to_owned());
        self
    }

    /// Refuses the actions that match `KIND:PATTERN`, whatever else permits them.
    pub fn deny(mut self, pattern: &str) -> Self {
        self.deny.push(pattern.to_owned());
        self
    }

    /// Sets the wall-clock limit for a call. Time spent in the approver does not count.
    pub fn timeout(mut self, limit: Duration) -> Self {
        self.options.timeout = Some(Span(limit));
        self
    }

    /// Sets a guest's memory limit, in bytes.
    pub fn memory(mut self, limit: u64) -> Self {
        self.options.memory = Some(Size(limit));
        self
    }

    /// Runs guests in a `nocturn` binary of this version, for a program that cannot call
    /// [`run_worker_if_asked`](crate::run_worker_if_asked).
    pub fn worker(mut self, nocturn: impl AsRef<Path>) -> Self {
        self.options.worker = Some(nocturn.as_ref().to_owned());
        self
    }

    /// Sends the gate's questions to `ask`. Without an approver, whatever no rule or grant permits is denied.
    pub fn approver<R>(mut self, ask: impl Fn(Question) -> R + Send + Sync + 'static) -> Self
    where
        R: Future<Output = Answer> + Send,
    {
        self.approver = Arc::new(Asking(ask));
        self
    }

    /// Sends each line that a plugin logs to `log`, after the plugin's name. The line is not escaped.
    ///
    /// Warnings about the workspace itself, such as a rule that cannot mean what it seems to, come under `nocturn`.
    pub fn on_log(mut self, log: impl Fn(&str, &str) + Send + Sync + 'static) -> Self {
        self.logs = Logs(Box::new(log));
        self
    }

    /// Adds the tool `whoami`. `recognise` gives the user's name, and a confidence from 0 to 1.
    pub fn recogniser<R>(mut self, recognise: impl Fn() -> R + Send + Sync + 'static) -> Self
    where
        R: Future<Output = Result<(String, f64), Error>> + Send + 'static,
    {
        self.options.recogniser = Some(Arc::new(move || {
            let recognising = recognise();
            Box::pin(async {
                recognising
                    .await
                    .map(|(name, confidence)| Identity { name, confidence })
                    .map_err(|error| error.0)
            })
        }));
        self
    }

    /// Adds a tool that scripts can call. A string is its result as it is, and any other value is sent as JSON.
    ///
    /// Its calls are logged but not gated, and its arguments are a guest's: it must be safe to call with any.
    pub fn tool<A, R, T>(self, name: &str, description: &str, function: impl Fn(A) -> R + Send + Sync + 'static) -> Self
    where
        A: DeserializeOwned + 'static,
        R: Future<Output = Result<T, Error>> + Send,
        T: Serialize,
    {
        self.tool_with(Tool::new(name, description), move |_, args| function(args))
    }

    /// The same for a tool that has a schema or is gated. `function` is also given the caller, such as `client:ada`.
    pub fn tool_with<A, R, T>(
        mut self,
        tool: Tool<A>,
        function: impl Fn(String, A) -> R + Send + Sync + 'static,
    ) -> Self
    where
        A: DeserializeOwned + 'static,
        R: Future<Output = Result<T, Error>> + Send,
        T: Serialize,
    {
        self.options.tools.push(Arc::new(Function(tool, function)));
        self
    }

    /// Opens the workspace, and reads its `nocturn.toml`.
    pub fn open(mut self) -> Result<Workspace, Error> {
        let refused = |message: String| Error(ToolError::usage(message));
        let parse = |patterns: &[String]| {
            patterns
                .iter()
                .map(|text| text.parse().map_err(refused))
                .collect::<Result<_, _>>()
        };
        self.options.rules.allow = parse(&self.allow)?;
        self.options.rules.deny = parse(&self.deny)?;
        let mut names = HashSet::new();
        for tool in &self.options.tools {
            let name = tool.name();
            if !tool.parameters().is_object() {
                return Err(refused(format!("the schema of `{name}` is not a JSON object")));
            }
            name.parse::<Name>().map_err(refused)?;
            if !names.insert(name) || HOST_ONLY.iter().any(|(own, _)| *own == name) {
                return Err(refused(format!("there is already a tool named `{name}`")));
            }
        }
        let inner = nocturn_workspace::Workspace::open(&self.folder, self.options).map_err(Error)?;
        inner
            .warnings()
            .iter()
            .for_each(|warning| self.logs.0("nocturn", warning));
        Ok(Workspace {
            inner,
            approver: self.approver,
            logs: Arc::new(self.logs),
            local_plugins: Arc::default(),
            marks: Arc::default(),
            caller: Caller::Direct,
            cage: None,
        })
    }
}

impl std::fmt::Debug for Builder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Builder")
            .field("folder", &self.folder)
            .finish_non_exhaustive()
    }
}
