//! `native.stdout` and `native.stderr`: text goes to the host as soon as it is printed.

use rquickjs::function::Func;
use rquickjs::{Object, Result};

use super::exit;
use crate::host::{self, Stream};
use crate::text;

pub fn install(native: &Object<'_>) -> Result<()> {
    native.set(
        "stdout",
        Func::from(|text: rquickjs::String<'_>| print(Stream::Stdout, text)),
    )?;
    native.set(
        "stderr",
        Func::from(|text: rquickjs::String<'_>| print(Stream::Stderr, text)),
    )
}

fn print(stream: Stream, string: rquickjs::String<'_>) -> Result<()> {
    exit::check(string.ctx())?;
    text::with_utf8(string, |text| host::print(stream, text))
}
