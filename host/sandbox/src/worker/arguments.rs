//! Checks a declared tool's arguments against its schema.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use jsonschema::Validator;
use nocturn_support::text::clip;

use crate::{Failure, Invocation};

const MOST_VIOLATIONS: usize = 5;

/// The schemas that this worker has compiled, by their text.
#[derive(Default)]
pub(super) struct Schemas(HashMap<String, Validator>);

impl Schemas {
    pub(super) fn check(&mut self, invocation: &Invocation) -> Result<(), Failure> {
        let Some(declared) = &invocation.declared else {
            return Ok(());
        };
        let validator = match self.0.entry(declared.schema.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(compile(&declared.schema)?),
        };
        let args = invocation.input.get(declared.args.clone()).unwrap_or_default();
        let args = serde_json::from_slice(args)
            .map_err(|error| Failure::Arguments(format!("they are not valid JSON: {error}")))?;
        let violations: Vec<_> = validator
            .iter_errors(&args)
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

pub(super) fn compile(schema: &str) -> Result<Validator, Failure> {
    let unusable = |error: &dyn ToString| Failure::Module(format!("its schema is unusable: {}", error.to_string()));
    let schema = serde_json::from_str(schema).map_err(|error| unusable(&error))?;
    jsonschema::options()
        .offline()
        .build(&schema)
        .map_err(|error| unusable(&error))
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
