//! Which of a time zone's names applies.

use jiff::Timestamp;
use jiff::tz::TimeZoneDatabase;
use serde::Deserialize;

use crate::message;

#[derive(Deserialize)]
pub(crate) struct Args {
    zone: String,
    /// In seconds since 1970.
    at: i64,
}

pub(crate) fn is_daylight(Args { zone, at }: &Args) -> Result<bool, String> {
    let zone = TimeZoneDatabase::bundled().get(zone).map_err(message)?;
    let at = Timestamp::from_second(*at).unwrap_or(if *at < 0 { Timestamp::MIN } else { Timestamp::MAX });
    Ok(zone.to_offset_info(at).dst().is_dst())
}
