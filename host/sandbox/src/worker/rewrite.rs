//! Edits a module before Extism sees it, so that no guest code runs until the worker says so.
//!
//! Left alone, Extism instantiates a reactor twice, runs its initialisers before host calls work, and does the first
//! of these before its memory limiter exists. So the start function and the initialisers move into one new function,
//! which is exported as `_start` and [`INITIALISE`]. Exporting `_start` makes the linker take the module for a command,
//! and it does not instantiate those.

use wasm_encoder::{
    Encode, ExportKind, ExportSection, Function, MemorySection, MemoryType, Module, RawSection, SectionId,
};
use wasmparser::ValType::I32;
use wasmparser::{BinaryReader, ExternalKind, Parser, Payload};

use super::declarations::Declarations;

/// The exports that Extism would call by itself.
pub(super) const INITIALISERS: [&str; 3] = ["_initialize", "__wasm_call_ctors", "hs_init"];

/// The new function. It is called once on each instance that needs it.
pub(super) const INITIALISE: &str = "nocturn:initialise";

/// The name under which a module's own export is found after the edit.
pub(super) fn exported_name(name: &str) -> String {
    if name == "_start" || INITIALISERS.contains(&name) {
        format!("nocturn:{name}")
    } else {
        name.to_owned()
    }
}

/// The edited module. It uses up `padding` pages of what it may grow by, in a memory that its own code cannot name.
pub(super) fn rewrite(wasm: &[u8], declarations: &Declarations<'_>, padding: u64) -> wasmtime::Result<Vec<u8>> {
    if padding > 0 {
        // Code that names a second memory is invalid now, and would not be afterwards.
        wasmparser::validate(wasm)?;
    }
    let new_type = declarations.types.len() as u32;
    let new_function = declarations.functions.len() as u32;
    let mut module = Module::new();
    for payload in Parser::new(0).parse_all(wasm) {
        let payload = payload?;
        let Some((id, range)) = payload.as_section() else {
            continue;
        };
        let data = wasm
            .get(range)
            .ok_or_else(|| wasmtime::format_err!("it is cut short"))?;
        match payload {
            // A function type with no parameters and no results.
            Payload::TypeSection(_) => append(&mut module, SectionId::Type, data, &[0x60, 0, 0])?,
            Payload::FunctionSection(_) => append(&mut module, SectionId::Function, data, &encoded(&new_type))?,
            Payload::CodeSectionStart { .. } => append(
                &mut module,
                SectionId::Code,
                data,
                &encoded(&initialiser(declarations, padding)),
            )?,
            Payload::MemorySection(_) => module.section(&memories(declarations, padding)),
            Payload::ExportSection(_) => module.section(&exports(declarations, new_function)),
            Payload::StartSection { .. } => continue,
            Payload::CustomSection(section) if section.name() != "name" => continue,
            _ => module.section(&RawSection { id, data }),
        };
    }
    Ok(module.finish())
}

/// Whether [`INITIALISE`] may have anything to do.
pub(super) fn needs_initialising(declarations: &Declarations<'_>, padding: u64) -> bool {
    padding > 0 || declarations.start.is_some() || INITIALISERS.iter().any(|name| declarations.export(name).is_some())
}

fn initialiser(declarations: &Declarations<'_>, padding: u64) -> Function {
    let mut function = Function::new([]);
    let mut code = function.instructions();
    if padding > 0 {
        code.i32_const(padding as i32).memory_grow(1).drop();
    }
    // `_initialize` calls the constructors itself, and they must run only once.
    let plain = |name| {
        declarations
            .export(name)
            .filter(|export| matches!(declarations.signature_of(export), Some(([], []))))
    };
    let constructor = plain("_initialize")
        .or_else(|| plain("__wasm_call_ctors"))
        .map(|export| export.index);
    for index in declarations.start.into_iter().chain(constructor) {
        code.call(index);
    }
    if let Some(haskell) = declarations.export("hs_init")
        && let Some(([I32, I32], results)) = declarations.signature_of(haskell)
    {
        code.i32_const(0).i32_const(0).call(haskell.index);
        for _ in results {
            code.drop();
        }
    }
    code.end();
    function
}

fn memories(declarations: &Declarations<'_>, padding: u64) -> MemorySection {
    const MOST_PAGES: u64 = 1 << 16;
    let plain = MemoryType {
        minimum: 0,
        maximum: None,
        memory64: false,
        shared: false,
        page_size_log2: None,
    };
    let mut section = MemorySection::new();
    for memory in &declarations.memories {
        // Extism's limiter refuses a size equal to the declared maximum, so the maximum gets one page to spare.
        let maximum = memory
            .maximum
            .filter(|pages| *pages < MOST_PAGES)
            .map(|pages| pages + 1);
        section.memory(MemoryType {
            minimum: memory.initial,
            maximum,
            ..plain
        });
    }
    if padding > 0 {
        section.memory(plain);
    }
    section
}

/// The linker lets a command export only functions and `memory`, and nothing needs the rest.
fn exports(declarations: &Declarations<'_>, initialiser: u32) -> ExportSection {
    let mut section = ExportSection::new();
    for export in &declarations.exports {
        match export.kind {
            ExternalKind::Func => section.export(&exported_name(export.name), ExportKind::Func, export.index),
            ExternalKind::Memory if export.name == "memory" => section.export("memory", ExportKind::Memory, 0),
            _ => continue,
        };
    }
    section
        .export("_start", ExportKind::Func, initialiser)
        .export(INITIALISE, ExportKind::Func, initialiser);
    section
}

/// Adds a section that is `data`, a count and its items, with one more item.
fn append<'m>(module: &'m mut Module, id: SectionId, data: &[u8], item: &[u8]) -> wasmtime::Result<&'m mut Module> {
    let mut reader = BinaryReader::new(data, 0);
    let count = reader.read_var_u32()?.saturating_add(1);
    let items = reader.read_bytes(reader.bytes_remaining())?;
    Ok(module.section(&RawSection {
        id: id as u8,
        data: &[&encoded(&count), items, item].concat(),
    }))
}

fn encoded(value: &impl Encode) -> Vec<u8> {
    let mut bytes = Vec::new();
    value.encode(&mut bytes);
    bytes
}
