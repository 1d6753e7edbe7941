//! `native.compute`: the functions that the worker has natively, which `prelude/computed.d.ts` lists.

use rquickjs::function::{Func, Opt};
use rquickjs::{Ctx, Exception, Object, Result, TypedArray, Value};

use super::bytes::with_bytes;
use super::{exit, json};
use crate::{host, text};

pub fn install(native: &Object<'_>) -> Result<()> {
    native.set("compute", Func::from(compute))
}

/// Returns the answer's object, with any bytes that came after it as its `bytes`.
fn compute<'js>(ctx: Ctx<'js>, name: String, args: Object<'js>, Opt(data): Opt<Value<'js>>) -> Result<Object<'js>> {
    let line = format!("{name} {}", text::well_formed_json(&json::of_literal(&args)?));
    exit::check(&ctx)?;
    let send = |bytes: &[u8]| host::compute(&line, bytes);
    let response = match data.map(Value::try_into_string) {
        None => send(&[]),
        Some(Ok(string)) => text::with_utf8(string, |text| send(text.as_bytes()))?,
        Some(Err(array)) => with_bytes(&array.get()?, send),
    };
    let (json, bytes) = split(&ctx, &response)?;
    let answer: Object = ctx.json_parse(json)?.get()?;
    if !bytes.is_empty() {
        answer.prop("bytes", TypedArray::<u8>::new_copy(ctx, bytes)?)?;
    }
    Ok(answer)
}

/// The line and the bytes of a response, unless it is a failure.
pub fn split<'a>(ctx: &Ctx<'_>, response: &'a [u8]) -> Result<(&'a [u8], &'a [u8])> {
    if let Some(message) = response.strip_prefix(b"error: ") {
        return Err(Exception::throw_message(ctx, &String::from_utf8_lossy(message)));
    }
    let mut parts = response.splitn(2, |byte| *byte == b'\n');
    Ok((parts.next().unwrap_or_default(), parts.next().unwrap_or_default()))
}
