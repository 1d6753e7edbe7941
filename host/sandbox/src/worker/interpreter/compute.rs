//! The interpreters' import `nocturn.compute`, through which they get what the worker has and they lack.

use nocturn_builtins::Answer;
use wasmtime::{Caller, Linker, Result};

use super::State;
use super::kernel::{memory, part, place};
use crate::protocol::Report;
use crate::worker::imports::NOCTURN;
use crate::worker::{channel, wasi};
use crate::{FILE_IMPORT, MAX_MESSAGE};

/// The bytecode of the parts of JavaScript's prelude that are not in the snapshot. A line that gives each one's length and name
/// comes before it.
static LIBRARY: &[u8] = include_bytes!("../../../quickjs/library.bin");

pub(super) fn add_to_linker(linker: &mut Linker<State>) -> Result<()> {
    linker.func_wrap(NOCTURN, "compute", compute)?;
    Ok(())
}

/// The line is a function's name, a space and its arguments. The answer goes where the guest makes room for it: a line of
/// JSON and any bytes, or else `error: ` and a message.
fn compute(mut guest: Caller<'_, State>, line: u32, line_length: u32, bytes: u32, bytes_length: u32) -> Result<()> {
    let (data, state) = memory(&mut guest)?.data_and_store_mut(&mut guest);
    let line = str::from_utf8(part(data, line, line_length)?)?;
    let bytes = part(data, bytes, bytes_length)?;
    let answer = match line.split_once(' ').unwrap_or((line, "")) {
        _ if !channel::fits(line.len() + bytes.len()) => Err(format!("it is larger than the limit of {MAX_MESSAGE}")),
        ("compile", args) => compile(args, bytes),
        ("lastRefusal", _) => Ok(wasi::last_refusal().into()),
        ("nextMode", mode) => {
            wasi::NEXT_MODE.set(mode.parse().ok());
            Ok(Vec::new())
        }
        ("library", _) => from_library(bytes).ok_or_else(|| "it is not in the library".to_owned()),
        (name, args) => state.abi.builtins.call(name, args, bytes, request_file).map(join),
    };
    place(
        &mut guest,
        &answer.unwrap_or_else(|message| format!("error: {message}").into_bytes()),
    )
}

fn join(Answer { json, bytes }: Answer) -> Vec<u8> {
    [json.as_bytes(), b"\n", &bytes].concat()
}

fn compile(args: &str, source: &[u8]) -> Result<Vec<u8>, String> {
    channel::send(&Report::Compile([args.as_bytes(), b"\n", source].concat().into()));
    channel::receive_reply()
}

fn from_library(wanted: &[u8]) -> Option<Vec<u8>> {
    let mut lines = LIBRARY.splitn(2, |byte| *byte == b'\n');
    let (index, mut rest) = (str::from_utf8(lines.next()?).ok()?, lines.next()?);
    index.split(' ').find_map(|entry| {
        let (length, name) = entry.split_once(':')?;
        let bytecode = rest.split_off(..length.parse().ok()?)?;
        (name.as_bytes() == wanted).then(|| [b"{}\n", bytecode].concat())
    })
}

fn request_file(line: &str) -> Result<Vec<u8>, String> {
    let request = channel::fits(line.len()).then(|| line.into());
    channel::call(FILE_IMPORT, request)
}
