//! `/tmp`, `/code`, and a root that is named through a link or not at all.

use std::os::unix::fs::symlink;

use super::{ALLOW, run};
use crate::support::{Scratch, json};

#[test]
fn scratch_space_needs_no_ruling_and_is_gone_afterwards() {
    let scratch = Scratch::new();
    let code = "print(fs.readdirSync('/tmp').length); fs.mkdirSync('/tmp/d'); fs.writeFileSync('/tmp/d/a', 'x');
        print(fs.readFileSync('/tmp/d/a')); code(() => fs.renameSync('/tmp/d/a', 'a')); print(fs.existsSync('/tmp/d/a'))";
    for _ in 0..2 {
        assert_eq!(run(&scratch, code, &["--deny=file:*"]).ok(), "0\nx\nEACCES\ntrue\n");
    }
    assert_eq!(scratch.logged(&["target", "ruling"]), ["a deny", "a deny"]);
    run(&scratch, code, &[ALLOW]).ok();
    assert_eq!(scratch.get("a"), "x");
}

#[test]
fn a_programs_own_folder_can_be_read_and_never_changed() {
    let scratch = Scratch::new();
    scratch.write("tool/data.txt", "own");
    let code = "print(fs.readFileSync('/code/data.txt'), fs.readdirSync('/code').join());
        for (const step of [() => fs.writeFileSync('/code/data.txt', ''), () => fs.mkdirSync('/code/d'),
            () => fs.renameSync('/code/data.txt', 'a'), () => fs.unlinkSync('/code/data.txt')]) code(step)";
    assert_eq!(
        run(&scratch, code, &[ALLOW, "--code=tool"]).ok(),
        format!("own data.txt\n{}", "EACCES\n".repeat(4))
    );
    assert_eq!(scratch.read("tool/data.txt"), "own");
    run(&scratch, code, &[]).fails(1, "--code DIR");
    run(&scratch, code, &["--code=workspace"]).fails(2, "that would expose");
}

#[test]
fn a_skills_script_reads_its_folder_even_with_no_file_tool() {
    let scratch = Scratch::new();
    scratch.put("a", "the user's");
    scratch.write(
        "s/SKILL.md",
        "---\nname: s\ndescription: S\nallowed-tools: time_now\n---\nRun it.",
    );
    scratch.write("s/asset", "own");
    scratch.write(
        "s/x.js",
        super::script("code(() => fs.readFileSync('/code/asset')); code(() => fs.readFileSync('a'))"),
    );
    scratch.run(&["skill", "install", "-y", "s"]).ok();
    assert_eq!(scratch.run(&["skill", "run", "s", "x.js"]).ok(), "own\nENOSYS\n");
}

#[test]
fn an_absolute_link_may_spell_the_root_as_the_user_did() {
    let scratch = Scratch::new();
    scratch.write("real/a", "x");
    scratch.write("secret", "outside");
    symlink("real", scratch.path("named")).unwrap();
    symlink(scratch.path("named/a"), scratch.path("real/link")).unwrap();
    symlink(scratch.path("named/../secret"), scratch.path("real/out")).unwrap();
    let read = |path| scratch.call("file_read", json!({ "path": path }), &["--mnt=named"]);
    assert_eq!(read("link").ok(), "x");
    read("out").fails(2, "leaves the root");
}

#[test]
fn the_user_and_not_the_guest_learns_that_a_missing_file_is_in_the_current_folder() {
    let scratch = Scratch::new();
    scratch.write("here.txt", "x");
    let read = |path, flags| scratch.call("file_read", json!({ "path": path }), flags);
    read("here.txt", &[]).fails(1, "--mnt .");
    run(&scratch, "fs.readFileSync('./here.txt')", &[]).fails(1, "--mnt .");
    for outcome in [
        read("nowhere.txt", &[]),
        read("here.txt", &["--mnt=workspace/mnt"]),
        run(
            &scratch,
            "try { fs.readFileSync('here.txt') } catch (error) { print(error.message) }",
            &[],
        ),
    ] {
        assert!(!outcome.to_string().contains("--mnt ."), "{outcome}");
    }
}

#[test]
fn a_move_out_of_scratch_space_is_like_any_other_or_is_refused() {
    let scratch = Scratch::new();
    scratch.put("a", "old");
    symlink("a", scratch.mnt("link")).unwrap();
    let code = "const fd = fs.openSync('/tmp/open', 'w'); code(() => fs.renameSync('/tmp/open', 'b'));
        for (const to of ['link', 'a']) {
            fs.writeFileSync('/tmp/new', to, { mode: 0o600 }); fs.renameSync('/tmp/new', to);
            print(fs.lstatSync(to).mode.toString(8), fs.readFileSync('a'));
        }";
    for flags in [&["--preview"][..], &[ALLOW]] {
        assert_eq!(run(&scratch, code, flags).ok(), "ENOTSUP\n100600 old\n100600 a\n");
    }
}
