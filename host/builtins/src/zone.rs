//! Time zones, from a database that is built in, because a worker can open no file.

use jiff::Timestamp;
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::{TimeZone, TimeZoneDatabase};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
pub(crate) struct Args {
    zone: String,
    /// In seconds since 1970, as are the ends of a period.
    at: i64,
}

/// A stretch of time in which a zone's clocks are not changed: their seconds ahead of UTC, its start, its end, whether it
/// is summer time, and what it is called.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Period(i32, Option<i64>, Option<i64>, bool, String);

/// Whether `name` is one that `TZ` may have: a name such as `Asia/Tokyo`, an offset, or a POSIX rule.
pub fn is_time_zone(name: &str) -> bool {
    find(name).is_some()
}

pub(crate) fn find(name: &str) -> Option<TimeZone> {
    let name = name.strip_prefix(':').unwrap_or(name);
    DateTimeParser::new()
        .parse_time_zone_with(&TimeZoneDatabase::bundled(), name)
        .ok()
}

pub(crate) fn period(Args { zone, at }: &Args) -> Result<Period, String> {
    let zone = find(zone).ok_or("there is no such time zone")?;
    let at = Timestamp::from_second(*at).unwrap_or(if *at < 0 { Timestamp::MIN } else { Timestamp::MAX });
    let just_after = at.checked_add(jiff::SignedDuration::from_secs(1)).unwrap_or(at);
    let clocks = zone.to_offset_info(at);
    Ok(Period(
        clocks.offset().seconds(),
        zone.preceding(just_after).next().map(|it| it.timestamp().as_second()),
        zone.following(at).next().map(|it| it.timestamp().as_second()),
        clocks.dst().is_dst(),
        clocks.abbreviation().to_owned(),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_starts_with_its_change_of_the_clocks() {
        let (spring, autumn) = (1_711_846_800, 1_729_990_800);
        let summer = Period(7200, Some(spring), Some(autumn), true, "CEST".into());
        for at in [spring, autumn - 1] {
            assert_eq!(
                period(&Args {
                    zone: "europe/berlin".into(),
                    at
                })
                .unwrap(),
                summer
            );
        }
        assert!(
            ["UTC", ":Asia/Tokyo", "EST5EDT", "JST-9", "+05:30"]
                .into_iter()
                .all(is_time_zone)
        );
        assert!(!is_time_zone("Mars/Olympus"));
    }
}
