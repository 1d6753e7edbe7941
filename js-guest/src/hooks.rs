//! The way from Rust into the prelude: the exports of `prelude/index.js`, which no program can import.

use std::cell::RefCell;

use rquickjs::function::IntoArgs;
use rquickjs::{Ctx, Exception, FromJs, Function, Object, Persistent, Result};

thread_local! {
    static HOOKS: RefCell<Option<Persistent<Object<'static>>>> = const { RefCell::new(None) };
}

/// Remembers the prelude's exports.
pub fn keep<'js>(ctx: &Ctx<'js>, exports: Object<'js>) {
    HOOKS.set(Some(Persistent::save(ctx, exports)));
}

/// Calls the function that the prelude exports as `name`.
pub fn call<'js, T: FromJs<'js>>(ctx: &Ctx<'js>, name: &str, args: impl IntoArgs<'js>) -> Result<T> {
    let hooks = HOOKS
        .with_borrow(Clone::clone)
        .ok_or_else(|| Exception::throw_internal(ctx, "no prelude"))?;
    hooks.restore(ctx)?.get::<_, Function>(name)?.call(args)
}
