//! What an install takes from the folder that was named, and what it never does.

use super::{install, installed, link, show, text, write};
use crate::support::{Scratch, json};

#[test]
fn a_symlink_is_followed_only_inside_the_folder_that_was_named() {
    let scratch = Scratch::new();
    write(&scratch, "away", "");
    scratch.write("repo/agents/linked.md", text("linked", ""));
    scratch.write("repo/common/note.md", "note");
    for (path, target) in [
        ("linked/SKILL.md", "../agents/linked.md"),
        ("linked/common", "../common"),
        ("linked/secret.md", "../../away/SKILL.md"),
        ("linked/secrets", "../../away"),
        ("linked/loop", "."),
        ("dangling/SKILL.md", "../nothing.md"),
        ("outside/SKILL.md", "../../away/SKILL.md"),
    ] {
        link(&scratch, &format!("repo/{path}"), target);
    }
    install(&scratch, "repo")
        .fails(0, "dangling/SKILL.md: it is a symlink to nothing")
        .fails(0, "outside/SKILL.md: it is a symlink that leads out")
        .fails(0, "secret.md is left out");
    assert_eq!(installed(&scratch), ["linked"]);
    assert_eq!(show(&scratch, "linked")["files"], json!(["common/note.md"]));
    assert!(!scratch.path("workspace/skills/linked/common").is_symlink());
    install(&scratch, "repo/linked").fails(2, "leads out of the folder");
}

#[test]
fn no_symlink_leads_into_git() {
    let scratch = Scratch::new();
    write(&scratch, "tidy", "");
    scratch.write("tidy/.git/config", "token");
    link(&scratch, "tidy/notes.md", ".git/config");
    link(&scratch, "tidy/notes", ".git");
    scratch.write("tidy/.installing", "");
    install(&scratch, "tidy").fails(0, "notes.md is left out, because it is a symlink that leads into .git");
    assert_eq!(show(&scratch, "tidy")["files"], json!([]));
}

#[test]
fn a_dangling_link_is_a_skip_where_a_skill_would_be_and_a_warning_inside_one() {
    let scratch = Scratch::new();
    write(&scratch, "repo/skills/tidy", "");
    for path in ["skills/next.js", "skills/tidy/LICENSE", "logo.png"] {
        link(&scratch, &format!("repo/{path}"), "gone");
    }
    install(&scratch, "repo")
        .fails(0, "1 installed, 0 replaced, 1 skipped")
        .fails(0, "skills/next.js: it is a symlink to nothing")
        .fails(0, "LICENSE is left out");
}

#[test]
fn a_main_file_stands_for_its_folder_even_if_it_is_a_symlink() {
    let scratch = Scratch::new();
    scratch.write("tidy/source.md", text("tidy", ""));
    link(&scratch, "tidy/SKILL.md", "source.md");
    install(&scratch, "tidy/SKILL.md").fails(0, "tidy (2 files");
}

#[test]
fn the_workspace_and_the_master_key_never_become_a_skills_files() {
    let scratch = Scratch::new();
    scratch.write("SKILL.md", text("tidy", ""));
    scratch.put("private.txt", "private");
    let config = if cfg!(target_os = "macos") {
        "Library/Application Support"
    } else {
        ".config"
    };
    scratch.write(&format!("home/{config}/nocturn/master.key"), "key");
    link(&scratch, "notes.txt", "workspace/mnt/private.txt");
    install(&scratch, "SKILL.md").fails(0, "workspace is left out, because it holds nocturn's own data");
    install(&scratch, ".").fails(0, "0 installed, 1 replaced, 0 skipped");
    assert_eq!(show(&scratch, "tidy")["files"], json!([]));
    write(&scratch, "workspace/mnt/drafted", "");
    install(&scratch, "workspace/mnt").fails(0, "1 installed");
}

#[test]
fn a_clone_in_the_workspace_is_never_replaced_by_its_own_copy() {
    let scratch = Scratch::new();
    write(&scratch, "workspace/skills/tidy", "");
    scratch.write("workspace/skills/tidy/.git/HEAD", "history");
    for folder in ["workspace", "workspace/skills", "workspace/skills/tidy"] {
        install(&scratch, folder).fails(2, "move them out of the workspace");
    }
    assert_eq!(scratch.read("workspace/skills/tidy/.git/HEAD"), "history");
}
