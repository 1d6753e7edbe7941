//! Local time. `native.setTimeZone` chooses the zone, and `engine_hooks.h` has QuickJS's `Date` ask here for its offsets.

use std::cell::RefCell;
use std::ffi::c_int;
use std::ops::Range;

use rquickjs::function::Func;
use rquickjs::{Object, Result};

use crate::host;

const DAY: i64 = 24 * 60 * 60;

struct Zone {
    /// As a JSON string.
    name: String,
    /// The stretches of time that were last asked about, each with its offset, the latest first. All are in seconds.
    periods: Vec<(Range<i64>, c_int)>,
}

/// How many periods are remembered. Finding a local time looks at up to three.
const REMEMBERED: usize = 8;

thread_local! {
    /// `None` is UTC.
    static ZONE: RefCell<Option<Zone>> = const { RefCell::new(None) };
}

pub fn install(native: &Object<'_>) -> Result<()> {
    native.set("setTimeZone", Func::from(set))
}

fn set(name: Option<rquickjs::String<'_>>) -> Result<()> {
    let json = name
        .map(|name| name.ctx().json_stringify(name.clone()))
        .transpose()?
        .flatten();
    let name = json.map(|json| json.to_string()).transpose()?;
    ZONE.set(name.map(|name| Zone {
        name,
        periods: Vec::new(),
    }));
    Ok(())
}

impl Zone {
    fn offset(&mut self, seconds: i64) -> c_int {
        if let Some((_, offset)) = self.periods.iter().find(|(period, _)| period.contains(&seconds)) {
            return *offset;
        }
        let response = host::compute(&format!(r#"zonePeriod {{"zone":{},"at":{seconds}}}"#, self.name), &[]);
        // As in Node, a name that is no zone's means UTC.
        let (period, offset) = read_period(&response).unwrap_or((i64::MIN..i64::MAX, 0));
        self.periods.truncate(REMEMBERED - 1);
        self.periods.insert(0, (period, offset));
        offset
    }
}

/// Reads `[offset, from, until]`.
fn read_period(response: &[u8]) -> Option<(Range<i64>, c_int)> {
    let list = str::from_utf8(response)
        .ok()?
        .trim_end()
        .strip_prefix('[')?
        .strip_suffix(']')?;
    let mut numbers = list.split(',').map(|number| number.parse::<i64>().ok());
    let offset = numbers.next()??.try_into().ok()?;
    Some((
        numbers.next()?.unwrap_or(i64::MIN)..numbers.next()?.unwrap_or(i64::MAX),
        offset,
    ))
}

/// In whole minutes, which is all that QuickJS can hold.
#[unsafe(no_mangle)]
extern "C" fn quickjs_utc_offset(seconds: i64) -> c_int {
    ZONE.with_borrow_mut(|zone| zone.as_mut().map_or(0, |zone| zone.offset(seconds) / 60 * 60))
}

/// A time that the clocks showed twice is the first of the two, and one that they skipped has the offset from before.
#[unsafe(no_mangle)]
extern "C" fn quickjs_instant_of(local_milliseconds: f64) -> f64 {
    let local = (local_milliseconds / 1000.0).floor() as i64;
    let [before, after] = [-DAY, DAY].map(|shift| quickjs_utc_offset(local.saturating_add(shift)));
    let fits = |offset: c_int| quickjs_utc_offset(local.saturating_sub(offset.into())) == offset;
    let offset = if before == after || fits(before) || !fits(after) {
        before
    } else {
        after
    };
    local_milliseconds - f64::from(offset) * 1000.0
}
