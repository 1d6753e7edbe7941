//! The QuickJS guest's import `nocturn.file`, which takes addresses in the guest's own memory so that a file's bytes need
//! not pass through Extism's kernel.
//!
//! A script could take the interpreter over, so every address and length is checked against that memory.

use wasmtime::{Caller, Linker, Result, format_err};

use super::State;
use super::kernel::{memory, part, place};
use crate::FILE_IMPORT;
use crate::worker::channel;
use crate::worker::imports::NOCTURN;

pub(super) fn add_to_linker(linker: &mut Linker<State>) -> Result<()> {
    linker.func_wrap(NOCTURN, FILE_IMPORT, file)?;
    Ok(())
}

/// Sends a request's line and its bytes. If there is `room` at `into`, the response's bytes go there, and their count is
/// returned. The rest of the response, or the failure, goes where the guest makes room for it.
fn file(
    mut guest: Caller<'_, State>,
    line: u32,
    line_length: u32,
    bytes: u32,
    bytes_length: u32,
    into: u32,
    room: u32,
) -> Result<u32> {
    let memory = memory(&mut guest)?;
    let data = memory.data(&guest);
    let request = join(part(data, line, line_length)?, part(data, bytes, bytes_length)?);
    // Before the request has any effect.
    part(data, into, room)?;

    let response = match channel::call(FILE_IMPORT, request) {
        Ok(response) => response,
        Err(failure) => return place(&mut guest, failure.as_bytes()).map(|()| 0),
    };
    if room == 0 {
        return place(&mut guest, &response).map(|()| 0);
    }
    let mut parts = response.splitn(2, |byte| *byte == b'\n');
    let line = parts.next().unwrap_or_default();
    let bytes = parts.next().unwrap_or_default();
    if bytes.len() > room as usize {
        return Err(format_err!("it was sent more of a file than it had room for"));
    }
    memory.write(&mut guest, into as usize, bytes)?;
    place(&mut guest, line)?;
    Ok(bytes.len().try_into()?)
}

/// The whole request, or `None` if it is over the limit for a message.
fn join(line: &[u8], bytes: &[u8]) -> Option<Vec<u8>> {
    let separator: &[u8] = if bytes.is_empty() { b"" } else { b"\n" };
    channel::fits(line.len() + separator.len() + bytes.len()).then(|| [line, separator, bytes].concat())
}
