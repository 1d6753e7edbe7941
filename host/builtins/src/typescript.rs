//! TypeScript to JavaScript. Nothing is checked but the syntax.

use std::path::Path;

use oxc_allocator::Allocator;
use oxc_ast::ast::Decorator;
use oxc_ast_visit::Visit;
use oxc_codegen::{Codegen, CodegenOptions};
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::SemanticBuilder;
use oxc_span::SourceType;
use oxc_transformer::{TransformOptions, Transformer};
use serde::Deserialize;
use serde_json::json;

use crate::{Answer, position, source_map};

#[derive(Deserialize)]
pub(crate) struct Args {
    /// Whether the source is known to be an ES module. Otherwise its syntax decides.
    #[serde(default)]
    module: bool,
    /// Whether an import stays even if none of its names is used, since a later run may use one.
    #[serde(default, rename = "keepsImports")]
    keeps_imports: bool,
}

/// `{code}` with the table of its source map, or `{error: {message, line, column}}`.
pub(crate) fn transform(args: &Args, source: &str) -> Result<Answer, String> {
    let allocator = Allocator::default();
    let kind = if args.module {
        SourceType::ts().with_module(true)
    } else {
        SourceType::ts().with_unambiguous(true)
    };
    let options = ParseOptions {
        allow_return_outside_function: true,
        ..ParseOptions::default()
    };
    let parsed = Parser::new(&allocator, source, kind).with_options(options).parse();
    let mut program = parsed.program;
    let mut diagnostics = parsed.diagnostics;
    let path = Path::new("source.ts");
    let mut decorator = FirstDecorator(None);
    decorator.visit_program(&program);
    if let Some(offset) = decorator.0 {
        return mistake(
            source,
            offset,
            "decorators cannot run as they are; compile the file with tsc first",
        );
    }
    if diagnostics.is_empty() {
        let scoping = SemanticBuilder::new()
            .with_enum_eval(true)
            .build(&program)
            .semantic
            .into_scoping();
        let mut options = TransformOptions::default();
        options.typescript.only_remove_type_imports = args.keeps_imports;
        let transformer = Transformer::new(&allocator, path, &options);
        diagnostics = transformer.build_with_scoping(scoping, &mut program).diagnostics;
    }
    if let Some(error) = diagnostics.errors().next() {
        let label = error
            .labels
            .iter()
            .find(|label| label.primary())
            .or(error.labels.first());
        return mistake(source, label.map_or(0, |label| label.offset() as usize), &error.message);
    }
    let options = CodegenOptions {
        source_map_path: Some(path.to_owned()),
        ..CodegenOptions::default()
    };
    let built = Codegen::new().with_options(options).build(&program);
    let table = built.map.map(|map| source_map::table(&map, &built.code));
    Ok(Answer::of(&json!({ "code": built.code }))?.with(table.unwrap_or_default()))
}

fn mistake(source: &str, offset: usize, message: &str) -> Result<Answer, String> {
    let (line, column) = position::of_offset(source, offset);
    Answer::of(&json!({ "error": { "message": message, "line": line, "column": column } }))
}

/// Its offset.
struct FirstDecorator(Option<usize>);

impl Visit<'_> for FirstDecorator {
    fn visit_decorator(&mut self, decorator: &Decorator<'_>) {
        self.0.get_or_insert(decorator.span.start as usize);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn answer(source: &str) -> Value {
        serde_json::from_str(
            &transform(
                &Args {
                    module: false,
                    keeps_imports: false,
                },
                source,
            )
            .unwrap()
            .json,
        )
        .unwrap()
    }

    #[test]
    fn types_go_and_what_runs_stays() {
        let answer = answer("enum E { A = 2 } class P { constructor(private x: number) {} } await f<E>(1 as E);");
        let code = answer["code"].as_str().unwrap();
        assert!(
            code.contains("this.x = x") && code.contains("await f(1)") && code.contains("\"A\""),
            "{code}"
        );
    }

    #[test]
    fn a_decorator_is_named_as_the_cause() {
        let error = &answer("class A {\n  @log m() {}\n}")["error"];
        assert!(error["line"] == 2 && error["message"].as_str().unwrap().contains("decorators"));
    }

    #[test]
    fn a_mistake_has_its_place() {
        let error = &answer("let a: number;\nlet b: = 1;")["error"];
        assert_eq!([&error["line"], &error["column"]], [2, 8]);
    }
}
