//! The functions that the prelude cannot write in JavaScript, as the default export of its `native.js`.
//!
//! Only the prelude can import that module. `prelude/native.d.ts` declares its types.

pub mod bytes;
mod call;
mod charset;
mod clock;
pub mod compute;
mod digest;
mod entropy;
pub mod exit;
mod file;
mod json;
mod last_match;
mod memory;
mod modules;
mod print;
mod random;
mod reflect;
mod units;
mod url;
mod utf8;
mod zlib;
mod zone;

use rquickjs::module::{Declarations, Exports, ModuleDef};
use rquickjs::{Ctx, Module, Object, Result};

use crate::failure::Failure;
use crate::imports::LIBRARY;

struct Native;

impl ModuleDef for Native {
    fn declare(declarations: &Declarations<'_>) -> Result<()> {
        declarations.declare("default").map(drop)
    }

    fn evaluate<'js>(ctx: &Ctx<'js>, exports: &Exports<'js>) -> Result<()> {
        let native = Object::new(ctx.clone())?;
        for install in [
            bytes::install,
            call::install,
            charset::install,
            clock::install,
            compute::install,
            digest::install,
            entropy::install,
            exit::install,
            file::install,
            json::install,
            last_match::install,
            memory::install,
            modules::install,
            print::install,
            random::install,
            reflect::install,
            units::install,
            url::install,
            utf8::install,
            zlib::install,
            zone::install,
        ] {
            install(&native)?;
        }
        exports.export("default", native).map(drop)
    }
}

/// Declares the module, where the prelude's relative imports find it.
pub fn declare(ctx: &Ctx<'_>) -> Result<()> {
    Module::declare_def::<Native, _>(ctx.clone(), format!("{LIBRARY}native.js")).map(drop)
}

/// Sets what must differ from one instance to the next, and so cannot come from the snapshot.
pub fn start_instance() -> std::result::Result<(), Failure> {
    clock::start();
    random::seed().map_err(|error| Failure::new(format!("the host gave no entropy: {error}")))
}
