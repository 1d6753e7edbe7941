//! Strings to and from their code units, as bytes or as UTF-16: `Buffer`'s `latin1` and `utf16le`.
//!
//! Unlike the charsets of those names, these replace nothing, and so keep half of a surrogate pair.

use rquickjs::function::Func;
use rquickjs::{Ctx, Error, Object, Result, TypedArray, Value, qjs};

use super::bytes::with_bytes;

pub fn install(native: &Object<'_>) -> Result<()> {
    native.set("encodeLatin1", Func::from(encode_latin1))?;
    native.set("decodeLatin1", Func::from(decode_latin1))?;
    native.set("encodeUtf16", Func::from(encode_utf16))?;
    native.set("decodeUtf16", Func::from(decode_utf16))
}

fn encode_latin1<'js>(ctx: Ctx<'js>, string: rquickjs::String<'js>) -> Result<TypedArray<'js, u8>> {
    let low_bytes: Vec<u8> = with_units(&string, |units| units.iter().map(|&unit| unit as u8).collect())?;
    TypedArray::new_copy(ctx, low_bytes)
}

fn decode_latin1<'js>(ctx: Ctx<'js>, array: TypedArray<'js, u8>) -> Result<rquickjs::String<'js>> {
    let text: String = with_bytes(&array, |bytes| bytes.iter().copied().map(char::from).collect());
    rquickjs::String::from_str(ctx, &text)
}

fn encode_utf16<'js>(ctx: Ctx<'js>, string: rquickjs::String<'js>) -> Result<TypedArray<'js, u16>> {
    with_units(&string, |units| TypedArray::new_copy(ctx, units))?
}

fn decode_utf16<'js>(ctx: Ctx<'js>, array: TypedArray<'js, u8>) -> Result<Value<'js>> {
    let units: Vec<u16> = with_bytes(&array, |bytes| {
        bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect()
    });
    // SAFETY: the context is live, QuickJS copies the units, and the new value is owned from here on.
    let string = unsafe {
        let raw = qjs::JS_NewStringUTF16(ctx.as_raw().as_ptr(), units.as_ptr(), units.len() as _);
        Value::from_raw(ctx, raw)
    };
    if string.is_exception() {
        Err(Error::Exception)
    } else {
        Ok(string)
    }
}

fn with_units<T>(string: &rquickjs::String<'_>, use_units: impl FnOnce(&[u16]) -> T) -> Result<T> {
    let context = string.ctx().as_raw().as_ptr();
    let mut length = 0;
    // SAFETY: the context and the string are live. Unless the pointer is null, it is to `length` units until it is freed.
    unsafe {
        let units = qjs::JS_ToCStringLenUTF16(context, &raw mut length, string.as_raw());
        if units.is_null() {
            return Err(Error::Exception);
        }
        let result = use_units(std::slice::from_raw_parts(units, length as _));
        qjs::JS_FreeCStringUTF16(context, units);
        Ok(result)
    }
}
