//! `native.stdout` and `native.stderr`: text or bytes go to the host as soon as they are printed.

use rquickjs::function::Func;
use rquickjs::{Object, Result, Value};

use super::bytes::with_bytes;
use super::exit;
use crate::host::{self, Stream};
use crate::text;

pub fn install(native: &Object<'_>) -> Result<()> {
    native.set("hasPrinted", Func::from(|| host::HAS_PRINTED.get()))?;
    native.set("stdout", Func::from(|data: Value<'_>| print(Stream::Stdout, data)))?;
    native.set("stderr", Func::from(|data: Value<'_>| print(Stream::Stderr, data)))
}

fn print(stream: Stream, data: Value<'_>) -> Result<()> {
    exit::check(data.ctx())?;
    match data.try_into_string() {
        Ok(string) => text::with_utf8(string, |text| host::print(stream, text.as_bytes())),
        Err(array) => array
            .get()
            .map(|array| with_bytes(&array, |bytes| host::print(stream, bytes))),
    }
}
