//! A deny or an ask holds however a path is spelt, and a rule that cannot mean what it seems to says so.

use std::os::unix::fs::symlink;

use crate::support::{Scratch, assert_has, json};

/// `current` leads to a release, whose `conf` leads on to a common folder. `.env` leads to a file by way of `latest`.
fn linked() -> Scratch {
    let scratch = Scratch::new();
    for file in [
        "releases/3/app",
        "common/conf/db",
        "vault/env",
        "apps/a/keep",
        "other/keep",
    ] {
        scratch.put(file, "old");
    }
    let links = [
        ("current", "releases/3"),
        ("releases/3/conf", "../../common/conf"),
        (".env", "latest"),
        ("latest", "vault/env"),
        ("apps/a/id.KEY", "../../other/key"),
        ("unrelated", "other"),
    ];
    for (link, target) in links {
        symlink(target, scratch.mnt(link)).unwrap();
    }
    scratch
}

#[test]
fn a_deny_holds_under_every_name_that_symlinks_give_a_path() {
    let scratch = linked();
    for (rule, paths) in [
        (
            "file:current/**",
            &["current/app", "releases/3/app", "releases/3/new/file", "common/conf/db"][..],
        ),
        (
            "file:Current/conf/*",
            &["current/conf/db", "releases/3/conf/db", "common/conf/db"],
        ),
        ("file:.env", &[".env", "latest", "vault/env"]),
        ("file:**/*.key", &["apps/a/id.KEY", "other/key", "unrelated/key"]),
        ("file:**/unrelated/keep", &["unrelated/keep", "other/keep"]),
    ] {
        let flags = ["--allow", "file:*", "--deny", rule];
        for path in paths {
            scratch.try_write(path, &flags).fails(3, rule);
            scratch
                .try_write(path, &[&flags[..], &["--preview", "-y"]].concat())
                .fails(3, rule);
        }
        scratch.try_write("releases/4/app", &flags).ok();
    }
    for file in ["releases/3/app", "common/conf/db", "vault/env", "other/keep"] {
        assert_eq!(scratch.get(file), "old");
    }
}

#[test]
fn what_a_named_link_leads_to_can_be_neither_removed_nor_moved() {
    let scratch = linked();
    let flags = ["--allow", "file:*", "--deny", "file:.env"];
    for (tool, args) in [
        ("file_remove", json!({ "path": "vault/env" })),
        ("file_move", json!({ "from": "vault", "to": "moved" })),
        ("file_move", json!({ "from": "other/keep", "to": "vault/env" })),
    ] {
        scratch.call(tool, args, &flags).fails(3, "file:.env");
    }
    assert_eq!(scratch.get(".env"), "old");
}

#[test]
fn no_guest_can_remove_move_or_replace_a_link_that_a_rule_depends_on() {
    for list in ["deny", "ask"] {
        let scratch = linked();
        scratch.configure(&format!("[gate]\n{list} = ['file:current/conf/**', 'file:.env']"));
        for (tool, args) in [
            ("file_remove", json!({ "path": "current" })),
            ("file_remove", json!({ "path": "latest" })),
            ("file_move", json!({ "from": "current", "to": "elsewhere" })),
            ("file_move", json!({ "from": "other/keep", "to": "current" })),
            ("file_move", json!({ "from": "releases", "to": "elsewhere" })),
        ] {
            scratch
                .call(tool, args, &["--allow", "file:*"])
                .fails(3, &format!("a symlink that `[gate] {list} file:"));
        }
        scratch
            .call("file_remove", json!({ "path": "unrelated" }), &["--allow", "file:*"])
            .ok();
    }
}

#[test]
fn an_ask_is_read_as_broadly_as_a_deny() {
    let scratch = linked();
    scratch.configure("[gate]\nask = ['file:current/**', 'file:out/final/**', 'net:127.0.0.1']\nallow = ['file:*', 'net:127.0.0.1:*']");
    for path in ["releases/3/app", "out/Final/a"] {
        scratch.try_write(path, &[]).fails(3, "nobody to ask");
        scratch
            .try_write(path, &["--preview", "-y"])
            .fails(3, "only what rules and grants cover");
    }
    scratch.try_write("out/draft/a", &[]).ok();
    let server = crate::support::Server::http(|_| crate::support::Reply::ok("hello"));
    scratch
        .call("http_read", json!({ "url": server.url("/") }), &[])
        .fails(3, "nobody to ask");
}

