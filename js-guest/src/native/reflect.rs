//! What `console.log` shows of a value, and the language gives no way to read without changing or running something.

use std::ffi::{c_int, c_void};

use rquickjs::function::Func;
use rquickjs::promise::PromiseState;
use rquickjs::{Array, Ctx, IntoJs, Object, Promise, Result, Value, qjs};

pub fn install(native: &Object<'_>) -> Result<()> {
    native.set("classOf", Func::from(class_of))?;
    native.set("iteratorSource", Func::from(iterator_source))?;
    native.set("promiseState", Func::from(promise_state))?;
    native.set("proxyTarget", Func::from(proxy_target))
}

/// The engine's own name for an object's class, which no prototype or tag can disguise.
fn class_of<'js>(ctx: Ctx<'js>, value: Value<'js>) -> Result<String> {
    let raw = ctx.as_raw().as_ptr();
    // SAFETY: the context and the value are live. The atom is owned and freed here, and the string is owned from here on.
    let name = unsafe {
        let atom = qjs::JS_GetClassName(qjs::JS_GetRuntime(raw), qjs::JS_GetClassID(value.as_raw()));
        let name = qjs::JS_AtomToString(raw, atom);
        qjs::JS_FreeAtom(raw, atom);
        Value::from_raw(ctx, name)
    };
    name.get()
}

fn proxy_target(value: Value<'_>) -> Result<Option<Object<'_>>> {
    value.as_proxy().map(rquickjs::Proxy::target).transpose()
}

fn promise_state<'js>(ctx: Ctx<'js>, promise: Promise<'js>) -> Result<Value<'js>> {
    let state = match promise.state() {
        PromiseState::Pending => "pending",
        PromiseState::Resolved => "fulfilled",
        PromiseState::Rejected => "rejected",
    };
    let result = promise.result().map(|result| result.unwrap_or_else(|_| ctx.catch()));
    vec![state.into_js(&ctx)?, result.into_js(&ctx)?].into_js(&ctx)
}

/// QuickJS's `JSMapIteratorData`, for which it has no API. The table of expressions fails if an upgrade changes it.
#[repr(C)]
struct MapIterator {
    /// `undefined` once the iterator is done.
    collection: qjs::JSValue,
    /// 0 for keys, 1 for values and 2 for entries.
    kind: c_int,
    /// Null until the first step.
    current: *const c_void,
}

/// The Map or Set behind an iterator, which of its parts the iterator gives, and whether it has given any.
fn iterator_source<'js>(ctx: Ctx<'js>, iterator: Value<'js>) -> Result<Array<'js>> {
    let source = Array::new(ctx.clone())?;
    if matches!(
        class_of(ctx.clone(), iterator.clone())?.as_str(),
        "Map Iterator" | "Set Iterator"
    ) {
        // SAFETY: an object of either class holds this struct for as long as it lives, and the collection is copied.
        let (collection, data) = unsafe {
            let data =
                &*qjs::JS_GetOpaque(iterator.as_raw(), qjs::JS_GetClassID(iterator.as_raw())).cast::<MapIterator>();
            (
                Value::from_raw(ctx.clone(), qjs::JS_DupValue(ctx.as_raw().as_ptr(), data.collection)),
                data,
            )
        };
        source.set(0, collection)?;
        source.set(1, data.kind)?;
        source.set(2, !data.current.is_null())?;
    }
    Ok(source)
}
