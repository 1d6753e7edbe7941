//! Serving as the compiler of one file. `prelude/internal/modules/compile.js` does the work.

use rquickjs::{CaughtError, Ctx, TypedArray};

use crate::failure::Failure;
use crate::native::{bytes, compute};
use crate::{hooks, host};

/// The input is a line of JSON and the source. The output is a line of JSON and bytes.
pub fn compile(ctx: &Ctx<'_>) -> Result<(), Failure> {
    let work = || {
        let input = host::input();
        let (line, source) = compute::split(ctx, &input)?;
        let output: TypedArray<u8> = hooks::call(ctx, "compileFile", (ctx.json_parse(line)?, str::from_utf8(source)?))?;
        bytes::with_bytes(&output, host::set_output);
        Ok(())
    };
    work().map_err(|error| Failure::new(CaughtError::from_error(ctx, error).to_string()))
}
