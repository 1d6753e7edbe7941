//! `nocturn python`, with real installers and wheels that are made here.

use std::os::unix::fs::symlink;
use std::{env, fs};

use crate::support::{Outcome, Scratch, assert_has, json};

/// Writes a wheel to `wheels/`, with the guest's own `zipfile`.
fn wheel(scratch: &Scratch, name: &str, version: &str, needs: &str, files: &[(&str, &str)]) {
    let files = json!(files);
    let code = format!(
        "import zipfile
info = '{name}-{version}.dist-info'
files = dict({files})
files[info + '/METADATA'] = 'Metadata-Version: 2.1\\nName: {name}\\nVersion: {version}\\n{needs}'
files[info + '/WHEEL'] = 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n'
files[info + '/RECORD'] = ''.join(path + ',,\\n' for path in [*files, info + '/RECORD'])
with zipfile.ZipFile('{name}-{version}-py3-none-any.whl', 'w') as wheel:
    for path, text in files.items(): wheel.writestr(path, text)"
    );
    fs::create_dir_all(scratch.path("wheels")).unwrap();
    scratch.py(&code, &["--mnt=wheels", "--allow=file:*"]).ok();
}

/// Runs `nocturn python` where `installer` is the only one, and has only `wheels/`.
fn python(scratch: &Scratch, installer: &str, args: &[&str]) -> Outcome {
    let bin = scratch.path(installer);
    if fs::create_dir(&bin).is_ok() {
        for program in [installer, "python3"] {
            let mut found = env::split_paths(&env::var_os("PATH").unwrap())
                .map(|folder| folder.join(program))
                .collect::<Vec<_>>();
            found.retain(|path| path.exists());
            symlink(&found[0], bin.join(program)).unwrap();
        }
    }
    let wheels = scratch.path("wheels");
    let settings = format!("no-index = true\nfind-links = ['{}']", wheels.display());
    scratch
        .nocturn(&[&["python"], args].concat())
        .env("PATH", bin)
        .env("UV_CONFIG_FILE", scratch.write("uv.toml", settings))
        .env("PIP_CONFIG_FILE", "/dev/null")
        .env("PIP_NO_INDEX", "1")
        .env("PIP_FIND_LINKS", wheels)
        .run()
}

fn adds_lists_and_removes_with(installer: &str) {
    let scratch = Scratch::new();
    let python = |args: &[&str]| python(&scratch, installer, args);
    let marker = scratch.path("ran");
    let hook = format!("import os; os.mkdir('{}')", marker.display());
    let files = [
        ("top/__init__.py", "from base import VALUE"),
        ("top/fast.abi3.so", "ELF"),
        ("top.pth", &hook),
    ];
    wheel(&scratch, "top", "1.0", "Requires-Dist: base\\n", &files);
    wheel(&scratch, "base", "1.0", "", &[("base.py", "VALUE = 1")]);
    python(&["add", "top"]).fails(2, "-y");
    assert_eq!(python(&["list", "--json"]).json(), json!([]));

    let added = python(&["add", "-y", "Top"]);
    added.ok();
    assert_has(&added.stderr, "base 1.0");
    assert_has(&added.stderr, "its native code is left out");
    let value = || scratch.py("import top; print(top.VALUE)", &[]);
    assert_eq!(value().ok(), "1\n");
    scratch.py("import top.fast", &[]).fails(1, "needs native code");
    scratch
        .py("open('/packages/base.py', 'w')", &["--allow=file:**"])
        .fails(3, "read-only");
    assert!(!marker.exists());

    wheel(&scratch, "base", "2.0", "", &[("base.py", "VALUE = 2")]);
    python(&["add", "-y", "missing"]).fails(1, "nothing was added");
    python(&["add", "-y", "top"]).ok();
    assert_eq!(value().ok(), "1\n");
    python(&["add", "-y", "base>=2"]).ok();
    assert_eq!(value().ok(), "2\n");

    python(&["remove", "top"]).ok();
    value().fails(1, "nocturn python add top");
    assert_eq!(python(&["list", "--json"]).json()[0]["version"], "2.0");
}

#[test]
#[ignore = "needs uv"]
fn uv_adds_packages() {
    adds_lists_and_removes_with("uv");
}

#[test]
#[ignore = "needs pip"]
fn pip_adds_packages() {
    adds_lists_and_removes_with("pip3");
}

#[test]
fn what_cannot_be_added_is_refused_with_its_cause() {
    let scratch = Scratch::new();
    let add = |package| scratch.nocturn(&["python", "add", "-y", package]).env("PATH", "").run();
    add("numpy").fails(2, "needs native code");
    add("./setup").fails(2, "is not a package");
    add("jinja2").fails(1, "neither is installed");
    scratch
        .run(&["python", "remove", "jinja2"])
        .fails(2, "no package named");
}
