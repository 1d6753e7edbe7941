//! Completes a declared tool's arguments from its schema, and checks them against it.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use jsonschema::Validator;
use nocturn_support::text::clip;
use serde_json::Value;

use super::defaults;
use crate::{Failure, Invocation};

const MOST_VIOLATIONS: usize = 5;

/// The schemas that this worker has compiled, by their text.
#[derive(Default)]
pub(super) struct Schemas(HashMap<String, Schema>);

pub(super) struct Schema {
    validator: Validator,
    /// The schema itself, if it may have a default.
    with_defaults: Option<Value>,
}

impl Schemas {
    /// Adds the schema's defaults to the arguments in `invocation`, and fails unless they then fit it.
    pub(super) fn apply(&mut self, invocation: &mut Invocation) -> Result<(), Failure> {
        let Some(declared) = &mut invocation.declared else {
            return Ok(());
        };
        let schema = match self.0.entry(declared.schema.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(compile(&declared.schema)?),
        };
        let text = invocation.input.get(declared.args.clone()).unwrap_or_default();
        let args = parse(text)?;
        let completed = match schema.completed(&String::from_utf8_lossy(text))? {
            // Defaults that break a rule about the whole, such as `oneOf`, must not fail a call that is right.
            Some((completed, value)) if schema.validator.is_valid(&value) => completed,
            Some((_, value)) if !schema.validator.is_valid(&args) => return schema.check(&value),
            _ => return schema.check(&args),
        };
        let start = declared.args.start;
        let replaced = std::mem::replace(&mut declared.args, start..start + completed.len());
        invocation.input.splice(replaced, completed.into_bytes());
        Ok(())
    }
}

impl Schema {
    /// `args` with the defaults that it lacks, as text and parsed, unless there are none.
    fn completed(&self, args: &str) -> Result<Option<(String, Value)>, Failure> {
        let mut missing = Vec::from_iter(
            self.with_defaults
                .iter()
                .flat_map(|schema| defaults::missing(schema, args)),
        );
        if missing.is_empty() {
            return Ok(None);
        }
        let mut text = defaults::fill(args, &missing);
        let mut value = parse(text.as_bytes())?;
        // A default that does not fit its own schema, such as null for a string, is left out.
        let mut unfit = HashSet::new();
        for error in self.validator.iter_errors(&value) {
            let path = error.instance_path().to_string();
            let above = std::iter::successors(Some(path.as_str()), |path| Some(path.rsplit_once('/')?.0));
            unfit.extend(above.map(str::to_owned));
        }
        if !unfit.is_empty() {
            missing.retain(|missing| !unfit.contains(&missing.pointer));
            text = defaults::fill(args, &missing);
            value = parse(text.as_bytes())?;
        }
        Ok(Some((text, value)))
    }

    fn check(&self, args: &Value) -> Result<(), Failure> {
        let violations: Vec<_> = self
            .validator
            .iter_errors(args)
            .take(MOST_VIOLATIONS)
            .map(describe)
            .collect();
        if violations.is_empty() {
            Ok(())
        } else {
            Err(Failure::Arguments(violations.join("; ")))
        }
    }
}

fn parse(args: &[u8]) -> Result<Value, Failure> {
    serde_json::from_slice(args).map_err(|error| Failure::Arguments(format!("they are not valid JSON: {error}")))
}

pub(super) fn compile(text: &str) -> Result<Schema, Failure> {
    let unusable = |error: &dyn ToString| Failure::Module(format!("its schema is unusable: {}", error.to_string()));
    let schema = serde_json::from_str(text).map_err(|error| unusable(&error))?;
    let validator = jsonschema::options().offline().build(&schema);
    Ok(Schema {
        validator: validator.map_err(|error| unusable(&error))?,
        with_defaults: text.contains(r#""default""#).then_some(schema),
    })
}

fn describe(error: jsonschema::ValidationError<'_>) -> String {
    let violation = error
        .masked_with(clip(&error.instance().to_string(), 60).into_owned())
        .to_string();
    let violation = clip(&violation, 300);
    match error.instance_path().to_string().strip_prefix('/') {
        Some(path) => format!("`{}`: {violation}", clip(path, 100)),
        None => violation.into_owned(),
    }
}
