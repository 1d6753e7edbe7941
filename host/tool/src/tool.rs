//! The one interface behind base tools, plugins' tools and an application's own.

use async_trait::async_trait;
use nocturn_support::document::json_complaint;
use serde::Deserialize;
use serde_json::Value;

use crate::{Code, Effects, ToolError};

/// Something that can be called by name.
#[async_trait]
pub trait Tool<C>: Send + Sync {
    /// The name that callers use.
    fn name(&self) -> &str;

    /// What it does, for a person or a model.
    fn description(&self) -> &str;

    /// The JSON Schema of its arguments.
    fn parameters(&self) -> Value;

    /// The JSON Schema of its result, if that is known to be JSON.
    fn result(&self) -> Option<Value> {
        None
    }

    /// What a call can do.
    fn effects(&self) -> Effects {
        Effects::ANY
    }

    /// Whether a call is the run of a guest, whose own calls are what a recording holds.
    fn launches_guest(&self) -> bool {
        false
    }

    /// Runs it. `args` is JSON text that nobody has checked.
    ///
    /// It stays text up to here so that each tool parses it once, straight into its own type: a tree of generic values
    /// would let a guest turn each byte that it sends into dozens of the host's.
    async fn call(&self, args: &str, context: &C) -> Result<String, ToolError>;
}

/// Parses the arguments of the tool named `tool`.
pub fn parse_args<'a, T: Deserialize<'a>>(tool: &str, args: &'a str) -> Result<T, ToolError> {
    let invalid = |reason: &str| Code::InvalidArgs.because(format!("invalid arguments for {tool}: {reason}"));
    // serde would also fill a struct from an array, by position.
    if !args.trim_start().starts_with('{') {
        return Err(invalid("they must be a JSON object"));
    }
    serde_json::from_str(args).map_err(|error| {
        if error.is_data() {
            invalid(&json_complaint(&error))
        } else {
            invalid(&format!("they are not valid JSON: {error}"))
        }
    })
}
