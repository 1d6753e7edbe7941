//! What the kernel keeps from a worker, as `nocturn doctor` finds it from inside one, and kernels that lack a wall.

use std::collections::BTreeMap;

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use crate::support::{Outcome, Scratch, Value, assert_has, json};

/// Runs `test` where this system call does not exist. A filter binds one thread, and the processes that it starts.
fn on_a_kernel_without(syscall: libc::c_long, test: impl FnOnce() + Send) {
    let rules = BTreeMap::from([(syscall, Vec::new())]);
    let missing = SeccompAction::Errno(libc::ENOSYS as u32);
    let filter = SeccompFilter::new(
        rules,
        SeccompAction::Allow,
        missing,
        std::env::consts::ARCH.try_into().unwrap(),
    );
    let filter = BpfProgram::try_from(filter.unwrap()).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            seccompiler::apply_filter(&filter).unwrap();
            test();
        });
    });
}

#[expect(
    unsafe_code,
    reason = "the kernel is asked directly, so that the answer owes nothing to the code under test"
)]
fn kernel_has_landlock() -> bool {
    const GET_VERSION: libc::c_uint = 1;
    // SAFETY: with this flag the call reads no memory and changes nothing.
    unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            std::ptr::null::<u8>(),
            0_usize,
            GET_VERSION,
        ) > 0
    }
}

/// The doctor, in a workspace with a vault, and with no toolchain but those in `bin/`.
fn doctor(scratch: &Scratch, flags: &[&str]) -> Outcome {
    scratch.write("workspace/vault.enc", "sealed");
    scratch
        .nocturn(&[&["doctor"], flags].concat())
        .env("PATH", scratch.path("bin"))
        .run()
}

/// The given fields of each item in `list` where `flag` is false.
fn lacking(list: &Value, flag: &str, fields: &[&str]) -> Vec<String> {
    let items = list
        .as_array()
        .unwrap()
        .iter()
        .filter(|item| !item[flag].as_bool().unwrap());
    items
        .map(|item| {
            fields
                .iter()
                .map(|it| item[it].as_str().unwrap())
                .collect::<Vec<_>>()
                .join(" ")
        })
        .collect()
}

fn unblocked(report: &Value) -> Vec<String> {
    assert_eq!(report["probes"].as_array().unwrap().len(), 16, "{report}");
    lacking(&report["probes"], "blocked", &["stage", "attempt"])
}

#[test]
fn a_worker_reaches_nothing_but_its_own_cache_entry_and_that_only_while_it_compiles() {
    let report = doctor(&Scratch::new(), &["--json"]).json();
    let missing = lacking(&report["walls"], "active", &["name"]);
    if kernel_has_landlock() {
        assert_eq!(missing, [""; 0]);
        assert_eq!(unblocked(&report), ["compiling write_own_cache"]);
    } else {
        assert_eq!(missing, ["landlock"]);
        assert_eq!(unblocked(&report), [""; 0]);
    }
}

#[test]
fn without_landlock_a_worker_reaches_no_file_at_all_and_the_doctor_says_so() {
    on_a_kernel_without(libc::SYS_landlock_create_ruleset, || {
        let outcome = doctor(&Scratch::new(), &["--json"]);
        assert_eq!(unblocked(&outcome.json()), [""; 0]);
        assert_eq!(lacking(&outcome.json()["walls"], "active", &["name"]), ["landlock"]);
        assert_has(&outcome.stderr, "warning: the wall `landlock` is missing");
    });
}

#[test]
fn without_landlock_guests_run_and_each_start_of_a_module_says_that_it_is_not_cached() {
    on_a_kernel_without(libc::SYS_landlock_create_ruleset, || {
        let scratch = Scratch::new();
        scratch.write("empty.wat", r#"(module (func (export "run")))"#);
        for _ in 0..2 {
            let outcome = scratch.call_plugin("empty.wat", &[]);
            assert_eq!(outcome.ok(), "");
            assert_has(
                &outcome.progress.concat(),
                "cannot be cached here; see `nocturn doctor`",
            );
        }
        assert_eq!(scratch.js("print(1)", &[]).ok(), "1\n");
        assert_eq!(scratch.js("", &[]).progress, [""; 0]);
    });
}

#[test]
fn without_a_required_wall_no_guest_runs() {
    for (syscall, wall) in [(libc::SYS_seccomp, "seccomp"), (libc::SYS_capset, "privileges")] {
        on_a_kernel_without(syscall, || {
            let scratch = Scratch::new();
            let words = format!("cannot confine itself ({wall}: ");
            assert_eq!(scratch.js("print('ran')", &[]).fails(1, &words).stdout, "");
            assert_has(&doctor(&scratch, &[]).fails(1, &words).stdout, "TOOLCHAIN");
        });
    }
}

#[test]
fn the_doctor_names_the_folders_and_each_toolchain_or_how_to_get_it() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("bin")).unwrap();
    // Asked for its version, nocturn answers as cargo would. Asked what Go is, it fails.
    for name in ["bin/cargo", "bin/go"] {
        std::os::unix::fs::symlink(crate::support::BINARY, scratch.path(name)).unwrap();
    }
    let report = doctor(&scratch, &["--json"]).json();
    assert_eq!(report["workspace"], json!(scratch.path("workspace")));
    assert_has(report["cache"].as_str().unwrap(), "cache/nocturn");
    assert_eq!(
        lacking(&report["toolchains"], "found", &["name"]),
        ["wasm32-unknown-unknown", "go", "node", "npm"]
    );
    let text = doctor(&scratch, &[])
        .ok()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    for line in [
        "seccomp active",
        "open the vault blocked blocked",
        "cargo found nocturn",
        "go missing install Go",
    ] {
        assert_has(&text, line);
    }
}

#[test]
fn a_cache_that_cannot_be_written_is_named_by_the_doctor_and_on_each_start() {
    let scratch = Scratch::new();
    let file = scratch.write("empty.wat", r#"(module (func (export "run")))"#);
    let run = |args| {
        scratch
            .nocturn(args)
            .env("XDG_CACHE_HOME", &file)
            .env("PATH", scratch.path("bin"))
            .run()
    };
    run(&["doctor"]).fails(0, "the cache folder cannot be written");
    assert_has(
        &run(&["call", "--plugin", "empty.wat", "run"]).progress.concat(),
        "cannot be cached",
    );
}
