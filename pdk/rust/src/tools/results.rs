// Generated from host/tools by `UPDATE_GENERATED=1 cargo test generated`. DO NOT EDIT.

//! The tools' results.

use serde::{Deserialize, Serialize};

/// What became of a reminder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cancelled {
    /// The id that was given.
    pub id: String,
    /// False if no such reminder was waiting.
    pub cancelled: bool,
}

/// What was copied.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Copied {
    /// The file that was read.
    pub from: String,
    /// The file that was written.
    pub to: String,
}

/// A file or folder in a listing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry {
    /// Its name, without the folder.
    pub name: String,
    /// Whether it is a folder.
    #[serde(rename = "isDir")]
    pub is_dir: bool,
    /// Its length in bytes if it is a file, and otherwise 0.
    pub size: u64,
    /// With `details`: when it last changed, in milliseconds since 1970.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mtime: Option<i64>,
    /// With `details`: its permission bits, such as 420 for 0o644.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<u64>,
    /// With `details`: whether it is a symlink, in which case the rest is about what it points at.
    #[serde(rename = "isLink")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_link: Option<bool>,
}

/// Who the user seems to be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Identity {
    /// Their name, or nothing if they were not recognised.
    pub name: String,
    /// How sure the application is, from 0 to 1.
    pub confidence: f64,
}

/// The folder that is there now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Made {
    /// Its path.
    pub path: String,
    /// False if it was there already.
    pub created: bool,
}

/// What was moved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Moved {
    /// The path that it had.
    pub from: String,
    /// The path that it has now.
    pub to: String,
}

/// A moment, and the user's time zone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Now {
    /// Seconds since 1970.
    pub unix: i64,
    /// Local time, in RFC 3339.
    pub iso: String,
    /// The same moment in UTC.
    pub utc: String,
    /// The zone's IANA name, or its abbreviation if it has none.
    pub timezone: String,
    /// How far the zone is ahead of UTC.
    pub offset_seconds: i64,
}

/// A part of a document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Passage {
    /// Its file, from the root.
    pub file: String,
    /// The headings that it is under, as in `Garden > Roses`, or nothing.
    pub heading: String,
    /// Its text.
    pub text: String,
    /// How like the query it is, from -1 to 1.
    pub score: f64,
}

/// An answer to a ping.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pong {
    /// The host, as it was given.
    pub host: String,
    /// The address that answered.
    pub ip: String,
    /// Always true: no answer within 3 seconds is a failure.
    pub ok: bool,
    /// The round trip, in milliseconds.
    pub rtt_ms: f64,
}

/// A reminder that has not been delivered yet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reminder {
    /// What `remind_cancel` takes.
    pub id: String,
    /// When it falls due, in UTC.
    #[serde(rename = "fireAt")]
    pub fire_at: String,
    /// What it says.
    pub message: String,
    /// Its heading, which may be empty.
    pub title: String,
}

/// What was removed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Removed {
    /// The path that is gone.
    pub path: String,
    /// Always true: a path that does not exist is `not_found`.
    pub removed: bool,
}

/// What a name server said.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Resolved {
    /// The host that was looked up.
    pub host: String,
    /// The type that was asked for.
    pub r#type: String,
    /// The records, perhaps none. MX is `preference host`, and SRV is `priority weight port host`.
    pub records: Vec<String>,
}

/// An HTTP response, of any status.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Response {
    /// The status code.
    pub status: u64,
    /// The code's usual name.
    #[serde(rename = "statusText")]
    pub status_text: String,
    /// Where it came from, after redirects.
    pub url: String,
    /// Its headers in lower case, without cookies and authentication.
    pub headers: std::collections::BTreeMap<String, String>,
    /// Its body, decompressed.
    pub body: String,
    /// `base64` if the body is not UTF-8 text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<crate::Encoding>,
}

/// A reminder that has been set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scheduled {
    /// What `remind_cancel` takes.
    pub id: String,
    /// When it falls due, in UTC.
    #[serde(rename = "fireAt")]
    pub fire_at: String,
}

/// A notification on its way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sent {
    /// Always true: one that cannot be sent is a failure.
    pub sent: bool,
}

/// What is at a path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stat {
    /// Whether anything is.
    pub exists: bool,
    /// Whether it is a folder.
    #[serde(rename = "isDir")]
    pub is_dir: bool,
    /// Its length in bytes if it is a file, and otherwise 0.
    pub size: u64,
    /// With `details`: when it last changed, in milliseconds since 1970.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mtime: Option<i64>,
    /// With `details`: its permission bits, such as 420 for 0o644.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<u64>,
    /// With `details`: whether it is a symlink, in which case the rest is about what it points at.
    #[serde(rename = "isLink")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_link: Option<bool>,
}

/// A wake that has been set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Woken {
    /// The delay that it has.
    #[serde(rename = "wakeInSeconds")]
    pub wake_in_seconds: u64,
}

/// What was written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Written {
    /// The path that changed.
    pub path: String,
    /// How many bytes went into it.
    #[serde(rename = "bytesWritten")]
    pub bytes_written: u64,
}
