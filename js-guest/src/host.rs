//! Everything that crosses to the host: input, output, printing and tool calls, through Extism's kernel, and file
//! requests and computed functions, which go by address.
//!
//! The kernel finds a block by walking every block, so a long run would slow down as they piled up. No block is kept
//! here beyond the function that made it, and the kernel is reset after each exchange. That also erases the input and
//! the output, so the input is read first and the output is set last.

use std::cell::{Cell, RefCell};

use extism_pdk::{Memory, extism};

/// The most that is printed in one block, which bounds what the host has to buffer.
const MAX_PRINT_BYTES: usize = 1 << 20;

#[link(wasm_import_module = "nocturn")]
unsafe extern "C" {
    safe fn call(request: u64) -> u64;
    fn file(
        line: *const u8,
        line_length: usize,
        bytes: *const u8,
        bytes_length: usize,
        into: *mut u8,
        room: usize,
    ) -> usize;
    #[link_name = "compute"]
    fn compute_natively(line: *const u8, line_length: usize, bytes: *const u8, bytes_length: usize);
}

#[link(wasm_import_module = "extism:host/env")]
unsafe extern "C" {
    safe fn reset();
}

thread_local! {
    /// The response that the host has placed here instead of in the kernel.
    static PLACED: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Where printed text goes.
#[derive(Clone, Copy)]
pub enum Stream {
    Stdout,
    Stderr,
}

/// The input of the export being served.
pub fn input() -> Vec<u8> {
    extism_pdk::input_bytes()
}

/// Sets the output of the export being served.
pub fn set_output(output: &(impl AsRef<[u8]> + ?Sized)) {
    let output = output.as_ref();
    if !output.is_empty() {
        store(output).set_output();
    }
}

/// Sets the error of the export being served.
pub fn set_error(message: &str) {
    // SAFETY: the offset is that of a live block.
    unsafe { extism::error_set(store(message.as_bytes()).offset()) }
}

thread_local! {
    /// Whether the script has printed anything.
    pub static HAS_PRINTED: Cell<bool> = const { Cell::new(false) };
}

/// Prints `bytes` as they are. Extism's logs carry them, whatever the log level.
pub fn print(stream: Stream, bytes: &[u8]) {
    let level = match stream {
        Stream::Stdout => extism_pdk::LogLevel::Info,
        Stream::Stderr => extism_pdk::LogLevel::Error,
    };
    for piece in bytes.chunks(MAX_PRINT_BYTES) {
        HAS_PRINTED.set(true);
        store(piece).log(level);
        reset();
    }
}

/// Sends `{"tool": …, "args": …}` and returns the response, still in the ABI's envelope.
pub fn call_tool(request: &str) -> Vec<u8> {
    let response = Memory::find(call(store(request.as_bytes()).offset())).map(|block| block.to_vec());
    reset();
    response.unwrap_or_else(|| PLACED.take())
}

/// Sends a file request, and returns the response and how many bytes it put in `into`. If `into` is empty, the bytes
/// follow the response's line instead.
pub fn request_file(line: &str, bytes: &[u8], into: &mut [u8]) -> (Vec<u8>, usize) {
    // SAFETY: each address is that of a live slice of the length beside it, and the host writes only to the last.
    let count = unsafe {
        file(
            line.as_ptr(),
            line.len(),
            bytes.as_ptr(),
            bytes.len(),
            into.as_mut_ptr(),
            into.len(),
        )
    };
    (PLACED.take(), count)
}

/// Has the worker compute the function that `line` starts with, and returns the response.
pub fn compute(line: &str, bytes: &[u8]) -> Vec<u8> {
    // SAFETY: each address is that of a live slice of the length beside it.
    unsafe { compute_natively(line.as_ptr(), line.len(), bytes.as_ptr(), bytes.len()) };
    PLACED.take()
}

/// The kernel hands over eight bytes at a time. So during `call`, a host may ask for the address of `length` bytes, copy
/// the response there, and return no handle. A response to `file` or `compute` always comes this way.
#[unsafe(no_mangle)]
extern "C" fn make_room(length: usize) -> *mut u8 {
    PLACED.set(vec![0; length]);
    PLACED.with_borrow_mut(Vec::as_mut_ptr)
}

fn store(bytes: &[u8]) -> Memory {
    let handle = extism_pdk::memory::internal::memory_alloc(bytes.len() as u64);
    // Offset 0 is the kernel's own header, and is how it reports that it could not grow.
    assert!(handle.offset != 0, "the Extism kernel is out of memory");
    extism_pdk::memory::internal::store(handle, bytes);
    Memory(handle)
}
