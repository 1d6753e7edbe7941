//! Compiling a sloppy-mode script without running it, and keeping the result. rquickjs does so only for modules.

use rquickjs::{CString, Ctx, Error, Result, Value, WriteOptions, qjs};

/// What fits in a message to the host, with room for what goes with it.
const MOST_BYTES: usize = 12 << 20;

pub fn compile_script<'js>(ctx: &Ctx<'js>, name: &str, source: &CString<'js>, flags: u32) -> Result<Value<'js>> {
    let name = std::ffi::CString::new(name)?;
    let flags = (qjs::JS_EVAL_TYPE_GLOBAL | qjs::JS_EVAL_FLAG_COMPILE_ONLY | flags).cast_signed();
    let length = source.len() as qjs::size_t;
    // SAFETY: the context is live, both texts end in a zero byte, and the caller owns the result.
    unsafe {
        owned(
            ctx,
            qjs::JS_Eval(ctx.as_raw().as_ptr(), source.as_ptr(), length, name.as_ptr(), flags),
        )
    }
}

/// The value of a compiled script.
pub fn run<'js>(script: &Value<'js>) -> Result<Value<'js>> {
    let ctx = script.ctx();
    let raw = ctx.as_raw().as_ptr();
    // SAFETY: the context is live. The call consumes the reference that is made for it, and the caller owns the result.
    unsafe { owned(ctx, qjs::JS_EvalFunction(raw, qjs::JS_DupValue(raw, script.as_raw()))) }
}

/// What `write` gives. Each function has a copy of its text, for `toString`, unless that makes the whole too large.
pub fn within_limit(write: impl Fn(WriteOptions) -> Result<Vec<u8>>) -> Result<Vec<u8>> {
    Some(write(WriteOptions::default())?)
        .filter(|whole| whole.len() <= MOST_BYTES)
        .map_or_else(
            || {
                write(WriteOptions {
                    strip_source: true,
                    ..WriteOptions::default()
                })
            },
            Ok,
        )
}

pub fn write(script: &Value<'_>, options: WriteOptions) -> Result<Vec<u8>> {
    let raw = script.ctx().as_raw().as_ptr();
    let mut length = 0;
    // SAFETY: the context and the script are live. Unless the pointer is null, it is to `length` bytes until it is freed.
    unsafe {
        let written = qjs::JS_WriteObject(raw, &raw mut length, script.as_raw(), options.to_flag());
        if written.is_null() {
            return Err(Error::Exception);
        }
        let bytes = std::slice::from_raw_parts(written, length as _).to_vec();
        qjs::js_free(raw, written.cast());
        Ok(bytes)
    }
}

pub fn read<'js>(ctx: &Ctx<'js>, bytes: &[u8]) -> Result<Value<'js>> {
    let flags = qjs::JS_READ_OBJ_BYTECODE.cast_signed();
    // SAFETY: the context is live, the bytes are what this same build of QuickJS wrote, and it copies what it reads.
    unsafe {
        owned(
            ctx,
            qjs::JS_ReadObject(ctx.as_raw().as_ptr(), bytes.as_ptr(), bytes.len() as _, flags),
        )
    }
}

/// # Safety
///
/// `value` must be a reference that nothing else will free.
unsafe fn owned<'js>(ctx: &Ctx<'js>, value: qjs::JSValue) -> Result<Value<'js>> {
    // SAFETY: the caller's promise.
    let value = unsafe { Value::from_raw(ctx.clone(), value) };
    if value.is_exception() {
        Err(Error::Exception)
    } else {
        Ok(value)
    }
}
