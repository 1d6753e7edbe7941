//! `native.uptime`, a monotonic clock that starts with the instance rather than with the snapshot, and `native.sleep`.

use std::cell::Cell;
use std::time::{Duration, Instant};

use rquickjs::function::Func;
use rquickjs::{Ctx, Object, Result};

use super::exit;

thread_local! {
    static STARTED: Cell<Option<Instant>> = const { Cell::new(None) };
}

pub fn install(native: &Object<'_>) -> Result<()> {
    native.set("sleep", Func::from(sleep))?;
    native.set("uptime", Func::from(uptime_ms))
}

/// Starts the clock.
pub fn start() {
    STARTED.set(Some(Instant::now()));
}

/// The worker blocks, using no CPU. The host ends it if the deadline comes first.
fn sleep(ctx: Ctx<'_>, milliseconds: f64) -> Result<()> {
    exit::check(&ctx)?;
    std::thread::sleep(Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default());
    Ok(())
}

fn uptime_ms() -> f64 {
    STARTED
        .get()
        .map_or(0.0, |started| started.elapsed().as_secs_f64() * 1000.0)
}
