//! Things under the root that are not what they seem.

use std::fs;
use std::os::unix::fs::symlink;
use std::sync::atomic::{AtomicBool, Ordering};

use nocturn::Answer;
use rustix::fs::inotify::WatchFlags;
use rustix::fs::{CWD, FileType, Mode, OFlags, RenameFlags, inotify, makedev, mknodat, renameat_with};
use rustix::io::Errno;

use super::{count, embedded, limited_scratch, report};
use crate::support::{PATIENCE, Scratch, json, within};

fn is_never_opened(kind: FileType) {
    let scratch = limited_scratch();
    // As a device, it is another /dev/zero.
    mknodat(CWD, scratch.mnt("special"), kind, Mode::RWXU, makedev(1, 5)).unwrap();
    symlink("special", scratch.mnt("link")).unwrap();
    let open = |flags| rustix::fs::open(scratch.mnt("special"), flags | OFlags::CLOEXEC, Mode::empty());
    // With this end open, a FIFO could be opened for writing at once.
    let _reader = open(OFlags::NONBLOCK);
    let events = inotify::init(inotify::CreateFlags::NONBLOCK | inotify::CreateFlags::CLOEXEC).unwrap();
    let has_events = || rustix::io::read(&events, &mut [0; 4096]) != Err(Errno::AGAIN);
    inotify::add_watch(&events, scratch.mnt("special"), WatchFlags::OPEN).unwrap();
    // Older kernels report even a look at the metadata as an open, so there only a writer can be told from it.
    drop(open(OFlags::PATH));
    if has_events() {
        inotify::add_watch(&events, scratch.mnt("special"), WatchFlags::CLOSE_WRITE).unwrap();
    }
    let call = |tool, args| scratch.call(tool, args, &["--allow=file:*"]);
    for path in ["special", "link"] {
        call("file_read", json!({ "path": path })).fails(1, "not a regular file");
        call("file_list", json!({ "path": path })).fails(1, "not a folder");
        for append in [false, true] {
            call("file_write", json!({ "path": path, "content": "x", "append": append }))
                .fails(1, "not a regular file");
        }
    }
    call("file_search", json!({ "pattern": "*" })).ok();
    assert_eq!(call("file_list", json!({})).json().as_array().unwrap().len(), 2);
    assert!(!has_events(), "the {kind:?} was opened");
    // The watch does see an open, of whatever can be opened at all.
    let could_open = open(OFlags::WRONLY | OFlags::NONBLOCK).is_ok();
    assert_eq!(has_events(), could_open);
    assert!(could_open || kind != FileType::Fifo);
}

#[test]
fn a_fifo_or_a_socket_is_refused_without_being_touched() {
    is_never_opened(FileType::Fifo);
    is_never_opened(FileType::Socket);
}

#[test]
fn a_program_that_waits_to_write_to_a_fifo_is_not_woken_by_a_read() {
    let scratch = limited_scratch();
    let pipe = scratch.mnt("pipe");
    mknodat(CWD, &pipe, FileType::Fifo, Mode::RWXU, 0).unwrap();
    let writer = std::thread::spawn(move || fs::write(pipe, "for its own reader"));
    scratch
        .call("file_read", json!({ "path": "pipe" }), &[])
        .fails(1, "not a regular file");
    assert!(!writer.is_finished());
    assert_eq!(
        within(PATIENCE, move || scratch.get("pipe")).as_deref(),
        Some("for its own reader")
    );
}

#[test]
#[ignore = "only root can make a device"]
fn a_device_is_refused_without_being_touched() {
    is_never_opened(FileType::CharacterDevice);
}

/// Makes the folder `open`, and a symlink `decoy` to `target`. Both have a file `a`. The result swaps them.
fn decoy(scratch: &Scratch, target: &str) -> impl Fn() + Send + Sync + use<> {
    scratch.put("open/a", "public");
    scratch.put(&format!("{target}/a"), "private");
    let folder = scratch.mnt("open");
    let link = scratch.mnt("decoy");
    symlink(target, &link).unwrap();
    move || renameat_with(CWD, &folder, CWD, &link, RenameFlags::EXCHANGE).unwrap()
}

fn assert_untouched(scratch: &Scratch, target: &str) {
    assert_eq!(fs::read_dir(scratch.mnt(target)).unwrap().count(), 1);
    assert_eq!(scratch.get(&format!("{target}/a")), "private");
}

/// A folder outside the root, and one inside it that a rule denies.
const TARGETS: [&str; 2] = ["../../outside", "denied"];

#[test]
fn a_folder_swapped_for_a_symlink_after_the_ruling_fails_the_change() {
    let changes = [
        ("file_write", json!({ "path": "open/a", "content": "x" })),
        ("file_write", json!({ "path": "open/new/a", "content": "x" })),
        (
            "file_write",
            json!({ "path": "open/a", "content": "x", "append": true }),
        ),
        ("file_remove", json!({ "path": "open/a" })),
        ("file_move", json!({ "from": "open/a", "to": "free" })),
        ("file_move", json!({ "from": "free", "to": "open/a" })),
    ];
    embedded(async |_| {
        for (target, (tool, args)) in TARGETS
            .iter()
            .flat_map(|target| changes.iter().map(move |it| (target, it)))
        {
            let scratch = limited_scratch();
            let swap = decoy(&scratch, target);
            scratch.put("free", "");
            let approver = move |_| {
                swap();
                std::future::ready(Answer::Once)
            };
            let workspace = scratch
                .builder()
                .allow("file:free")
                .deny("file:denied/**")
                .approver(approver)
                .open()
                .unwrap();
            let error = workspace.call(tool, &args.to_string()).await.unwrap_err();
            assert!(
                scratch.mnt("open").is_symlink() && matches!(error.code(), "failed" | "not_found"),
                "{tool} {args}: {error}"
            );
            assert_untouched(&scratch, target);
        }
    });
}

#[test]
fn a_folder_that_keeps_being_swapped_never_leads_a_write_or_a_read_astray() {
    for target in TARGETS {
        let scratch = limited_scratch();
        let is_over = AtomicBool::new(false);
        let rounds = count(200, 5000);
        let swap = decoy(&scratch, target);
        let code = format!(
            "const seen = new Set(); let [written, refused] = [0, 0];
             while (written + refused < {rounds} || !written || !refused) {{
               await nocturn.fs.writeFile('open/a', 'public').then(() => written++, () => refused++);
               await nocturn.fs.readFile('open/a').then((text) => seen.add(text), () => {{}});
             }}
             print(JSON.stringify({{ written, refused, leaked: seen.has('private') }}))"
        );
        let outcome = std::thread::scope(|scope| {
            scope.spawn(|| {
                while !is_over.load(Ordering::Relaxed) {
                    swap();
                    std::thread::sleep(std::time::Duration::from_micros(50));
                }
            });
            let outcome = scratch.js(&code, &["--allow=file:open/*", "--timeout=10m"]);
            is_over.store(true, Ordering::Relaxed);
            outcome
        });
        let tally = outcome.json();
        assert_untouched(&scratch, target);
        // Whatever is under the root may be read.
        assert!(target == "denied" || tally["leaked"] == false);
        report(format!(
            "swaps for a symlink to {target}: {} writes landed, {} failed, none strayed",
            tally["written"], tally["refused"]
        ));
    }
}
