//! The base tools, as members of a tool set.

use std::sync::Arc;

use async_trait::async_trait;
use nocturn_support::lock;
use nocturn_tool::{Code, Effects, Tool, ToolError, ToolSource};
use nocturn_tools::{BASE_TOOLS, Definition, World, base_tool};
use serde_json::Value;

use crate::Context;

/// Those that one workspace has. It can also say why it lacks the others.
pub(crate) struct BaseTools(pub Arc<World>);

impl ToolSource<Context> for BaseTools {
    fn find(&self, name: &str) -> Result<Option<Arc<dyn Tool<Context>>>, ToolError> {
        let Some(definition) = base_tool(name) else {
            return Ok(None);
        };
        match (definition.lacks)(&self.0) {
            Some(need) => Err(Code::UnknownTool.because(format!("there is no tool `{name}` here: it needs {need}"))),
            None => Ok(Some(Arc::new(Base(definition)))),
        }
    }

    fn list(&self) -> Vec<Arc<dyn Tool<Context>>> {
        let present = BASE_TOOLS
            .iter()
            .filter(|definition| (definition.lacks)(&self.0).is_none());
        present.map(|definition| Arc::new(Base(definition)) as _).collect()
    }
}

struct Base(&'static Definition);

#[async_trait]
impl Tool<Context> for Base {
    fn name(&self) -> &str {
        self.0.name
    }

    fn description(&self) -> &str {
        self.0.description
    }

    fn parameters(&self) -> Value {
        (self.0.parameters)()
    }

    fn result(&self) -> Option<Value> {
        (self.0.result)()
    }

    fn effects(&self) -> Effects {
        self.0.effects
    }

    async fn call(&self, args: &str, context: &Context) -> Result<String, ToolError> {
        let call = self.0.call(args, &context.authority);
        let outcome = context.within_limit(self.0.name, call).await;
        for warning in lock(&context.authority.warnings).iter() {
            context.session.warn_once(warning);
        }
        outcome
    }
}
