//! How QuickJS finds a module. A program's imports go to the prelude's loader, in `prelude/internal/modules/`.
//!
//! The prelude's own files are its library. Those that `index.js` imports are in the snapshot, and the rest are bytecode
//! that the worker hands over when one is first needed.

use std::cell::Cell;

use rquickjs::loader::{ImportAttributes, Loader, Resolver};
use rquickjs::promise::PromiseState;
use rquickjs::{Ctx, Module, Object, Result, Runtime, TypedArray, Value};

use crate::native::{bytes, compute};
use crate::{event_loop, hooks, host};

/// What the name of each module of the library starts with.
pub const LIBRARY: &str = "nocturn:";

thread_local! {
    /// Whether the imports that are being resolved are the library's. No name can say that, since a program has any.
    static IS_IN_LIBRARY: Cell<bool> = const { Cell::new(false) };
}

pub fn install(runtime: &Runtime) {
    runtime.set_loader(Imports, Imports);
}

/// The name of the module of the library that `specifier` means in the one named `importer`.
pub fn library_name(importer: &str, specifier: &str) -> String {
    if specifier.starts_with(LIBRARY) {
        return specifier.to_owned();
    }
    if !specifier.starts_with('.') {
        return format!("{LIBRARY}packages/{specifier}.js");
    }
    let mut path: Vec<&str> = importer.trim_start_matches(LIBRARY).split('/').collect();
    path.pop();
    for segment in specifier.split('/') {
        match segment {
            "." => {}
            ".." => drop(path.pop()),
            name => path.push(name),
        }
    }
    format!("{LIBRARY}{}", path.join("/"))
}

/// The exports of the file at `path` in the library.
pub fn from_library<'js>(ctx: &Ctx<'js>, path: &str) -> Result<Option<Object<'js>>> {
    IS_IN_LIBRARY.set(true);
    let importer = declare_importer(ctx, &format!("{LIBRARY}{path}"));
    IS_IN_LIBRARY.set(false);
    evaluate(importer?)
}

/// The exports of a program's module, unless it or one that it imports waits at its top level.
pub fn now<'js>(ctx: &Ctx<'js>, name: &str) -> Result<Option<Object<'js>>> {
    evaluate(declare_importer(ctx, name)?)
}

/// QuickJS gives a module by its name only to another module, or in a promise.
fn declare_importer<'js>(ctx: &Ctx<'js>, name: &str) -> Result<Module<'js>> {
    let name = ctx.json_stringify(name)?.map(|json| json.to_string()).transpose()?;
    let source = format!("export * as exports from {};", name.unwrap_or_default());
    Module::declare(ctx.clone(), format!("{LIBRARY}importer"), source)
}

fn evaluate(importer: Module<'_>) -> Result<Option<Object<'_>>> {
    let (importer, evaluation) = importer.eval()?;
    let ctx = evaluation.ctx();
    match evaluation.state() {
        PromiseState::Pending => Ok(None),
        PromiseState::Resolved => importer.get("exports"),
        PromiseState::Rejected => {
            let _ = evaluation.result::<Value>();
            let thrown = ctx.catch();
            event_loop::forget_rejections_with(&thrown);
            Err(ctx.throw(thrown))
        }
    }
}

struct Imports;

impl Resolver for Imports {
    fn resolve<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        importer: &str,
        specifier: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> Result<String> {
        if IS_IN_LIBRARY.get() {
            return Ok(library_name(importer, specifier));
        }
        hooks::call(ctx, "resolveImport", (specifier, importer))
    }
}

impl Loader for Imports {
    fn load<'js>(&mut self, ctx: &Ctx<'js>, name: &str, _: Option<ImportAttributes<'js>>) -> Result<Module<'js>> {
        if IS_IN_LIBRARY.get() {
            let response = host::compute("library", name.trim_start_matches(LIBRARY).as_bytes());
            // SAFETY: this same build of QuickJS wrote the bytecode, and it copies what it reads.
            return unsafe { Module::load(ctx.clone(), compute::split(ctx, &response)?.1) };
        }
        let module = match hooks::call::<Value>(ctx, "codeOfImport", (name,))?.try_into_string() {
            Ok(source) => Module::declare(ctx.clone(), name, source.to_string()?)?,
            Err(bytecode) => {
                // A copy, because loading it runs the prelude for each of its imports.
                let bytecode = bytes::with_bytes(&bytecode.get::<TypedArray<u8>>()?, <[u8]>::to_vec);
                // SAFETY: as above.
                unsafe { Module::load(ctx.clone(), &bytecode) }?
            }
        };
        hooks::call::<()>(ctx, "fillImportMeta", (module.meta()?, name))?;
        Ok(module)
    }
}
