//! `native.lastMatch`, for `RegExp.$1` and the like. `engine_hooks.h` sends every match of QuickJS's through here.

use std::cell::RefCell;
use std::ffi::{c_int, c_void};

use rquickjs::function::Func;
use rquickjs::{Array, Ctx, Object, Result, Value, qjs};

struct Match {
    /// A string, of which this holds one reference.
    subject: qjs::JSValue,
    /// Where the whole match and each group start and end, in code units.
    bounds: Vec<Option<u32>>,
}

thread_local! {
    static LAST: RefCell<Match> = const { RefCell::new(Match { subject: qjs::JS_UNDEFINED, bounds: Vec::new() }) };
}

unsafe extern "C" {
    fn lre_get_capture_count(pattern: *const u8) -> c_int;
    fn lre_match(
        capture: *mut *const u8,
        pattern: *const u8,
        text: *const u8,
        start: c_int,
        length: c_int,
        shift: c_int,
        context: *mut c_void,
    ) -> c_int;
}

pub fn install(native: &Object<'_>) -> Result<()> {
    native.set("lastMatch", Func::from(last_match))
}

fn last_match(ctx: Ctx<'_>) -> Result<Array<'_>> {
    let (subject, bounds) = LAST.with_borrow(|last| (last.subject, last.bounds.clone()));
    // SAFETY: the context is live, and so is the subject until the next match. The new reference is owned from here on.
    let subject = unsafe { Value::from_raw(ctx.clone(), qjs::JS_DupValue(ctx.as_raw().as_ptr(), subject)) };
    let found = Array::new(ctx)?;
    found.set(0, subject)?;
    found.set(1, bounds)?;
    Ok(found)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn quickjs_match(
    subject: *const qjs::JSValue,
    remembers: bool,
    capture: *mut *const u8,
    pattern: *const u8,
    text: *const u8,
    start: c_int,
    length: c_int,
    shift: c_int,
    context: *mut c_void,
) -> c_int {
    // SAFETY: these are the arguments that QuickJS meant for it.
    let outcome = unsafe { lre_match(capture, pattern, text, start, length, shift, context) };
    if outcome == 1 && remembers {
        // SAFETY: a match has filled in both ends of each group, and `subject` is the live string that holds `text`.
        let (ends, subject) = unsafe {
            let count = 2 * lre_get_capture_count(pattern).cast_unsigned() as usize;
            (
                std::slice::from_raw_parts(capture, count),
                qjs::JS_DupValue(context.cast(), *subject),
            )
        };
        let earlier = LAST.with_borrow_mut(|last| {
            let offset = |end: &*const u8| (!end.is_null()).then(|| ((end.addr() - text.addr()) >> shift) as u32);
            last.bounds.clear();
            last.bounds.extend(ends.iter().map(offset));
            std::mem::replace(&mut last.subject, subject)
        });
        // SAFETY: this is the reference that was taken for the match before.
        unsafe { qjs::JS_FreeValue(context.cast(), earlier) };
    }
    outcome
}
