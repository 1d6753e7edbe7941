//! `native.compareBytes` and `native.findBytes`, which would be slow or quadratic as loops in JavaScript.

use memchr::memmem;
use rquickjs::function::Func;
use rquickjs::{Object, Result, TypedArray};

pub fn install(native: &Object<'_>) -> Result<()> {
    native.set("compareBytes", Func::from(compare))?;
    native.set("findBytes", Func::from(find))
}

/// Copies nothing, and gives no bytes for an array whose buffer is detached. `use_bytes` must run no JavaScript.
pub fn with_bytes<T>(array: &TypedArray<'_, u8>, use_bytes: impl FnOnce(&[u8]) -> T) -> T {
    // SAFETY: no JavaScript runs while the bytes are borrowed, so their buffer cannot be detached or resized.
    use_bytes(unsafe { array.as_bytes() }.unwrap_or_default())
}

/// The same, to write to.
pub fn with_bytes_mut<T>(array: &TypedArray<'_, u8>, use_bytes: impl FnOnce(&mut [u8]) -> T) -> T {
    // SAFETY: as above, and with no JavaScript running nothing else can read or write the bytes.
    use_bytes(array.as_raw().map_or(&mut [], |mut bytes| unsafe { bytes.as_mut() }))
}

fn compare(left: TypedArray<'_, u8>, right: TypedArray<'_, u8>) -> i8 {
    with_bytes(&left, |left| with_bytes(&right, |right| left.cmp(right) as i8))
}

fn find(haystack: TypedArray<'_, u8>, needle: TypedArray<'_, u8>, last: bool) -> Option<usize> {
    let search = if last { memmem::rfind } else { memmem::find };
    with_bytes(&haystack, |haystack| {
        with_bytes(&needle, |needle| search(haystack, needle))
    })
}
