//! An application's function, as a tool.

use std::marker::PhantomData;

use async_trait::async_trait;
use nocturn_runtime::Context;
use nocturn_tool::{Code, Tool, ToolError, parse_args};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::Error;

pub(crate) struct Function<A, F> {
    pub name: String,
    pub description: String,
    pub function: F,
    pub arguments: PhantomData<fn(A)>,
}

#[async_trait]
impl<A, F, R, T> Tool<Context> for Function<A, F>
where
    A: DeserializeOwned,
    F: Fn(A) -> R + Send + Sync,
    R: Future<Output = Result<T, Error>> + Send,
    T: Serialize,
{
    fn name(&self) -> &str {
        &self.name
    }

    fn description(&self) -> &str {
        &self.description
    }

    /// Its argument type is the check, so the schema says only what all arguments have in common.
    fn parameters(&self) -> Value {
        json!({ "type": "object" })
    }

    async fn call(&self, args: &str, _: &Context) -> Result<String, ToolError> {
        let running = (self.function)(parse_args(&self.name, args)?);
        match serde_json::to_value(running.await.map_err(|error| error.0)?) {
            Ok(Value::String(text)) => Ok(text),
            Ok(value) => Ok(value.to_string()),
            Err(error) => Err(Code::Failed.because(format!("the result of {} is not JSON: {error}", self.name))),
        }
    }
}
