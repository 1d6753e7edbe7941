//! `native.file` and its variants: one file request each, which differ in where the bytes come from or go.
//!
//! Each returns the response's line as an object, or `{failure: {code, cause, message}}`.

use rquickjs::function::Func;
use rquickjs::{ArrayBuffer, Ctx, Object, Result, TypedArray, Value};

use super::bytes::{with_bytes, with_bytes_mut};
use super::{call, exit, json};
use crate::{host, text};

pub fn install(native: &Object<'_>) -> Result<()> {
    native.set("file", Func::from(file))?;
    native.set("fileContent", Func::from(file_content))?;
    native.set("fileInto", Func::from(file_into))?;
    native.set("fileWith", Func::from(file_with))
}

fn file(request: Object<'_>) -> Result<Object<'_>> {
    let (response, _) = host::request_file(&line_of(&request)?, &[], &mut []);
    parse(request.ctx(), &response)
}

fn file_content(request: Object<'_>, as_text: bool) -> Result<Object<'_>> {
    let ctx = request.ctx();
    let (response, _) = host::request_file(&line_of(&request)?, &[], &mut []);
    // A failure's message may have line feeds of its own.
    if !response.starts_with(b"{") {
        return parse(ctx, &response);
    }
    let mut parts = response.splitn(2, |byte| *byte == b'\n');
    let parsed = parse(ctx, parts.next().unwrap_or_default())?;
    let bytes = parts.next().unwrap_or_default();
    match as_text.then(|| str::from_utf8(bytes)) {
        Some(Ok(text)) => parsed.set("content", text)?,
        _ => parsed.set("content", ArrayBuffer::new_copy(ctx.clone(), bytes)?)?,
    }
    Ok(parsed)
}

fn file_into<'js>(request: Object<'js>, buffer: TypedArray<'js, u8>) -> Result<Object<'js>> {
    let line = line_of(&request)?;
    let (response, count) = with_bytes_mut(&buffer, |into| host::request_file(&line, &[], into));
    counted(request.ctx(), &response, count)
}

fn file_with<'js>(request: Object<'js>, data: Value<'js>) -> Result<Object<'js>> {
    let line = line_of(&request)?;
    let send = |bytes: &[u8]| (host::request_file(&line, bytes, &mut []).0, bytes.len());
    let (response, count) = match data.try_into_string() {
        Ok(string) => text::with_utf8(string, |text| send(text.as_bytes()))?,
        Err(array) => with_bytes(&array.get()?, send),
    };
    counted(request.ctx(), &response, count)
}

/// Writing JSON can run JavaScript, so this comes before any bytes are borrowed.
fn line_of(request: &Object<'_>) -> Result<String> {
    let line = json::of_literal(request)?;
    exit::check(request.ctx())?;
    Ok(text::well_formed_json(&line).into_owned())
}

fn counted<'js>(ctx: &Ctx<'js>, response: &[u8], count: usize) -> Result<Object<'js>> {
    let parsed = parse(ctx, response)?;
    parsed.set("count", count)?;
    Ok(parsed)
}

fn parse<'js>(ctx: &Ctx<'js>, response: &[u8]) -> Result<Object<'js>> {
    if response == b"{}" {
        return Object::new(ctx.clone());
    }
    let Some(failure) = response.strip_prefix(b"error: ") else {
        return ctx.json_parse(response)?.get();
    };
    let failed = Object::new(ctx.clone())?;
    failed.set(
        "failure",
        call::read_failure(ctx.clone(), &String::from_utf8_lossy(failure))?,
    )?;
    Ok(failed)
}
