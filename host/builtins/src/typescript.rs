//! TypeScript to JavaScript. Nothing is checked but the syntax.

use std::path::Path;

use oxc_allocator::Allocator;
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
    if diagnostics.is_empty() {
        let scoping = SemanticBuilder::new()
            .with_enum_eval(true)
            .build(&program)
            .semantic
            .into_scoping();
        let transformer = Transformer::new(&allocator, path, &TransformOptions::default());
        diagnostics = transformer.build_with_scoping(scoping, &mut program).diagnostics;
    }
    if let Some(error) = diagnostics.errors().next() {
        let label = error
            .labels
            .iter()
            .find(|label| label.primary())
            .or(error.labels.first());
        let (line, column) = position::of_offset(source, label.map_or(0, |label| label.offset() as usize));
        return Answer::of(&json!({ "error": { "message": error.message, "line": line, "column": column } }));
    }
    let options = CodegenOptions {
        source_map_path: Some(path.to_owned()),
        ..CodegenOptions::default()
    };
    let built = Codegen::new().with_options(options).build(&program);
    let table = built.map.map(|map| source_map::table(&map, &built.code));
    Ok(Answer::of(&json!({ "code": built.code }))?.with(table.unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn answer(source: &str) -> Value {
        serde_json::from_str(&transform(&Args { module: false }, source).unwrap().json).unwrap()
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
    fn a_mistake_has_its_place() {
        let error = &answer("let a: number;\nlet b: = 1;")["error"];
        assert_eq!([&error["line"], &error["column"]], [2, 8]);
    }
}
