//! Compiles the copy of the prelude to bytecode, which has neither text nor line numbers.
//!
//! Each file that the entry imports is replaced with its bytecode, for the snapshot. The rest make up the library.

use std::collections::BTreeSet;
use std::fs;

use rquickjs::object::Filter;
use rquickjs::{Ctx, Module, WriteOptions};

use super::files::{ALL, Files, IN_SNAPSHOT};
use super::{ENTRY, Result, in_file};
use crate::imports::LIBRARY;
use crate::{engine, native};

/// The module that keeps the language's constructors and namespaces as they were before any program ran.
const INTRINSICS: &str = "intrinsics.js";

pub fn run() -> Result<()> {
    let context = engine::create()?;
    let names = context.with(|ctx| intrinsics(&ctx))?.join(", ");
    fs::write(
        Files::locate(INTRINSICS),
        format!("export const {{ {names} }} = globalThis;"),
    )?;
    let sources = Files::read(ALL, declare)?;
    sources.serve(context.runtime());
    context.with(|ctx| {
        native::declare(&ctx)?;
        in_file(&ctx, ENTRY, sources.declare(&ctx, ENTRY))?;
        let in_snapshot: BTreeSet<String> = sources.declared();
        let mut index = Vec::new();
        let mut library = Vec::new();
        for path in sources.paths() {
            let stripped = WriteOptions {
                strip_source: true,
                strip_debug: true,
                ..WriteOptions::default()
            };
            let bytecode = in_file(
                &ctx,
                path,
                sources.declare(&ctx, path).and_then(|module| module.write(stripped)),
            )?;
            if in_snapshot.contains(path) {
                fs::write(Files::locate(path), bytecode)?;
            } else {
                index.push(format!("{}:{path}", bytecode.len()));
                library.extend(bytecode);
            }
        }
        fs::write(Files::locate(IN_SNAPSHOT), Vec::from_iter(in_snapshot).join("\n"))?;
        Ok(fs::write(
            Files::locate("library.bin"),
            [index.join(" ").as_bytes(), b"\n", &library].concat(),
        )?)
    })
}

fn intrinsics(ctx: &Ctx<'_>) -> rquickjs::Result<Vec<String>> {
    let names = ctx.globals().own_keys::<String>(Filter::new().string());
    names
        .filter(|name| name.as_ref().is_ok_and(|name| name.starts_with(char::is_uppercase)))
        .collect()
}

/// Declares a module that has its own bindings for the language's constructors and namespaces.
///
/// A script's top-level declarations are global. Without this, its `class Map` would break `console.log`.
pub fn declare<'js>(ctx: &Ctx<'js>, path: &str, source: &[u8]) -> rquickjs::Result<Module<'js>> {
    let mut source = str::from_utf8(source)?.to_owned();
    if path != INTRINSICS {
        let mut names = intrinsics(ctx)?;
        names.retain(|name| source.contains(name));
        source = format!(
            r#"import {{ {} }} from "{LIBRARY}{INTRINSICS}"; {source}"#,
            names.join(", ")
        );
    }
    Module::declare(ctx.clone(), format!("{LIBRARY}{path}"), source)
}
