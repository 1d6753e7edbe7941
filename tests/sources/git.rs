//! Fetching from a repository.

use std::fs;
use std::io::Write;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use super::*;
use crate::support::{Reply, Request, Server, assert_has, json, set_mode, wait_for};

/// Answers as a git host does, through `git http-backend`.
fn smart_server(root: PathBuf) -> Server {
    Server::http(move |request: &Request| {
        let (path, query) = request.path.split_once('?').unwrap_or((&request.path, ""));
        let header = |name: &str| request.headers.get(name).cloned().unwrap_or_default();
        let mut backend = Command::new("git")
            .arg("http-backend")
            .env("GIT_PROJECT_ROOT", &root)
            .envs([
                ("GIT_HTTP_EXPORT_ALL", "1"),
                ("PATH_INFO", path),
                ("QUERY_STRING", query),
            ])
            .env("REQUEST_METHOD", &request.method)
            .env("CONTENT_TYPE", header("content-type"))
            .env("HTTP_CONTENT_ENCODING", header("content-encoding"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        backend.stdin.take().unwrap().write_all(&request.body).unwrap();
        let output = backend.wait_with_output().unwrap().stdout;
        let (head, body) = output.split_at(output.windows(4).position(|it| it == b"\r\n\r\n").unwrap() + 4);
        let kind = str::from_utf8(head)
            .unwrap()
            .lines()
            .find_map(|it| it.strip_prefix("Content-Type: "));
        kind.map_or(Reply::new(404, ""), |kind| Reply::ok(body).header("Content-Type", kind))
    })
}

#[test]
fn an_install_is_pinned_and_shown_with_its_source_and_commit() {
    let scratch = Scratch::new();
    let head = publish(&scratch, "one", "uses = ['file_read']");
    let source = url(&scratch, "greet");
    changes_nothing(&scratch, &["plugin", "install", &source]).fails(2, &head);
    install(&scratch, "plugin", &source, &[]).fails(0, &format!("Fetching {source}\n"));
    assert_eq!(greeting(&scratch), "one");
    let entry = &locked(&scratch)[0];
    assert_eq!(entry["source"], json!({ "url": source, "commit": head }));
    assert_eq!(entry["permissions"]["uses"], json!(["file_read"]));
    assert_eq!(
        show(&scratch, "plugin", "greet")["origin"],
        json!({ "url": source, "commit": head, "modified": false })
    );
    assert_has(&scratch.run(&["plugin", "list"]).ok(), &format!("{source} {head:.12}"));
    assert_has(
        &scratch.run(&["plugin", "show", "greet"]).ok(),
        &format!("{source}, commit {head}"),
    );
}

#[test]
fn a_removal_or_an_install_from_a_folder_ends_the_entry() {
    let scratch = Scratch::new();
    scratch.write("greet/beds/SKILL.md", skill("beds", "", "Dig."));
    publish(&scratch, "one", "");
    for (kind, name) in [("plugin", "greet"), ("skill", "beds")] {
        for ending in [[kind, "install", "-y", "greet"], [kind, "remove", "-y", name]] {
            install(&scratch, kind, &url(&scratch, "greet"), &[]).ok();
            assert_eq!(locked(&scratch).len(), 1);
            scratch.run(&ending).ok();
            assert_eq!(locked(&scratch).len(), 0);
        }
    }
}

#[test]
fn a_ref_is_a_branch_a_tag_or_a_commit_over_every_transport() {
    let scratch = Scratch::new();
    let first = publish(&scratch, "one", "");
    publish(&scratch, "two", "");
    git(&scratch, "greet", &["tag", "--annotate", "--message=Release", "v2"]);
    publish(&scratch, "three", "");
    git(&scratch, "greet", &["branch", "next/three"]);
    publish(&scratch, "four", "");
    git(&scratch, "greet", &["update-server-info"]);
    let root = scratch.path("greet/.git");
    let smart = smart_server(root.clone());
    let plain = Server::http(move |request| {
        let path = request.path.split('?').next().unwrap().trim_start_matches('/');
        fs::read(root.join(path)).map_or(Reply::new(404, ""), Reply::ok)
    });
    let short = format!("{first:.8}");
    for source in [url(&scratch, "greet"), smart.url("/"), plain.url("/")] {
        for (reference, word) in [
            (&*first, "one"),
            ("v2", "two"),
            (&short, "one"),
            ("next/three", "three"),
        ] {
            install(&scratch, "plugin", &source, &["--ref", reference]).ok();
            assert_has(&scratch.read("workspace/plugins/greet/plugin.js"), word);
        }
        install(&scratch, "plugin", &source, &[]).ok();
        assert_eq!(greeting(&scratch), "four");
        changes_nothing(&scratch, &["plugin", "install", "-y", &source, "--ref=absent"]).fails(1, "absent");
        changes_nothing(&scratch, &["plugin", "install", "-y", &source, "--ref=abcdef012"]).fails(1, "no commit");
    }
}

#[test]
fn a_path_chooses_a_folder_and_a_wrong_one_is_answered_with_the_right_ones() {
    let scratch = Scratch::new();
    scratch.write(
        "all/plugins/a/plugin.toml",
        "name = 'a'\nversion = '1'\n[[tools]]\nname = 'run'",
    );
    for name in ["beds", "paths"] {
        scratch.write(&format!("all/skills/{name}/SKILL.md"), skill(name, "", "Dig."));
    }
    scratch.write("all/other/SKILL.md", skill("other", "", "Dig."));
    let head = commit(&scratch, "all");
    let source = url(&scratch, "all");
    let refusal = install(&scratch, "plugin", &source, &[]);
    refusal
        .fails(2, &format!("{source} is not a plugin"))
        .fails(2, "--path can name plugins/a");
    install(&scratch, "plugin", &source, &["--path=plugins/a"]).fails(2, "An install builds nothing");
    install(&scratch, "skill", &source, &["--path=skill"]).fails(2, "no folder `skill`");
    install(&scratch, "skill", &source, &["--path=./skills/", "--only=beds"]).fails(0, "1 installed");
    install(&scratch, "skill", &source, &["--path=other/SKILL.md"]).fails(0, "1 installed");
    let paths: Vec<_> = locked(&scratch).iter().map(|it| it["source"]["path"].clone()).collect();
    assert_eq!(paths, ["skills", "other"]);
    assert_has(&scratch.run(&["skill", "list"]).ok(), &format!("{source} {head:.12}"));
    assert_has(
        &scratch.run(&["skill", "show", "beds"]).ok(),
        &format!("path skills, commit {head}"),
    );
}

#[test]
fn no_hook_filter_attribute_or_submodule_takes_part() {
    let scratch = Scratch::new();
    scratch.write("inner/file", "x");
    let inner = commit(&scratch, "inner");
    scratch.write("beds/SKILL.md", "Dig $Id$.\n");
    commit(&scratch, "beds");
    scratch.write("beds/.gitattributes", "* filter=mark ident eol=crlf export-ignore\n");
    scratch.write(
        "beds/.gitmodules",
        format!("[submodule \"inner\"]\npath = inner\nurl = {}", url(&scratch, "inner")),
    );
    git(&scratch, "beds", &["add", ".gitattributes", ".gitmodules"]);
    git(
        &scratch,
        "beds",
        &["update-index", "--add", "--cacheinfo", &format!("160000,{inner},inner")],
    );
    git(&scratch, "beds", &["commit", "--quiet", "--message=More"]);
    let mark = format!("touch {}", scratch.path("ran").display());
    for folder in ["hooks", "template/hooks", "beds/.git/hooks"] {
        for hook in ["post-checkout", "reference-transaction", "pre-auto-gc"] {
            set_mode(
                &scratch.write(&format!("{folder}/{hook}"), format!("#!/bin/sh\n{mark}\n")),
                0o755,
            );
        }
    }
    git(&scratch, "beds", &["config", "uploadpack.packObjectsHook", &mark]);
    let home = scratch.path("").display().to_string();
    scratch.write(
        "home/.gitconfig",
        format!(
            "[core]\nhooksPath = {home}/hooks\nautocrlf = true\n[init]\ntemplateDir = {home}/template\n\
             [filter \"mark\"]\nsmudge = {mark}\n[submodule]\nrecurse = true\n"
        ),
    );
    let outcome = scratch
        .nocturn(&["skill", "install", "-y", &url(&scratch, "beds")])
        .env("GIT_DIR", scratch.path("inner/.git"))
        .env("GIT_OBJECT_DIRECTORY", scratch.path("absent"))
        .run();
    outcome.fails(0, "the submodule inner is left out");
    assert_eq!(scratch.read("workspace/skills/beds/SKILL.md"), "Dig $Id$.\n");
    assert!(!scratch.path("ran").exists() && !scratch.path("workspace/skills/beds/inner").exists());
}

#[test]
fn a_url_a_ref_or_a_path_that_could_be_an_option_is_refused() {
    let scratch = Scratch::new();
    publish(&scratch, "one", "");
    let source = url(&scratch, "greet");
    for (args, words) in [
        (&[&source, "--ref=--upload-pack=touch ran"][..], "plain name"),
        (&[&source, "--ref=main:refs/heads/x"], "plain name"),
        (&[&source, "--path=../greet"], "inside the source"),
        (&[&source, "--path=--help"], "no folder `--help`"),
        (&[&source, "--path=:/*"], "no folder"),
        (&[&source, "--link"], "are for a folder"),
        (&[&source, "--follow-links"], "are for a folder"),
        (&["greet", "--ref=main"], "are for a URL"),
        (&["ssh://-V/x"], "cannot be installed from"),
        (&["git@-V:x"], "not one that git can be given"),
        (&["http://user:hunter2@127.0.0.1/x"], "has a password"),
    ] {
        let outcome = changes_nothing(&scratch, &[&["plugin", "install", "-y"], args].concat());
        assert!(!outcome.fails(2, words).stderr.contains("hunter2"));
    }
}

#[test]
fn a_link_is_copied_if_it_stays_inside_and_refused_if_it_does_not() {
    let scratch = Scratch::new();
    scratch.write("all/beds/SKILL.md", skill("beds", "", "Dig."));
    scratch.write("all/common.md", "Shared");
    symlink("../common.md", scratch.path("all/beds/common.md")).unwrap();
    commit(&scratch, "all");
    let args = ["skill", "install", "-y", &url(&scratch, "all")];
    changes_nothing(&scratch, &[&args[..], &["--path=beds"]].concat()).fails(2, "leads out of the folder of --path");
    scratch.run(&args).ok();
    assert_eq!(scratch.read("workspace/skills/beds/common.md"), "Shared");
    symlink(scratch.write("secret", "x"), scratch.path("all/beds/secret")).unwrap();
    commit(&scratch, "all");
    changes_nothing(&scratch, &args).fails(2, "`beds/secret` is a link that leads out");
}

#[test]
fn a_few_objects_that_name_a_billion_files_are_refused() {
    let scratch = Scratch::new();
    scratch.write("wide/file", "x");
    commit(&scratch, "wide");
    let mut tree = git(&scratch, "wide", &["rev-parse", "HEAD^{tree}"]);
    for _ in 0..3 {
        let listing: String = (0..1000).map(|name| format!("040000 tree {tree}\t{name}\n")).collect();
        let listing = fs::File::open(scratch.write("listing", listing)).unwrap();
        let made = scratch
            .command("git")
            .args(["-C", "wide", "mktree"])
            .stdin(listing)
            .output();
        tree = String::from_utf8(made.unwrap().stdout).unwrap().trim().to_owned();
    }
    let wide = git(&scratch, "wide", &["commit-tree", &tree, "-m", "Wide"]);
    git(&scratch, "wide", &["update-ref", "HEAD", &wide]);
    changes_nothing(&scratch, &["skill", "install", "-y", &url(&scratch, "wide")]).fails(4, "50000 entries");
}

#[test]
fn a_fetch_that_fails_says_why_and_cannot_act_on_the_terminal() {
    let scratch = Scratch::new();
    let server = Server::http(|_| Reply::new(500, "\u{1b}[2Jdown\nerror: forged").header("Content-Type", "text/plain"));
    let outcome = changes_nothing(&scratch, &["plugin", "install", "-y", &server.url("/a.git")]);
    outcome.fails(1, r"\u{1b}[2Jdown").fails(1, "\n  remote: error: forged");
    let outcome = scratch
        .nocturn(&["plugin", "install", "file:///a"])
        .env("PATH", "/absent")
        .run();
    outcome.fails(1, "git, which is not installed");
}

#[test]
fn an_interrupted_fetch_changes_nothing() {
    let scratch = Scratch::new();
    let server = Server::http(|request| {
        if !request.path.contains(".git") {
            return Reply::never();
        }
        // Git's helper outlives git for as long as it is kept waiting.
        std::thread::sleep(std::time::Duration::from_secs(20));
        Reply::new(503, "")
    });
    let digest = format!("--sha256={}", "0".repeat(64));
    fs::create_dir(scratch.path("tmp")).unwrap();
    let before = tree(&scratch.path("workspace"));
    for (seen, source) in [&[&*server.url("/a.git")][..], &[&server.url("/a.zip"), &digest]]
        .iter()
        .enumerate()
    {
        let command = scratch.nocturn(&[&["skill", "install", "-y"], *source].concat());
        let child = command.env("TMPDIR", scratch.path("tmp")).spawn();
        wait_for("the request", || (server.requests().len() > seen).then_some(()));
        kill_process(Pid::from_child(&child), [Signal::TERM, Signal::INT][seen]).unwrap();
        Outcome::of(child).fails(130, "Fetching");
        assert_eq!(tree(&scratch.path("tmp")), Tree::new());
        assert_eq!(tree(&scratch.path("workspace")), before);
    }
}
