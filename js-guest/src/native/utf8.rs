//! `native.encodeUtf8` and `native.decodeUtf8`. Whatever is not well formed becomes U+FFFD.

use encoding_rs::UTF_8;
use rquickjs::function::Func;
use rquickjs::{Ctx, Object, Result, TypedArray};

use super::bytes::with_bytes;
use crate::text;

pub fn install(native: &Object<'_>) -> Result<()> {
    native.set("encodeUtf8", Func::from(encode))?;
    native.set("decodeUtf8", Func::from(decode))
}

fn encode<'js>(ctx: Ctx<'js>, string: rquickjs::String<'js>) -> Result<TypedArray<'js, u8>> {
    text::with_utf8(string, |text| TypedArray::new_copy(ctx, text))?
}

fn decode<'js>(ctx: Ctx<'js>, array: TypedArray<'js, u8>) -> Result<rquickjs::String<'js>> {
    with_bytes(&array, |bytes| {
        rquickjs::String::from_str(ctx, &UTF_8.decode_without_bom_handling(bytes).0)
    })
}
