//! Replaces each file in the copy of the prelude with its bytecode, which has neither text nor line numbers.

use std::fs;

use rquickjs::object::Filter;
use rquickjs::{Ctx, Module, WriteOptions};

use super::files::Files;
use super::{Result, in_file};
use crate::{engine, native};

pub fn run() -> Result<()> {
    let sources = Files::read(declare)?;
    let context = engine::create()?;
    sources.serve(context.runtime());
    context.with(|ctx| {
        native::declare(&ctx)?;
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
            fs::write(Files::locate(path), bytecode)?;
        }
        Ok(())
    })
}

/// Declares a module that has its own bindings for the language's constructors and namespaces.
///
/// A script's top-level declarations are global. Without this, its `class Map` would break `console.log`.
fn declare<'js>(ctx: &Ctx<'js>, path: &str, source: &[u8]) -> rquickjs::Result<Module<'js>> {
    let source = str::from_utf8(source)?;
    let mut names = ctx
        .globals()
        .own_keys(Filter::new().string())
        .collect::<rquickjs::Result<Vec<String>>>()?;
    names.retain(|name| name.starts_with(char::is_uppercase) && source.contains(name));
    Module::declare(
        ctx.clone(),
        path,
        format!("const {{ {} }} = globalThis; {source}", names.join(", ")),
    )
}
