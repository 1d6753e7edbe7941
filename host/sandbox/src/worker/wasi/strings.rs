//! A list of strings, in the form in which WASI hands over arguments.

use wiggle::{GuestMemory, GuestPtr};

use super::Result;
use super::types::Size;

/// How many there are, and how many bytes they take with a NUL after each.
pub(super) fn sizes(strings: &[String]) -> Result<(Size, Size)> {
    let bytes: usize = strings.iter().map(|string| string.len() + 1).sum();
    Ok((strings.len().try_into()?, bytes.try_into()?))
}

/// Writes them one after another from `text`, and the address of each from `addresses`.
pub(super) fn write(
    memory: &mut GuestMemory<'_>,
    strings: &[String],
    mut addresses: GuestPtr<GuestPtr<u8>>,
    mut text: GuestPtr<u8>,
) -> Result<()> {
    for string in strings {
        let bytes = [string.as_bytes(), b"\0"].concat();
        let length = bytes.len().try_into()?;
        memory.copy_from_slice(&bytes, text.as_array(length))?;
        memory.write(addresses, text)?;
        addresses = addresses.add(1)?;
        text = text.add(length)?;
    }
    Ok(())
}
