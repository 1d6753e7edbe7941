//! What it takes to be a base tool, and the table row that each one becomes.

use std::pin::Pin;

use nocturn_gate::{Call, Kind, NetTarget};
use nocturn_tool::{Effects, ToolError, parse_args};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Context, World};

/// A tool's arguments, and what to do with them. The doc comments on the fields become the schema's descriptions.
pub(crate) trait BaseTool: DeserializeOwned + JsonSchema + Send + 'static {
    const NAME: &str;
    /// One line, for a person or a model.
    const DESCRIPTION: &str;
    /// The kind of action that it puts to the gate.
    const GATE: Option<Kind> = None;
    /// What a call can do.
    const EFFECTS: Effects = Effects::ANY;

    type Output: Output;

    /// What it needs that a workspace lacks, which then does not have it at all.
    fn lacks(_: &World) -> Option<&'static str> {
        None
    }

    /// Where on the network it would go first.
    fn first_hop(&self) -> Result<Option<NetTarget>, ToolError> {
        Ok(None)
    }

    /// Tells the log what it is about, in case the leak scanner stops it.
    fn note(&self, _: &Call) {}

    fn run(self, context: &Context) -> impl Future<Output = Result<Self::Output, ToolError>> + Send;
}

/// A tool's result: a `String` is sent as it is, and a [`Json`] as JSON.
pub(crate) trait Output {
    fn schema() -> Option<Value>;
    fn into_text(self) -> Result<String, ToolError>;
}

impl Output for String {
    fn schema() -> Option<Value> {
        None
    }

    fn into_text(self) -> Result<String, ToolError> {
        Ok(self)
    }
}

pub(crate) struct Json<T>(pub T);

impl<T: Serialize + JsonSchema> Output for Json<T> {
    fn schema() -> Option<Value> {
        Some(
            SchemaSettings::default()
                .for_serialize()
                .into_generator()
                .into_root_schema_for::<T>()
                .to_value(),
        )
    }

    fn into_text(self) -> Result<String, ToolError> {
        serde_json::to_string(&self.0).map_err(ToolError::failed)
    }
}

/// The schema of a tool's arguments, in one piece and without the names that Rust gave things.
pub fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::default().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    schema.remove("description");
    schema.to_value()
}

type Running<'a> = Pin<Box<dyn Future<Output = Result<String, ToolError>> + Send + 'a>>;

/// One base tool.
#[derive(Debug)]
pub struct Definition {
    /// Its name.
    pub name: &'static str,
    /// What it does.
    pub description: &'static str,
    /// The kind of action that it puts to the gate.
    pub gate: Option<Kind>,
    /// What a call can do.
    pub effects: Effects,
    /// The schema of its arguments.
    pub parameters: fn() -> Value,
    /// The schema of its result, or `None` if that is plain text.
    pub result: fn() -> Option<Value>,
    /// What it needs that a workspace lacks, which then does not have it at all.
    pub lacks: fn(&World) -> Option<&'static str>,
    /// Parses arguments as a call would, with no effect, and tells where on the network they lead.
    pub first_hop: fn(&str) -> Result<Option<NetTarget>, ToolError>,
    run: for<'a> fn(&'a str, &'a Context) -> Running<'a>,
}

impl Definition {
    pub(crate) const fn of<T: BaseTool>() -> Self {
        Self {
            name: T::NAME,
            description: T::DESCRIPTION,
            gate: T::GATE,
            effects: T::EFFECTS,
            parameters: schema_of::<T>,
            result: T::Output::schema,
            lacks: T::lacks,
            first_hop: |args| parse_args::<T>(T::NAME, args)?.first_hop(),
            run: |args, context| Box::pin(run::<T>(args, context)),
        }
    }

    /// Parses `args` and runs the tool.
    pub async fn call(&self, args: &str, context: &Context) -> Result<String, ToolError> {
        (self.run)(args, context).await
    }
}

async fn run<T: BaseTool>(args: &str, context: &Context) -> Result<String, ToolError> {
    let tool = parse_args::<T>(T::NAME, args).inspect(|tool| tool.note(&context.call));
    // Every gated kind but files sends its arguments somewhere. They are scanned first, so that no secret reaches a prompt.
    if T::GATE.is_some_and(|kind| !kind.is_under_root()) {
        context
            .world
            .secrets
            .open()?
            .ensure_absent(&format!("the arguments of {}", T::NAME), args.as_bytes())?;
    }
    tool?.run(context).await?.into_text()
}
