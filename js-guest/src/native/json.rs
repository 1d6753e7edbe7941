//! Short cuts through JSON, which every tool call takes, and which is most of what many scripts do.

use std::ffi::{c_char, c_void};
use std::fmt::Write;

use rquickjs::atom::PredefinedAtom;
use rquickjs::function::{Func, This};
use rquickjs::{Array, Atom, CString, Ctx, Error, Exception, Function, IntoAtom, Object, Result, Value, qjs};

/// Deeper values are left to QuickJS, which knows when the stack runs out.
const MAX_DEPTH: usize = 64;

pub fn install<'js>(native: &Object<'js>) -> Result<()> {
    let plain_class = class_of(native);
    let compact = move |ctx: Ctx<'js>, value| {
        let mut writer = Writer::new(&ctx, plain_class);
        let has_form = writer.value(PredefinedAtom::Empty, &value)?;
        has_form
            .then(|| rquickjs::String::from_str(ctx.clone(), &writer.json))
            .transpose()
    };
    native.set("compactJson", Func::from(compact))
}

/// The JSON of an object literal, with no JavaScript string made on the way.
pub fn of_literal(literal: &Object<'_>) -> Result<String> {
    let mut writer = Writer::new(literal.ctx(), class_of(literal));
    writer.json.reserve(128);
    writer.object(literal)?;
    Ok(writer.json)
}

/// `JSON.stringify` with one argument. QuickJS allocates a string for every key, index and value that it writes, so plain
/// data is written here, and only the rest by QuickJS.
struct Writer<'a, 'js> {
    ctx: &'a Ctx<'js>,
    plain_class: qjs::JSClassID,
    /// The objects that are being written, which their callers keep alive.
    ancestors: Vec<qjs::JSValue>,
    json: String,
}

impl<'a, 'js> Writer<'a, 'js> {
    fn new(ctx: &'a Ctx<'js>, plain_class: qjs::JSClassID) -> Self {
        Self {
            ctx,
            plain_class,
            ancestors: Vec::new(),
            json: String::new(),
        }
    }

    /// Writes a value that is held under `key`, and says whether JSON has a form for it.
    fn value(&mut self, key: impl IntoAtom<'js>, value: &Value<'js>) -> Result<bool> {
        match self.converter(value)? {
            Some(to_json) => self.converted(&to_json.call((This(value), key.into_atom(self.ctx)?.to_js_string()?))?),
            None => self.converted(value),
        }
    }

    /// The value's `toJSON`.
    fn converter(&self, value: &Value<'js>) -> Result<Option<Function<'js>>> {
        if !value.is_object() && !value.is_big_int() {
            return Ok(None);
        }
        // SAFETY: the context and the value are live, and the result is owned. rquickjs reads no property of a BigInt.
        let found = unsafe {
            let found = qjs::JS_GetProperty(self.ctx.as_raw().as_ptr(), value.as_raw(), PredefinedAtom::ToJSON as _);
            Value::from_raw(self.ctx.clone(), found)
        };
        if found.is_exception() {
            Err(Error::Exception)
        } else {
            Ok(found.into_function())
        }
    }

    /// Writes a value whose `toJSON` has had its turn.
    fn converted(&mut self, value: &Value<'js>) -> Result<bool> {
        if let Some(integer) = value.as_int() {
            // A `String` takes whatever it is given.
            let _ = write!(self.json, "{integer}");
        } else if let Some(string) = value.as_string() {
            self.string(string)?;
        } else if let Some(truth) = value.as_bool() {
            self.json.push_str(if truth { "true" } else { "false" });
        } else if value.is_null() {
            self.json.push_str("null");
        } else if self.ancestors.contains(&value.as_raw()) {
            return Err(Exception::throw_type(self.ctx, "circular reference"));
        } else if let Some(object) = value.as_object().filter(|object| self.is_plain(object)) {
            self.ancestors.push(value.as_raw());
            match object.as_array() {
                Some(array) => self.array(array)?,
                None => self.object(object)?,
            }
            self.ancestors.pop();
        } else if value.is_object() || value.is_big_int() {
            // Or QuickJS would look for a `toJSON` again.
            let stand_in = Object::new(self.ctx.clone())?;
            let value = value.clone();
            stand_in.prop(
                PredefinedAtom::ToJSON,
                Function::new(self.ctx.clone(), move || value.clone())?,
            )?;
            return self.leave_to_quickjs(&stand_in);
        } else {
            return self.leave_to_quickjs(value);
        }
        Ok(true)
    }

    fn is_plain(&self, object: &Object<'js>) -> bool {
        self.ancestors.len() < MAX_DEPTH && (object.is_array() || class_of(object) == self.plain_class)
    }

    fn array(&mut self, array: &Array<'js>) -> Result<()> {
        self.json.push('[');
        for index in 0..array.len() {
            if index > 0 {
                self.json.push(',');
            }
            if !self.value(index as u32, &array.get(index)?)? {
                self.json.push_str("null");
            }
        }
        self.json.push(']');
        Ok(())
    }

    fn object(&mut self, object: &Object<'js>) -> Result<()> {
        self.json.push('{');
        let first = self.json.len();
        for key in object.keys::<Atom>() {
            let key = key?;
            let start = self.json.len();
            if start > first {
                self.json.push(',');
            }
            self.string(&key.to_js_string()?)?;
            self.json.push(':');
            let value = object.get(key.clone())?;
            if !self.value(key, &value)? {
                self.json.truncate(start);
            }
        }
        self.json.push('}');
        Ok(())
    }

    fn string(&mut self, string: &rquickjs::String<'js>) -> Result<()> {
        let bytes = CString::from_string(string.clone())?;
        let needs_escape = |text: &str| text.bytes().any(|byte| matches!(byte, ..b' ' | b'"' | b'\\'));
        // Half of a surrogate pair, which needs an escape too, is not UTF-8.
        match str::from_utf8(bytes.as_bytes()) {
            Ok(text) if !needs_escape(text) => {
                self.json.push('"');
                self.json.push_str(text);
                self.json.push('"');
                Ok(())
            }
            _ => self.leave_to_quickjs(string).map(drop),
        }
    }

    fn leave_to_quickjs(&mut self, value: &Value<'js>) -> Result<bool> {
        let Some(json) = self.ctx.json_stringify(value)? else {
            return Ok(false);
        };
        self.json.push_str(&json.to_cstring()?.validate()?);
        Ok(true)
    }
}

fn class_of(value: &Value<'_>) -> qjs::JSClassID {
    // SAFETY: the value is live.
    unsafe { qjs::JS_GetClassID(value.as_raw()) }
}

/// Takes the place of `strtod`, which QuickJS uses only for a number that `JSON.parse` has checked. The C library's
/// works in 128-bit floats, which WebAssembly has to emulate.
#[unsafe(no_mangle)]
unsafe extern "C" fn quickjs_json_number(text: *const c_char, _end: *mut c_void) -> f64 {
    // SAFETY: the text ends with a zero, at which the search stops, and all that comes before is ASCII.
    let number = unsafe {
        let is_part = |index: &usize| matches!(*text.add(*index) as u8, b'0'..=b'9' | b'+' | b'-' | b'.' | b'e' | b'E');
        str::from_utf8_unchecked(std::slice::from_raw_parts(
            text.cast(),
            (0..).take_while(is_part).count(),
        ))
    };
    // If the search went beyond the number, the next token is a syntax error.
    number.parse().unwrap_or(f64::NAN)
}
