//! TypeScript, as an entry file and as an import.

use crate::support::{Scratch, assert_has};

#[test]
fn types_are_stripped_and_what_is_more_than_a_type_is_transformed() {
    let scratch = Scratch::new();
    scratch.write(
        "tool/main.ts",
        "import { Shape, Kind } from './shape.js'; import type { Missing } from './missing'; import old from './old.cts';
         namespace Sizes { export const big = 9 }
         class Square implements Shape { constructor(readonly side: number, private kind = Kind.Flat) {} }
         const wrong: string = await Promise.resolve<number>(Sizes.big) satisfies number;
         console.log(new Square(wrong), Kind[1], old, import.meta.filename);",
    );
    scratch.write(
        "tool/shape.ts",
        "export interface Shape { side: number }\r\nexport enum Kind { Flat = 1 }",
    );
    scratch.write(
        "tool/old.cts",
        "import path = require('path'); export = path.sep as string",
    );
    assert_eq!(
        scratch.run(&["run", "--code=tool", "tool/main.ts"]).ok(),
        "Square { side: 9, kind: 1 } Flat / /code/main.ts\n"
    );
    assert_eq!(scratch.js("print(1 as number)", &["--lang=typescript"]).ok(), "1\n");
    scratch.js("print(1 as number)", &[]).fails(1, "SyntaxError");
}

#[test]
fn a_stack_has_the_lines_that_were_written() {
    let scratch = Scratch::new();
    let types = "interface A {\n  a: 1;\n}\nenum E { X, Y }\n";
    scratch.write(
        "tool/main.ts",
        format!("import {{ fail }} from './lib';\n{types}\nfail(<A>{{}});"),
    );
    scratch.write(
        "tool/lib.ts",
        format!("{types}export function fail(é: A): void {{\n  const ü = 'ü'; null.x;\n}}"),
    );
    let outcome = scratch.run(&["run", "--code=tool", "tool/main.ts"]);
    assert_has(
        &outcome.fails(1, "at fail (/code/lib.ts:6:").stderr,
        "at tool/main.ts:7:",
    );
    assert_has(&outcome.stderr, "  const ü = 'ü'; null.x;\n");
    scratch
        .js("let a: number;\nlet b: = 1", &["--lang=ts"])
        .fails(1, "[eval]:2:8");
}

#[test]
fn source_that_is_nested_without_end_fails_and_harms_nothing() {
    let scratch = Scratch::new();
    scratch.put("deep.ts", "(".repeat(1 << 20));
    let code = "try { require('./deep.ts') } catch (error) { print(error.message.includes('deep.ts')) }";
    assert_eq!(scratch.js(code, &[]).ok(), "true\n");
}
