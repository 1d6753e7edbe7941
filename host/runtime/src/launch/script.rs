//! A program that is given as source, and what it is started with.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, OnceLock};

use async_trait::async_trait;
use nocturn_sandbox::{Interpreter, KeptInstance, MAX_MESSAGE};
use nocturn_support::units::Size;
use nocturn_tool::ToolError;
use nocturn_tools::Reply;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use crate::Response;

/// A program to run.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Script {
    /// Its name in stack traces.
    pub name: String,
    /// Its text.
    pub source: String,
    /// What that is written in.
    pub language: Language,
    /// Where it is to itself, under `/mnt` or `/code`. Without a place there, it has no neighbours to import.
    pub path: Option<String>,
    /// Whether its source came from a file, which a `package.json` may then call an ES module.
    pub is_file: bool,
    /// For Python that is run as a module of `/code`, the package that it is in, which may be empty.
    pub package: Option<String>,
    /// What it is started with.
    #[serde(flatten)]
    pub settings: ScriptSettings,
}

/// What whoever starts a program gives it.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ScriptSettings {
    /// Its arguments, which follow the program's own name in `process.argv`.
    pub argv: Vec<String>,
    /// All of its environment.
    pub env: BTreeMap<String, String>,
    /// Whether it runs in Node mode, as TypeScript does in any case.
    pub node: bool,
    /// Whether it prints its value if it has printed nothing else, as a model's script does.
    pub shows_value: bool,
    /// Whether source that is not JavaScript is tried as TypeScript.
    pub may_be_typescript: bool,
    /// Present if it runs where earlier scripts have left their globals, and leaves its own there.
    #[serde(rename = "isKept", serialize_with = "is_present")]
    pub instance: Option<ScriptInstance>,
}

/// One interpreter that runs script after script. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct ScriptInstance {
    pub(crate) kept: KeptInstance,
    pub(super) files_opened: Arc<AtomicU64>,
}

fn is_present<S: Serializer>(instance: &Option<ScriptInstance>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(instance.is_some())
}

/// What a script is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Language {
    #[default]
    JavaScript,
    TypeScript,
    Python,
}

impl Language {
    /// The one that a file's extension declares.
    pub fn of_file(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "js" | "mjs" | "cjs" => Some(Self::JavaScript),
            "ts" | "mts" | "cts" => Some(Self::TypeScript),
            "py" => Some(Self::Python),
            _ => None,
        }
    }

    pub(crate) fn interpreter(self) -> Interpreter {
        match self {
            Self::JavaScript | Self::TypeScript => Interpreter::QuickJs,
            Self::Python => Interpreter::Python,
        }
    }
}

impl Script {
    /// The longest source that is run.
    pub const MAX_SIZE: Size = MAX_MESSAGE;

    /// One that is in no file, and so imports as a file at the top of the root would.
    pub fn inline(name: &str, source: String, language: Language, settings: ScriptSettings) -> Self {
        Self {
            name: name.to_owned(),
            source,
            language,
            path: Some(format!("/mnt/{name}")),
            is_file: false,
            package: None,
            settings,
        }
    }

    pub(super) fn has_users_zone(&self) -> bool {
        self.settings.node || self.language != Language::JavaScript
    }
}

/// A program's stdin. The program waits for each call, under its deadline, so none may block the thread.
#[async_trait]
pub trait Input: Sync {
    /// Whether it is a terminal.
    fn is_terminal(&self) -> bool;

    /// Waits until [`Self::read`] would not have to.
    async fn readable(&self);

    /// Up to `most` bytes, as soon as there are any. None at all is its end.
    async fn read(&self, most: usize) -> io::Result<Vec<u8>>;
}

/// The response to a file request that reads stdin, which is how that comes to be in a recording.
pub(super) async fn read_stdin(stdin: Option<&dyn Input>, most: usize) -> Response {
    let Some(stdin) = stdin else { return Ok(Reply::done()) };
    let bytes = stdin.read(most).await;
    let bytes = bytes.map_err(|error| ToolError::failed(format!("cannot read stdin: {error}")))?;
    Ok(Reply { bytes, ..Reply::done() })
}

/// The name of the user's time zone.
pub(crate) fn users_zone() -> &'static str {
    static ZONE: OnceLock<String> = OnceLock::new();
    ZONE.get_or_init(|| {
        let chosen = std::env::var("TZ").ok().filter(|name| !name.contains("localtime"));
        chosen
            .or_else(|| iana_time_zone::get_timezone().ok())
            .unwrap_or_else(|| "UTC".to_owned())
    })
}
