//! A disk that takes no more. Each test checks that the write really failed, so none passes where its fault has no effect.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use rustix::process::{Resource, Rlimit, geteuid, setrlimit};
use rustix::thread::{CapabilitySet, remove_capability_from_bounding_set};
use walkdir::WalkDir;

use super::stores::{MORE_STORES, STORES, Store};
use super::{limited_scratch, report, time_limit};
use crate::support::{Nocturn, Outcome, Scratch, assert_has, embedded_under};

/// Grants that an install drops, but only if it succeeds.
const BYSTANDER: [&str; 4] = ["grants", "add", "net:a.example", "--for=skill:s"];

/// Has `under_fault` run a write, which must fail for `reason` and change nothing, and then work once the fault is over.
fn survives(scratch: &Scratch, store: &Store, reason: &str, under_fault: impl FnOnce(Nocturn) -> Outcome) {
    store.fill(scratch, 3);
    scratch.run(&BYSTANDER).ok();
    // This leaves the log room for the write's own lines, so that it is the write which meets the fault.
    fs::write(scratch.path("workspace/audit.jsonl"), "\n").unwrap();
    let write = (store.write)(scratch, 4);
    let before = files(scratch);
    let outcome = under_fault(write);
    assert!((1..=4).contains(&outcome.status), "{}:\n{outcome}", store.name);
    assert_has(
        &format!("{}:\n{outcome}", store.name).to_lowercase(),
        &reason.to_lowercase(),
    );
    assert!(
        files(scratch) == before,
        "{} changed the workspace:\n{outcome}",
        store.name
    );
    (store.write)(scratch, 4).run().ok();
    assert_eq!((store.read)(scratch), 4);
}

/// Every file in the workspace with its content, but for the log and the locks.
fn files(scratch: &Scratch) -> Vec<(PathBuf, Vec<u8>)> {
    let paths = WalkDir::new(scratch.path("workspace"))
        .sort_by_file_name()
        .into_iter()
        .map(|it| it.unwrap().into_path());
    let files =
        paths.filter(|path| path.is_file() && path.extension().is_none_or(|end| end != "jsonl" && end != "lock"));
    files.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

/// Lets no file grow past a few lines of the log.
fn limit_file_size() -> rustix::io::Result<()> {
    setrlimit(
        Resource::Fsize,
        Rlimit {
            current: Some(700),
            maximum: None,
        },
    )
}

#[test]
fn a_write_past_the_limit_on_file_size_is_an_error_that_keeps_the_old_data() {
    // No guest starts under so low a limit, because its memory's image is a file too. A really full disk lets one start.
    let stores = Vec::from_iter(STORES.iter().filter(|store| !store.name.contains("script")));
    for store in &stores {
        survives(&limited_scratch(), store, "File too large", |write| {
            write.after(limit_file_size).run()
        });
    }
    report(format!(
        "ulimit -f: {} kinds of write failed with the cause, and changed nothing",
        stores.len()
    ));
}

#[test]
fn a_script_that_cannot_start_under_the_limit_on_file_size_says_so() {
    let scratch = limited_scratch();
    let script = scratch.nocturn(&["run", "-e", "print(1)"]);
    script.after(limit_file_size).run().fails(1, "File too large");
}

#[test]
fn an_append_that_does_not_fit_is_taken_back() {
    let scratch = limited_scratch();
    scratch.put("a", "old");
    let content = format!("--arg=content={}", "new".repeat(1000));
    let append = scratch.nocturn(&[
        "call",
        "file_write",
        "--arg=path=a",
        "--arg=append=true",
        &content,
        "--allow=file:a",
    ]);
    append.after(limit_file_size).run().fails(4, "File too large");
    assert_eq!(scratch.get("a"), "old");
}

#[test]
fn a_write_to_a_read_only_folder_is_an_error_that_keeps_the_old_data() {
    let obey_modes = || match geteuid().is_root() {
        true => remove_capability_from_bounding_set(CapabilitySet::DAC_OVERRIDE),
        false => Ok(()),
    };
    for store in &STORES {
        let scratch = limited_scratch();
        let set_modes = |mode| {
            let entries = WalkDir::new(scratch.path("workspace")).into_iter().flatten();
            let mut folders = entries.filter(|entry| entry.file_type().is_dir());
            folders
                .try_for_each(|folder| fs::set_permissions(folder.path(), Permissions::from_mode(mode)))
                .unwrap();
        };
        survives(&scratch, store, "Permission denied", |write| {
            set_modes(0o500);
            let outcome = write.after(obey_modes).run();
            set_modes(0o700);
            outcome
        });
    }
    report(format!(
        "read-only folders: {} kinds of write failed with the cause, and changed nothing",
        STORES.len()
    ));
}

/// A small file system of its own for a workspace.
struct Disk(Scratch);

impl Disk {
    fn new() -> Self {
        let disk = Self(limited_scratch());
        disk.run("mount", &["-t", "tmpfs", "-o", "size=1m", "tmpfs"]);
        disk
    }

    fn run(&self, program: &str, args: &[&str]) {
        assert!(
            Command::new(program)
                .args(args)
                .arg(self.0.path("workspace"))
                .status()
                .unwrap()
                .success()
        );
    }

    /// Runs `command` with no byte free.
    fn while_full(&self, command: Nocturn) -> Outcome {
        let path = self.0.path("workspace/ballast");
        let mut ballast = File::create(&path).unwrap();
        assert_eq!(
            io::copy(&mut io::repeat(1), &mut ballast).unwrap_err().kind(),
            ErrorKind::StorageFull
        );
        let outcome = command.run();
        fs::remove_file(path).unwrap();
        outcome
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        self.run("umount", &["--lazy"]);
    }
}

#[test]
#[ignore = "needs unshare, and leave to make a user namespace"]
fn a_disk_that_is_really_full_or_read_only_gives_an_error_and_keeps_the_old_data() {
    embedded_under(&["unshare", "--map-root-user", "--mount"], time_limit(), async |_| {
        for store in &STORES {
            let disk = Disk::new();
            survives(&disk.0, store, "No space left", |write| disk.while_full(write));
            let disk = Disk::new();
            survives(&disk.0, store, "Read-only file system", |write| {
                disk.run("mount", &["--options-mode=ignore", "-o", "remount,bind,ro"]);
                let outcome = write.run();
                disk.run("mount", &["--options-mode=ignore", "-o", "remount,bind,rw"]);
                outcome
            });
        }
        // This program ignores the error of its write, so the end of its run has to give the cause.
        let disk = Disk::new();
        survives(&disk.0, &MORE_STORES[0], "No space left", |write| {
            disk.while_full(write)
        });
        // Removing something is how a user makes room.
        let disk = Disk::new();
        let plugins = STORES.iter().find(|store| store.name == "plugin install").unwrap();
        plugins.fill(&disk.0, 1);
        disk.while_full(disk.0.nocturn(&["plugin", "remove", "p", "--yes"]))
            .ok();
        report(format!(
            "a full and a read-only tmpfs: {} kinds of write failed, and changed nothing",
            STORES.len()
        ));
    });
}