#[test]
fn an_allow_does_not_follow_a_link_and_a_rule_on_notes_does() {
    let scratch = linked();
    scratch
        .try_write("current/app", &["--allow", "file:current/**"])
        .fails(3, "releases/3/app");
    scratch.write("workspace/memory/real.md", "old");
    symlink("real.md", scratch.path("workspace/memory/me.md")).unwrap();
    let note = json!({ "path": "real.md", "content": "new" });
    scratch
        .call("memory_write", note, &["--allow", "memory:*", "--deny", "memory:me.md"])
        .fails(3, "memory:me.md");
}

#[test]
fn an_undo_is_stopped_by_a_deny_that_names_a_link() {
    let scratch = linked();
    scratch
        .try_write("current/app", &["--allow", "file:*", "--preview", "-y"])
        .ok();
    scratch
        .run(&["undo", "--deny", "file:current/**"])
        .fails(3, "file:current/**");
    scratch.run(&["undo"]).ok();
}

#[test]
fn a_pattern_that_cannot_mean_what_it_seems_to_draws_a_warning_with_one_that_would() {
    let scratch = linked();
    let warning = |flag: &str, pattern: &str| scratch.run(&["log", flag, pattern]).fails(0, "").stderr.clone();
    for (flag, pattern, advice) in [
        ("--deny", "file:~/.ssh/**", "as in 'file:.ssh/**'"),
        ("--allow", "file:$HOME/out/**", "as in 'file:out/**'"),
        ("--allow", "file:!vault/**", "deny 'file:vault/**'"),
        ("--deny", "memory:!a.md", "allow memory:a.md"),
        ("--deny", "file:vault", "write 'file:vault/**'"),
        ("--deny", "file:current", "write 'file:current/**'"),
        ("--deny", "file:**/vault", "write 'file:**/vault/**'"),
        ("--deny", "file: vault/**", "write 'file:vault/**'"),
        ("--deny", "file:vault/** ", "write 'file:vault/**'"),
        ("--deny", "file:Common/CONF", "write 'file:Common/CONF/**'"),
        ("--deny", "file:*/.git", "write 'file:*/.git/**'"),
        ("--deny", "memory:people", "write 'memory:people/**'"),
        ("--deny", "mcp:github", "write 'mcp:github/*'"),
    ] {
        assert_has(&warning(flag, pattern), advice);
    }
    scratch.put("!odd/a", "");
    for pattern in [
        "file:vault/**",
        "file:vault/",
        "file:.env",
        "file:!odd/*",
        "file:*",
        "mcp:*",
        "memory:vault.md",
        "memory:vault/",
    ] {
        assert_eq!(warning("--deny", pattern), "", "{pattern}");
    }
    scratch
        .run(&["grants", "add", "file:~/out/**"])
        .fails(0, "as in 'file:out/**'");
    scratch.configure("[gate]\nask = ['file:vault']");
    scratch.run(&["log"]).fails(0, "write 'file:vault/**'");
}

#[test]
fn several_denies_hold_through_links_that_leave_the_root_and_come_back() {
    let scratch = linked();
    symlink(scratch.mnt(""), scratch.mnt("../alias")).unwrap();
    symlink("../alias/releases/3", scratch.mnt("round")).unwrap();
    symlink(scratch.mnt("../alias/vault"), scratch.mnt("absolute")).unwrap();
    let flags = [
        "--allow=file:*",
        "--deny=file:round/**",
        "--deny=file:absolute/**",
        "--deny=file:**/*.key",
    ];
    for (path, rule) in [
        ("releases/3/app", "round"),
        ("common/conf/db", "round"),
        ("vault/env", "absolute"),
        ("other/key", "*.key"),
    ] {
        scratch.try_write(path, &flags).fails(3, rule);
    }
    scratch.try_write("other/keep", &flags).ok();
}
