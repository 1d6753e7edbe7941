//! `native.encodeUtf8` and `native.decodeUtf8`, which turn whatever is not well formed into U+FFFD, and `native.isUtf8`.

use encoding_rs::UTF_8;
use rquickjs::function::Func;
use rquickjs::{Ctx, Object, Result, TypedArray};

use super::bytes::with_bytes;
use crate::text;

pub fn install(native: &Object<'_>) -> Result<()> {
    native.set("encodeUtf8", Func::from(encode))?;
    native.set("decodeUtf8", Func::from(decode))?;
    native.set("decodeDocument", Func::from(decode_document))?;
    native.set("isUtf8", Func::from(is_utf8))
}

fn is_utf8(array: TypedArray<'_, u8>) -> bool {
    with_bytes(&array, |bytes| str::from_utf8(bytes).is_ok())
}

fn encode<'js>(ctx: Ctx<'js>, string: rquickjs::String<'js>) -> Result<TypedArray<'js, u8>> {
    text::with_utf8(string, |text| TypedArray::new_copy(ctx, text))?
}

fn decode<'js>(ctx: Ctx<'js>, array: TypedArray<'js, u8>) -> Result<rquickjs::String<'js>> {
    with_bytes(&array, |bytes| {
        rquickjs::String::from_str(ctx, &UTF_8.decode_without_bom_handling(bytes).0)
    })
}

/// A byte-order mark is dropped, and decides the encoding.
fn decode_document<'js>(ctx: Ctx<'js>, array: TypedArray<'js, u8>) -> Result<rquickjs::String<'js>> {
    with_bytes(&array, |bytes| rquickjs::String::from_str(ctx, &UTF_8.decode(bytes).0))
}
