//! `native.call`: one tool call, with the ABI's envelope taken off the response.

use std::borrow::Cow;

use rquickjs::function::Func;
use rquickjs::{Ctx, IntoJs, Object, Result, Value};

use super::exit;
use crate::{host, text};

pub fn install(native: &Object<'_>) -> Result<()> {
    native.set("call", Func::from(call))
}

/// Returns the result as a string, or a failure as `{code, cause, message}`.
fn call<'js>(ctx: Ctx<'js>, request: rquickjs::String<'js>) -> Result<Value<'js>> {
    exit::check(&ctx)?;
    let response = text::with_json(request, host::call_tool)?;
    // Checked first because that is several times faster than a lossy conversion that finds nothing to replace.
    let response = str::from_utf8(&response).map_or_else(|_| String::from_utf8_lossy(&response), Cow::Borrowed);

    let Some(failure) = response.strip_prefix("error: ") else {
        return response.strip_prefix("ok: ").unwrap_or(&response).into_js(&ctx);
    };
    read_failure(ctx, failure).map(Object::into_value)
}

/// `{code, cause, message}`, from what follows `error: ` in a response.
pub fn read_failure<'js>(ctx: Ctx<'js>, failure: &str) -> Result<Object<'js>> {
    let (kind, message) = failure.split_once(": ").unwrap_or(("failed", failure));
    let (code, cause) = kind.split_once(' ').unwrap_or((kind, ""));
    let failure = Object::new(ctx)?;
    failure.set("code", code)?;
    failure.set("cause", cause)?;
    failure.set("message", message)?;
    Ok(failure)
}
