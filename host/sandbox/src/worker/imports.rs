//! The cage at link time: decides which ABI a module uses, and refuses any import that it may not have.

use std::collections::BTreeSet;

use nocturn_support::text::{clip, escape_line};
use wasmparser::ValType::{I32, I64};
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
    let signature = |import: &Import<'_>| {
        if let TypeRef::Func(ty) = import.ty {
            declarations.signature(ty)
        } else {
            None
        }
    };
    let takes_handle = |import: &Import<'_>| matches!(signature(import), Some(([I64], [I64])));
    let takes_pointer = |import: &Import<'_>| matches!(signature(import), Some(([I32, I32], [I64])));
    let pointer_abi =
        declarations.export("_start").is_some() && from(EXTISM).next().is_none() && from(NOCTURN).all(takes_pointer);

    for import in &declarations.imports {
        let refusal = match import.module {
            _ if signature(import).is_none() => "only functions can be imported",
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
    })
}
