use jiff::ZonedDateTime;
use nocturn_tool::{Effects, ToolError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Context;
use crate::definition::{BaseTool, Json};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct TimeNow {}

/// A moment, and the user's time zone.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Now {
    /// Seconds since 1970.
    unix: i64,
    /// Local time, in RFC 3339.
    iso: String,
    /// The same moment in UTC.
    utc: String,
    /// The zone's IANA name, or its abbreviation if it has none.
    timezone: String,
    /// How far the zone is ahead of UTC.
    offset_seconds: i32,
}

impl BaseTool for TimeNow {
    const NAME: &str = "time_now";
    const DESCRIPTION: &str = "Tell the current time and the user's time zone";
    const EFFECTS: Effects = Effects::READS;
    type Output = Json<Now>;

    async fn run(self, _: &Context) -> Result<Json<Now>, ToolError> {
        let now = ZonedDateTime::now();
        let moment = now.timestamp();
        let offset = now.offset();
        Ok(Json(Now {
            unix: moment.as_second(),
            iso: format!("{:.0}", moment.display_with_offset(offset)),
            utc: format!("{moment:.0}"),
            timezone: now
                .time_zone()
                .iana_name()
                .map_or_else(|| now.strftime("%Z").to_string(), str::to_owned),
            offset_seconds: offset.seconds(),
        }))
    }
}
