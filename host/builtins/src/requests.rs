//! What a source asks for with `require(…)` and `import(…)`.

use oxc_allocator::Allocator;
use oxc_ast::ast::{CallExpression, Expression, ImportExpression};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

/// Each specifier, or `None` for one that is computed. A source that does not parse has one of those.
pub(crate) fn requested(source: &str) -> Vec<Option<String>> {
    let allocator = Allocator::default();
    let options = ParseOptions {
        allow_return_outside_function: true,
        ..ParseOptions::default()
    };
    let parsed = Parser::new(&allocator, source, SourceType::unambiguous())
        .with_options(options)
        .parse();
    if parsed.panicked {
        return vec![None];
    }
    let mut requests = Requests(Vec::new());
    requests.visit_program(&parsed.program);
    requests.0
}

struct Requests(Vec<Option<String>>);

impl Requests {
    fn add(&mut self, specifier: Option<&Expression<'_>>) {
        self.0.push(match specifier {
            Some(Expression::StringLiteral(text)) => Some(text.value.to_string()),
            _ => None,
        });
    }
}

impl<'a> Visit<'a> for Requests {
    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        if call.callee.is_specific_id("require") {
            self.add(call.arguments.first().and_then(|it| it.as_expression()));
        }
        walk::walk_call_expression(self, call);
    }

    fn visit_import_expression(&mut self, import: &ImportExpression<'a>) {
        self.add(Some(&import.source));
        walk::walk_import_expression(self, import);
    }
}
