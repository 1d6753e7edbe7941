//! What a guest runs, and the input that the sandbox is given for it.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use nocturn_gate::Mark;
use nocturn_sandbox::{Declared, Interpreter, Invocation, KeptInstance, Module};
use nocturn_tool::ToolError;
use serde_json::{Map, Value, json};

use super::command::{Command, START};
use crate::{Channel, Input, Script};

/// A module, or source for an interpreter, that offers exports or tools.
#[derive(Debug)]
pub struct GuestCode {
    /// What to call it in a message.
    pub name: String,
    /// Its Extism config.
    pub config: BTreeMap<String, String>,
    /// The part of that which was set on top of a manifest's.
    pub overrides: BTreeMap<String, String>,
    /// The one instance that serves every call, or `None` for a fresh one each time.
    pub kept: Option<KeptInstance>,
    /// Whether it is JavaScript that runs in Node mode.
    pub node: bool,
    pub(super) module: Module,
    /// The source for an interpreter, as a JSON string.
    source: Option<String>,
    /// How many files its kept instance has opened.
    pub(super) files_opened: Arc<AtomicU64>,
    /// The private files that its kept instance may hold something of.
    pub(super) mark: Mark,
}

impl GuestCode {
    /// A module in either format, with no config. This hashes it.
    pub fn wasm(name: String, code: impl Into<Arc<[u8]>>) -> Self {
        Self::new(name, Module::new(code), None)
    }

    /// A plugin that is source for `interpreter`, with no config.
    pub fn source(name: String, interpreter: Interpreter, source: &str) -> Self {
        Self::new(name, interpreter.into(), Some(Value::from(source).to_string()))
    }

    fn new(name: String, module: Module, source: Option<String>) -> Self {
        Self {
            name,
            config: BTreeMap::new(),
            overrides: BTreeMap::new(),
            kept: None,
            node: false,
            module,
            source,
            files_opened: Arc::default(),
            mark: Mark::default(),
        }
    }

    /// The interpreter's input for this plugin, without the brace that closes it.
    pub(super) fn interpreter_input(&self) -> Option<String> {
        let source = self.source.as_ref()?;
        let extension = if self.module.interpreter()? == Interpreter::Python {
            "py"
        } else {
            "js"
        };
        Some(format!(
            r#"{{"name":"plugin.{extension}","source":{source},"node":{},"config":{}"#,
            self.node,
            json!(self.config)
        ))
    }
}

/// What a guest is launched to do.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Program<'a> {
    /// Run `script` to its end, and hand what it prints to `output`. A status other than 0 is an error.
    Script {
        script: &'a Script,
        stdin: Option<&'a dyn Input>,
        output: &'a (dyn Fn(Channel, &[u8]) -> io::Result<()> + Sync),
    },
    /// Run a WASI command to its end. A status other than 0 is an error.
    Command(Command<'a>),
    /// Call a plugin's `tool`, if `args` fit its `schema`.
    Tool {
        code: &'a GuestCode,
        tool: &'a str,
        schema: &'a Map<String, Value>,
        args: &'a str,
    },
    /// Have a plugin that is source give the names of its tools, as a JSON array.
    ToolNames { code: &'a GuestCode },
    /// Call a module's `export` on `input`.
    Export {
        code: &'a GuestCode,
        export: &'a str,
        input: &'a [u8],
    },
    /// Call a module's main function on `input`, and show its log as `owner`'s.
    Main {
        code: &'a GuestCode,
        owner: &'a str,
        input: &'a [u8],
    },
}

impl Program<'_> {
    /// What it runs, unless it is a script.
    pub(super) fn code(&self) -> Option<&GuestCode> {
        match self {
            Self::Script { .. } => None,
            Self::Command(Command { code, .. })
            | Self::Tool { code, .. }
            | Self::ToolNames { code }
            | Self::Export { code, .. }
            | Self::Main { code, .. } => Some(code),
        }
    }

    /// The instance that it runs in, if that is kept, and how many files that has opened.
    pub(super) fn kept(&self) -> Option<(&KeptInstance, &Arc<AtomicU64>)> {
        if let Self::Script { script, .. } = self {
            return script.settings.instance.as_ref().map(|it| (&it.kept, &it.files_opened));
        }
        self.code()
            .and_then(|code| Some((code.kept.as_ref()?, &code.files_opened)))
    }

    /// What to call it in a message, and the module that runs.
    pub(super) fn module(&self) -> (&str, Module) {
        match self {
            Self::Script { script, .. } => ("the script", script.language.interpreter().into()),
            Self::Command(Command { code, .. })
            | Self::Tool { code, .. }
            | Self::ToolNames { code }
            | Self::Export { code, .. }
            | Self::Main { code, .. } => (&code.name, code.module.clone()),
        }
    }

    /// Whether its local time is the user's, as it is for Python and in Node mode.
    pub(crate) fn has_users_zone(&self) -> bool {
        match self {
            Self::Script { script, .. } => script.has_users_zone(),
            _ => self.code().is_some_and(|code| {
                code.module
                    .interpreter()
                    .is_some_and(|it| code.node || it == Interpreter::Python)
            }),
        }
    }

    /// Without one, its stdin is empty.
    pub(super) fn stdin(&self) -> Option<&dyn Input> {
        match self {
            Self::Script { stdin, .. } => *stdin,
            Self::Command(command) => Some(command.stdin),
            _ => None,
        }
    }

    /// The call into the guest. `exports` are its module's, which only [`Self::Main`] needs.
    pub(super) fn invocation(&self, exports: &BTreeSet<String>) -> Result<Invocation, ToolError> {
        let (export, input) = match *self {
            Self::Script { script, .. } => ("run_script", serde_json::to_vec(script).map_err(ToolError::failed)?),
            Self::Command(_) => (START, Vec::new()),
            Self::Tool {
                code,
                tool,
                schema,
                args,
            } => return Ok(tool_invocation(code, tool, schema, args)),
            Self::ToolNames { code } => (
                "list_tools",
                (code.interpreter_input().unwrap_or_default() + "}").into_bytes(),
            ),
            Self::Export { export, input, .. } => (export, input.to_owned()),
            Self::Main { input, .. } => (main_function(exports), input.to_owned()),
        };
        Ok(Invocation {
            export: export.to_owned(),
            input,
            declared: None,
        })
    }
}

fn tool_invocation(code: &GuestCode, tool: &str, schema: &Map<String, Value>, args: &str) -> Invocation {
    let (export, before, after) = match code.interpreter_input() {
        Some(start) => ("call_tool", format!(r#"{start},"tool":"{tool}","args":"#), "}"),
        None => (tool, String::new(), ""),
    };
    // The worker runs nothing unless this range is one JSON value, so `args` cannot add keys of its own.
    let declared = Declared {
        schema: json!(schema).to_string(),
        args: before.len()..before.len() + args.len(),
    };
    Invocation {
        export: export.to_owned(),
        input: [&before, args, after].concat().into_bytes(),
        declared: Some(declared),
    }
}

/// `run`, or else a module's only function, or else `_start`.
fn main_function(exports: &BTreeSet<String>) -> &str {
    let functions: Vec<_> = exports.iter().filter(|name| !name.starts_with('_')).collect();
    match functions.as_slice() {
        [only] => only,
        _ if exports.contains(START) && !exports.contains("run") => START,
        _ => "run",
    }
}
