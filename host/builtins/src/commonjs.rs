//! The names that an ES module can import from a CommonJS file, which must be known before the file runs.
//!
//! As in Node, they are found by the shapes in which people and compilers assign exports.

use std::collections::BTreeSet;

use oxc_allocator::Allocator;
use oxc_ast::ast::{AssignmentExpression, CallExpression, Expression, ObjectPropertyKind, VariableDeclarator};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;
use serde::Serialize;

/// The helpers with which TypeScript and esbuild write `export * from`.
const STAR_HELPERS: [&str; 3] = ["__export", "__exportStar", "__reExport"];

#[derive(Debug, Default, Serialize)]
pub(crate) struct Exports {
    names: BTreeSet<String>,
    /// The specifiers of the modules whose names it passes on.
    reexports: BTreeSet<String>,
    /// Each variable that holds what a specifier gave.
    #[serde(skip)]
    required: std::collections::HashMap<String, String>,
}

/// A source that does not parse has none.
pub(crate) fn exports(source: &str) -> Exports {
    let allocator = Allocator::default();
    let options = ParseOptions {
        allow_return_outside_function: true,
        preserve_parens: false,
        ..ParseOptions::default()
    };
    let parsed = Parser::new(&allocator, source, SourceType::cjs())
        .with_options(options)
        .parse();
    let mut exports = Exports::default();
    exports.visit_program(&parsed.program);
    exports
}

impl Exports {
    /// Notes `module.exports = value`.
    fn replace_with(&mut self, value: &Expression<'_>) {
        self.reexports.extend(required(value));
        let Expression::ObjectExpression(object) = value else {
            return;
        };
        for property in &object.properties {
            match property {
                ObjectPropertyKind::ObjectProperty(it) => self.names.extend(it.key.static_name().map(Into::into)),
                ObjectPropertyKind::SpreadProperty(it) => self.reexports.extend(required(&it.argument)),
            }
        }
    }

    /// The module in Babel's `Object.keys(_module).forEach(…)`.
    fn copied_by(&self, call: &CallExpression<'_>) -> Option<String> {
        let member = call
            .callee
            .as_member_expression()
            .filter(|it| it.static_property_name() == Some("forEach"))?;
        let Expression::CallExpression(keys) = member.object() else {
            return None;
        };
        let source = argument(keys, 0).filter(|_| keys.callee.is_specific_member_access("Object", "keys"))?;
        self.required
            .get(source.get_identifier_reference()?.name.as_str())
            .cloned()
    }
}

impl<'a> Visit<'a> for Exports {
    fn visit_assignment_expression(&mut self, it: &AssignmentExpression<'a>) {
        if let Some(target) = it.left.as_member_expression() {
            if target.is_specific_member_access("module", "exports") {
                self.replace_with(&it.right);
            } else if is_exports(target.object()) {
                self.names.extend(target.static_property_name().map(str::to_owned));
            }
        }
        walk::walk_assignment_expression(self, it);
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        if it.callee.is_specific_member_access("Object", "defineProperty") {
            if argument(it, 0).is_some_and(is_exports) {
                self.names.extend(argument(it, 1).and_then(string));
            }
        } else if callee_name(it).is_some_and(|name| STAR_HELPERS.contains(&name)) {
            self.reexports
                .extend((0..2).find_map(|index| required(argument(it, index)?)));
        } else {
            self.reexports.extend(self.copied_by(it));
        }
        walk::walk_call_expression(self, it);
    }

    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        if let (Some(name), Some(specifier)) = (it.id.get_identifier_name(), it.init.as_ref().and_then(required)) {
            self.required.insert(name.to_string(), specifier);
        }
        walk::walk_variable_declarator(self, it);
    }
}

fn is_exports(value: &Expression<'_>) -> bool {
    value.is_specific_id("exports") || value.is_specific_member_access("module", "exports")
}

fn argument<'a, 'b>(call: &'b CallExpression<'a>, index: usize) -> Option<&'b Expression<'a>> {
    call.arguments.get(index)?.as_expression()
}

/// The `f` of `f()` or of `object.f()`.
fn callee_name<'b>(call: &'b CallExpression<'_>) -> Option<&'b str> {
    match &call.callee {
        Expression::Identifier(it) => Some(it.name.as_str()),
        other => other.as_member_expression()?.static_property_name(),
    }
}

fn string(value: &Expression<'_>) -> Option<String> {
    let Expression::StringLiteral(text) = value else {
        return None;
    };
    Some(text.value.to_string())
}

/// The specifier in `require("…")`, which one helper may be wrapped around.
fn required(value: &Expression<'_>) -> Option<String> {
    let Expression::CallExpression(call) = value else {
        return None;
    };
    match callee_name(call)? {
        "require" => string(argument(call, 0)?),
        "_interopRequireWildcard" | "__importStar" => required(argument(call, 0)?),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::exports;

    #[test]
    fn the_usual_shapes_are_found() {
        let found = exports(
            "exports.a = exports['b c'] = 1; module.exports.d = 2; other.e = 3;
             Object.defineProperty(exports, 'f', { get() {} });
             0 && (module.exports = { g, h: 1, ...require('./spread') });
             tslib.__exportStar(require('./star'), exports);
             var _babel = require('./babel'), unused = require('./unused');
             Object.keys(_babel).forEach(function (key) {});
             if (x) module.exports = require('./whole');",
        );
        assert!(found.names.iter().eq(["a", "b c", "d", "f", "g", "h"]), "{found:?}");
        assert!(
            found.reexports.iter().eq(["./babel", "./spread", "./star", "./whole"]),
            "{found:?}"
        );
    }
}
