//! An application's function, as a tool.

use std::fmt;

use async_trait::async_trait;
use nocturn_gate::{AppTarget, CallTarget, RelativePath, argument_lines};
use nocturn_runtime::Context;
use nocturn_support::text::{clip, escape_line};
use nocturn_tool::{Code, ToolError, parse_args};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::Error;

type TargetOf<A> = Box<dyn Fn(&A) -> String + Send + Sync>;

/// One of your own tools, whose arguments are an `A`, for [`Builder::tool_with`](crate::Builder::tool_with).
#[must_use = "it does nothing until it is given to a builder"]
pub struct Tool<A> {
    name: String,
    description: String,
    /// Its argument type is the check, so without a schema this says only what all arguments have in common.
    parameters: Value,
    target_of: Option<TargetOf<A>>,
}

impl<A> Tool<A> {
    /// A tool that takes any JSON object that is an `A`, and whose calls are not gated.
    pub fn new(name: &str, description: &str) -> Self {
        Self {
            name: name.to_owned(),
            description: description.to_owned(),
            parameters: json!({ "type": "object" }),
            target_of: None,
        }
    }

    /// Gives the JSON Schema of its arguments, for [`Workspace::tools`](crate::Workspace::tools) to pass on.
    pub fn schema(self, json: &str) -> Self {
        Self {
            // What is no object is refused when the workspace is opened.
            parameters: serde_json::from_str(json).unwrap_or_default(),
            ..self
        }
    }

    /// Puts each call to the gate as `app:NAME/TARGET`, where `target_of` gives the target, such as a recipient.
    ///
    /// As for a request to a host, its arguments may hold no stored secret, and a run that has read a private file needs
    /// a `send` ruling too.
    pub fn gated(self, target_of: impl Fn(&A) -> String + Send + Sync + 'static) -> Self {
        Self {
            target_of: Some(Box::new(target_of)),
            ..self
        }
    }

    /// The action of a call with `args`, if it is gated.
    fn target(&self, parsed: &A, args: &str, context: &Context) -> Result<Option<AppTarget>, ToolError> {
        let Some(target_of) = &self.target_of else {
            return Ok(None);
        };
        let arguments: Map<String, Value> = parse_args(&self.name, args)?;
        let secrets = context.authority.world.secrets.open()?;
        // Written anew, they have none of the escapes under which a secret could hide.
        secrets.ensure_absent(
            &format!("the arguments of {}", self.name),
            json!(arguments).to_string().as_bytes(),
        )?;
        let target = target_of(parsed);
        let path = RelativePath::exact(format!("{}/{target}", self.name).trim_end_matches('/')).ok_or_else(|| {
            let target = escape_line(&clip(&target, 200)).into_owned();
            Code::InvalidArgs.because(format!("`{target}` cannot be a target of {}", self.name))
        })?;
        Ok(Some(AppTarget(CallTarget {
            path,
            arguments: argument_lines(&arguments),
        })))
    }
}

impl<A> fmt::Debug for Tool<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tool").field(&self.name).finish()
    }
}

/// A tool that a workspace has.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ToolInfo {
    /// What it is called by.
    pub name: String,
    /// What it does. A plugin's or a server's author wrote theirs.
    pub description: String,
    /// The JSON Schema of its arguments.
    pub schema: String,
}

pub(crate) struct Function<A, F>(pub Tool<A>, pub F);

#[async_trait]
impl<A, F, R, T> nocturn_tool::Tool<Context> for Function<A, F>
where
    A: DeserializeOwned,
    F: Fn(String, A) -> R + Send + Sync,
    R: Future<Output = Result<T, Error>> + Send,
    T: Serialize,
{
    fn name(&self) -> &str {
        &self.0.name
    }

    fn description(&self) -> &str {
        &self.0.description
    }

    fn parameters(&self) -> Value {
        self.0.parameters.clone()
    }

    async fn call(&self, args: &str, context: &Context) -> Result<String, ToolError> {
        let Self(tool, function) = self;
        let call = &context.authority.call;
        // An `A` need not be `Send`, so none is held while a human is asked.
        let target = tool.target(&parse_args(&tool.name, args)?, args, context)?;
        if let Some(target) = target {
            call.check(target).await?;
        }
        let running = function(call.caller().to_string(), parse_args(&tool.name, args)?);
        match serde_json::to_value(running.await.map_err(|error| error.0)?) {
            Ok(Value::String(text)) => Ok(text),
            Ok(value) => Ok(value.to_string()),
            Err(error) => Err(Code::Failed.because(format!("the result of {} is not JSON: {error}", tool.name))),
        }
    }
}
