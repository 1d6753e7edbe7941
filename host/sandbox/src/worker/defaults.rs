//! Adds the defaults of a tool's schema to its arguments.
//!
//! They are put into the text, so what the caller wrote stays as it is, down to a number that a float could not hold.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;
use serde_json::value::RawValue;

/// A property that the arguments lack, and that has a default.
pub(super) struct Missing<'a> {
    /// Where it would be, as a JSON pointer.
    pub pointer: String,
    /// The offset of its object's closing brace.
    end: usize,
    key: &'a str,
    default: &'a Value,
}

/// What `args`, which is valid JSON, lacks at any depth, in the order of the text.
pub(super) fn missing<'a>(schema: &'a Value, args: &str) -> Vec<Missing<'a>> {
    let mut search = Search {
        root: schema,
        args,
        found: Vec::new(),
    };
    search.visit(vec![schema], args.trim(), "");
    search.found.sort_by_key(|missing| missing.end);
    search.found
}

/// `args` with each of `missing` added.
pub(super) fn fill(args: &str, missing: &[Missing<'_>]) -> String {
    let mut filled = String::new();
    let mut start = 0;
    for Missing { end, key, default, .. } in missing {
        filled += args.get(start..*end).unwrap_or_default();
        let comma = if filled.trim_end().ends_with('{') { "" } else { "," };
        filled += &format!("{comma}{}:{default}", Value::from(*key));
        start = *end;
    }
    filled + args.get(start..).unwrap_or_default()
}

struct Search<'a, 'b> {
    root: &'a Value,
    args: &'b str,
    found: Vec<Missing<'a>>,
}

impl<'a> Search<'a, '_> {
    /// Looks at `value`, which is a slice of the arguments that all of `schemas` apply to.
    fn visit(&mut self, schemas: Vec<&'a Value>, value: &str, pointer: &str) {
        let schemas = self.with_references(schemas);
        if value.starts_with('{') {
            self.visit_object(&schemas, value, pointer);
        } else if value.starts_with('[') {
            // Beside `prefixItems`, `items` is for only some of the elements.
            let uniform = schemas.iter().filter(|schema| schema.get("prefixItems").is_none());
            let items: Vec<_> = uniform.filter_map(|schema| schema.get("items")).collect();
            let elements: Vec<&RawValue> = serde_json::from_str(value).unwrap_or_default();
            for (index, element) in elements.iter().enumerate().filter(|_| !items.is_empty()) {
                self.visit(items.clone(), element.get(), &format!("{pointer}/{index}"));
            }
        }
    }

    fn visit_object(&mut self, schemas: &[&'a Value], object: &str, pointer: &str) {
        let Ok(given) = serde_json::from_str::<BTreeMap<String, &RawValue>>(object) else {
            return;
        };
        let declared = || {
            schemas
                .iter()
                .filter_map(|schema| schema.get("properties")?.as_object())
        };
        let mut seen = HashSet::new();
        for key in declared()
            .flat_map(|properties| properties.keys())
            .filter(|key| seen.insert(*key))
        {
            let own: Vec<_> = declared().filter_map(|properties| properties.get(key)).collect();
            let pointer = format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"));
            if let Some(value) = given.get(key) {
                self.visit(own, value.get(), &pointer);
            } else if let Some(default) = self
                .with_references(own)
                .iter()
                .find_map(|schema| schema.get("default"))
            {
                self.found.push(Missing {
                    pointer,
                    end: object.as_ptr().addr() - self.args.as_ptr().addr() + object.len() - 1,
                    key,
                    default,
                });
            }
        }
    }

    /// `schemas`, and those that always apply with them. A branch of `anyOf` or `oneOf` may not, so it gives no default.
    fn with_references(&self, mut schemas: Vec<&'a Value>) -> Vec<&'a Value> {
        let mut seen: HashSet<_> = schemas.iter().map(|schema| std::ptr::from_ref(*schema)).collect();
        let mut next = 0;
        while let Some(&schema) = schemas.get(next) {
            let referred = schema
                .get("$ref")
                .and_then(|to| self.root.pointer(to.as_str()?.strip_prefix('#')?));
            let parts = schema.get("allOf").and_then(Value::as_array).into_iter().flatten();
            let further = referred.into_iter().chain(parts);
            schemas.extend(further.filter(|schema| seen.insert(std::ptr::from_ref(*schema))));
            next += 1;
        }
        schemas
    }
}
