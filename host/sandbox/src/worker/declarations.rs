//! What a module declares, read without compiling it.

use wasmparser::{
    CompositeInnerType, Encoding, Export, ExternalKind, FuncType, Import, MemoryType, Parser, Payload, TypeRef, ValType,
};

/// A module's declarations, borrowing from its bytes.
#[derive(Default)]
pub(super) struct Declarations<'a> {
    /// By type index. `None` is a type that is not a function's.
    pub types: Vec<Option<FuncType>>,
    /// The type index of each function, imported ones first.
    pub functions: Vec<u32>,
    pub imports: Vec<Import<'a>>,
    pub exports: Vec<Export<'a>>,
    pub memories: Vec<MemoryType>,
    /// The initial length of each table.
    pub tables: Vec<u64>,
    pub start: Option<u32>,
}

impl<'a> Declarations<'a> {
    pub(super) fn read(wasm: &'a [u8]) -> wasmtime::Result<Self> {
        let mut declarations = Self::default();
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                Payload::Version {
                    encoding: Encoding::Component,
                    ..
                } => {
                    wasmtime::bail!(
                        "it is a component, and guests are core modules; build it for wasip1, and not for wasip2"
                    )
                }
                Payload::TypeSection(groups) => {
                    for group in groups {
                        declarations
                            .types
                            .extend(group?.into_types().map(|ty| match ty.composite_type.inner {
                                CompositeInnerType::Func(function) => Some(function),
                                _ => None,
                            }));
                    }
                }
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        let import = import?;
                        if let TypeRef::Func(ty) = import.ty {
                            declarations.functions.push(ty);
                        }
                        declarations.imports.push(import);
                    }
                }
                Payload::FunctionSection(types) => declarations
                    .functions
                    .extend(types.into_iter().collect::<Result<Vec<_>, _>>()?),
                Payload::ExportSection(exports) => {
                    declarations.exports = exports.into_iter().collect::<Result<_, _>>()?
                }
                Payload::MemorySection(memories) => {
                    declarations.memories = memories.into_iter().collect::<Result<_, _>>()?
                }
                Payload::TableSection(tables) => {
                    declarations.tables = tables
                        .into_iter()
                        .map(|table| table.map(|t| t.ty.initial))
                        .collect::<Result<_, _>>()?;
                }
                Payload::StartSection { func, .. } => declarations.start = Some(func),
                _ => {}
            }
        }
        Ok(declarations)
    }

    pub(super) fn signature(&self, type_index: u32) -> Option<(&[ValType], &[ValType])> {
        let ty = self.types.get(type_index as usize)?.as_ref()?;
        Some((ty.params(), ty.results()))
    }

    /// The parameters and results of an export, if it is a function.
    pub(super) fn signature_of(&self, export: &Export<'_>) -> Option<(&[ValType], &[ValType])> {
        let ty = self
            .functions
            .get(export.index as usize)
            .filter(|_| export.kind == ExternalKind::Func)?;
        self.signature(*ty)
    }

    pub(super) fn export(&self, name: &str) -> Option<&Export<'a>> {
        self.exports.iter().find(|export| export.name == name)
    }
}
