//! Makes a pattern such as `/^x/` fail at once.
//!
//! QuickJS starts every pattern that is not sticky with a loop that tries each position of the text in turn. A lexer
//! that tries such patterns on what is left of its input then takes quadratic time. The linker sends QuickJS's calls
//! of its pattern compiler here, where that loop is skipped if the pattern can match only at the start.
//!
//! The numbers below are those of `libregexp-opcode.h`. `tests/javascript/patterns.rs` fails if they have moved.

use std::collections::BTreeSet;
use std::ffi::{c_char, c_int, c_void};

const HEADER_LENGTH: usize = 8;

const ANY: u8 = 6;
/// `^` without the `m` flag.
const TEXT_START: u8 = 9;
const GOTO: u8 = 13;
const SPLIT_GOTO_FIRST: u8 = 14;
const SPLIT_NEXT_FIRST: u8 = 15;
const SAVE_START: u8 = 19;
const SAVE_END: u8 = 20;
const SAVE_RESET: u8 = 21;
const SET_COUNTER: u8 = 27;
const LOOKAROUND: u8 = 40;
const NEGATIVE_LOOKAROUND: u8 = 41;
const SAVE_POSITION: u8 = 42;

/// Goes to the pattern, and if that fails takes one character and starts again.
const SEARCH_LOOP: [u8; 11] = [SPLIT_GOTO_FIRST, 6, 0, 0, 0, ANY, GOTO, 0xF5, 0xFF, 0xFF, 0xFF];

unsafe extern "C" {
    fn __real_lre_compile(
        length: *mut c_int,
        error: *mut c_char,
        error_size: c_int,
        pattern: *const c_char,
        pattern_length: usize,
        flags: c_int,
        context: *mut c_void,
    ) -> *mut u8;
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_lre_compile(
    length: *mut c_int,
    error: *mut c_char,
    error_size: c_int,
    pattern: *const c_char,
    pattern_length: usize,
    flags: c_int,
    context: *mut c_void,
) -> *mut u8 {
    // SAFETY: these are the arguments that QuickJS meant for it.
    let compiled = unsafe { __real_lre_compile(length, error, error_size, pattern, pattern_length, flags, context) };
    if !compiled.is_null() {
        // SAFETY: it has returned `*length` bytes, to which nothing else refers yet.
        skip_needless_search(unsafe { std::slice::from_raw_parts_mut(compiled, (*length).cast_unsigned() as usize) });
    }
    compiled
}

fn skip_needless_search(compiled: &mut [u8]) {
    if let Some(code) = compiled.get_mut(HEADER_LENGTH..)
        && code.strip_prefix(&SEARCH_LOOP).and_then(is_anchored) == Some(true)
        && let Some(first) = code.first_mut()
    {
        *first = GOTO;
    }
}

/// Whether every way through `code` meets `^` before it takes a character. `None` if the code is malformed.
fn is_anchored(code: &[u8]) -> Option<bool> {
    let target = |jump: usize| {
        let distance = i32::from_le_bytes(*code.get(jump + 1..)?.first_chunk()?);
        (jump + 5).checked_add_signed(distance as isize)
    };
    let mut seen = BTreeSet::new();
    let mut pending = vec![0];
    while let Some(at) = pending.pop() {
        if !seen.insert(at) {
            continue;
        }
        match *code.get(at)? {
            TEXT_START => {}
            SAVE_START | SAVE_END | SAVE_POSITION => pending.push(at + 2),
            SAVE_RESET => pending.push(at + 3),
            SET_COUNTER => pending.push(at + 6),
            // What follows a lookaround starts where the lookaround did.
            GOTO | LOOKAROUND | NEGATIVE_LOOKAROUND => pending.push(target(at)?),
            SPLIT_GOTO_FIRST | SPLIT_NEXT_FIRST => pending.extend([at + 5, target(at)?]),
            _ => return Some(false),
        }
    }
    Some(true)
}
