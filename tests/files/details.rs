//! `details` in `file_stat` and `file_list`.

use std::fs::File;
use std::os::unix::fs::symlink;
use std::time::{Duration, UNIX_EPOCH};

use super::call;
use crate::support::{Scratch, json, set_mode};

#[test]
fn details_come_only_when_they_are_asked_for() {
    let scratch = Scratch::new();
    let path = scratch.put("a", "abc");
    set_mode(&path, 0o640);
    let time = UNIX_EPOCH + Duration::from_millis(1_700_000_000_123);
    File::open(path).unwrap().set_modified(time).unwrap();
    symlink("a", scratch.mnt("link")).unwrap();
    symlink("/", scratch.mnt("out")).unwrap();

    let stat = |path, details| call(&scratch, "file_stat", json!({ "path": path, "details": details })).json();
    assert_eq!(stat("a", false), json!({ "exists": true, "isDir": false, "size": 3 }));
    let detailed = |is_link| json!({ "exists": true, "isDir": false, "size": 3, "mtime": 1_700_000_000_123_u64, "mode": 0o640, "isLink": is_link });
    assert_eq!([stat("a", true), stat("link", true)], [detailed(false), detailed(true)]);
    assert_eq!(
        stat("none", true),
        json!({ "exists": false, "isDir": false, "size": 0 })
    );

    let listing = call(&scratch, "file_list", json!({ "details": true })).json();
    let rows = listing.as_array().unwrap().iter();
    let rows = rows.map(|it| json!([it["name"], it["isDir"], it["size"], it["isLink"]]));
    assert_eq!(
        json!(rows.collect::<Vec<_>>()),
        json!([
            ["a", false, 3, false],
            ["link", false, 3, true],
            ["out", false, 0, true]
        ])
    );
    assert_eq!(listing[1]["mode"], 0o640);
}
