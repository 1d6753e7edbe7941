//! The cage at link time: decides which ABI a module uses, and refuses any import that it may not have.

use std::collections::BTreeSet;

use nocturn_support::text::{clip, escape_line};
use wasmparser::ValType::{self, I32, I64};
use wasmparser::{Import, TypeRef};

use super::declarations::Declarations;
use super::rewrite::INITIALISERS;
use crate::{FILE_IMPORT, Failure, Interface};

pub(super) const NOCTURN: &str = "nocturn";
pub(super) const EXTISM: &str = "extism:host/env";
pub(super) const WASI: &str = "wasi_snapshot_preview1";

/// Checks every import against `cage`. An unknown member of Extism's or WASI's module is named later, by the linker.
pub(super) fn check(declarations: &Declarations<'_>, cage: &BTreeSet<String>) -> Result<Interface, Failure> {
    let from = |module| {
        declarations
            .imports
            .iter()
            .filter(move |import| import.module == module)
    };
    let takes_handle = |import| matches!(signature(declarations, import), Some(([I64], [I64])));
    let pointer_abi = uses_pointer_abi(declarations);

    for import in &declarations.imports {
        let refusal = match import.module {
            _ if signature(declarations, import).is_none() => "only functions can be imported",
            NOCTURN if !["call", FILE_IMPORT].contains(&import.name) && !cage.contains(import.name) => {
                "that is outside its cage; list it in the manifest's `uses`, or in --uses for a bare module"
            }
            NOCTURN if !pointer_abi && !takes_handle(import) => {
                "its type must be (i64) -> i64, or (i32, i32) -> i64 in a WASI command that does not use Extism"
            }
            NOCTURN | EXTISM | WASI => continue,
            _ => "a guest can import only from nocturn, extism:host/env and wasi_snapshot_preview1",
        };
        let name = format!("{}.{}", clip(import.module, 100), clip(import.name, 100));
        return Err(Failure::Module(format!(
            "it imports `{}`, but {refusal}",
            escape_line(&name)
        )));
    }

    let callable = declarations.exports.iter().filter(|export| {
        matches!(declarations.signature_of(export), Some(([], [] | [I32])))
            && !INITIALISERS.contains(&export.name)
            && (!pointer_abi || export.name == "_start")
    });
    Ok(Interface {
        exports: callable.map(|export| export.name.to_owned()).collect(),
        imports: from(NOCTURN).map(|import| import.name.to_owned()).collect(),
        extism_http: from(EXTISM).any(|import| import.name == "http_request"),
        pointer_abi,
        wasi_files: pointer_abi && from(WASI).any(|it| it.name.starts_with("path_") || it.name == "fd_readdir"),
    })
}

/// Refuses a module that cannot be run as a program.
pub(super) fn ensure_command(declarations: &Declarations<'_>) -> Result<(), Failure> {
    let start = declarations.export("_start");
    let why = if !matches!(start.and_then(|it| declarations.signature_of(it)), Some(([], []))) {
        "it exports no function `_start` without parameters and results"
    } else if !uses_pointer_abi(declarations) {
        "it uses Extism's ABI"
    } else {
        return Ok(());
    };
    Err(Failure::Module(format!(
        "it is not a WASI command, because {why}; call one of its exports with `nocturn call --plugin FILE EXPORT`"
    )))
}

fn uses_pointer_abi(declarations: &Declarations<'_>) -> bool {
    let fits = |import: &Import<'_>| match import.module {
        EXTISM => false,
        NOCTURN => matches!(signature(declarations, import), Some(([I32, I32], [I64]))),
        _ => true,
    };
    declarations.export("_start").is_some() && declarations.imports.iter().all(fits)
}

fn signature<'a>(declarations: &'a Declarations<'_>, import: &Import<'_>) -> Option<(&'a [ValType], &'a [ValType])> {
    match import.ty {
        TypeRef::Func(ty) => declarations.signature(ty),
        _ => None,
    }
}
