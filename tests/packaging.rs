//! What `scripts/package.py` makes, installed and run as its users would, with nothing of the checkout in reach.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{BINARY, Nocturn, Outcome, Scratch, assert_has, repository, wait_for};

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[track_caller]
fn run(scratch: &Scratch, program: impl AsRef<Path>, args: &[&str]) -> Outcome {
    let mut command = scratch.command(program);
    command.args(args);
    Nocturn::new(command).run()
}

/// Checks the `nocturn` at `program` with the demo, both interpreters, stdin and a status.
fn try_out(scratch: &Scratch, program: &Path) {
    let mut demo = scratch.command("examples/demo.sh");
    demo.env("NOCTURN", program);
    assert_has(&Nocturn::new(demo).run().ok(), "out/index.md");
    let mut python = scratch.command(program);
    python.args(["run", "--lang=python", "-e", "print(input() * 2); exit(7)"]);
    let outcome = Nocturn::new(python).stdin("ab").run();
    assert_eq!((outcome.status, outcome.stdout.as_str()), (7, "abab\n"), "{outcome}");
}

#[test]
#[ignore = "needs Python, uv, npm and strip"]
fn the_tarball_the_wheel_and_the_npm_package_run_the_demo() {
    let scratch = Scratch::new();
    let made = run(
        &scratch,
        repository("scripts/package.py"),
        &["--binary", BINARY, "--out=dist"],
    )
    .ok();
    let [tarball, wheel, native, launcher] = made.lines().collect::<Vec<_>>()[..] else {
        panic!("it made:\n{made}");
    };
    fs::create_dir(scratch.path("plugins")).unwrap();
    for (from, to) in [("examples", "."), ("plugins/tasks", "plugins")] {
        run(&scratch, "cp", &["-R", repository(from).to_str().unwrap(), to]).ok();
    }

    run(&scratch, "tar", &["-xzf", tarball]).ok();
    let folder = scratch.path(tarball.trim_start_matches("dist/").trim_end_matches(".tar.gz"));
    let size = |path: PathBuf| path.metadata().unwrap().len();
    assert!(size(folder.join("nocturn")) < size(BINARY.into()) || !cfg!(debug_assertions));
    assert!(size(folder.join("NOTICE")) > 0 && size(folder.join("host/python/guest/LICENSE")) > 0);
    let version = format!("nocturn {VERSION}\n");
    assert_eq!(run(&scratch, folder.join("nocturn"), &["--version"]).ok(), version);

    let local = ["--offline", "--no-index", "--no-cache", "--find-links=dist"];
    assert_eq!(
        run(&scratch, "uvx", &[&local[..], &["nocturn", "--version"]].concat()).ok(),
        version
    );
    run(&scratch, "uv", &[&["tool", "install", wheel], &local[..]].concat()).ok();
    try_out(&scratch, &scratch.path("home/.local/bin/nocturn"));

    let npm = |package: &str| {
        let package = format!("./{package}");
        run(
            &scratch,
            "npm",
            &["install", "--offline", "--no-audit", "--ignore-scripts", &package],
        )
        .ok()
    };
    scratch.write("package.json", "{}");
    let installed = scratch.path("node_modules/.bin/nocturn");
    npm(launcher);
    run(&scratch, &installed, &[]).fails(1, "which has the program, is not installed");
    npm(native);
    assert_eq!(
        run(&scratch, "npx", &["--offline", "nocturn", "--version"]).ok(),
        version
    );
    try_out(&scratch, &installed);

    // Ctrl-C reaches the program, and is not taken by Node.js.
    let mut endless = scratch.command(&installed);
    endless.args([
        "run",
        "--allow=file:a",
        "-e",
        "await nocturn.fs.writeFile('a', ''); for (;;);",
    ]);
    let child = Nocturn::new(endless).spawn();
    wait_for("the script to start", || scratch.mnt("a").exists().then_some(()));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(Outcome::of(child).status, 130);
}

#[test]
#[ignore = "needs Python"]
fn a_file_that_is_no_program_is_not_packaged() {
    let scratch = Scratch::new();
    scratch.write("nocturn", "#!/bin/sh\n");
    run(
        &scratch,
        repository("scripts/package.py"),
        &["--binary=nocturn", "--out=dist"],
    )
    .fails(1, "is not a program for");
    assert!(!scratch.path("dist").exists());
}

/// An install from the crates has only the files that their packages list.
#[test]
fn the_crates_have_both_interpreters() {
    for (package, guest) in [("nocturn-sandbox", "quickjs/"), ("nocturn-python", "guest/")] {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["package", "--list", "--offline", "--allow-dirty", "--package", package]);
        cargo.current_dir(repository(""));
        let listing = Nocturn::new(cargo).run().ok();
        let is_guest = |line: &str| line.starts_with(guest) && line.contains(".wasm");
        assert!(listing.lines().any(is_guest), "{package} has only:\n{listing}");
    }
}
