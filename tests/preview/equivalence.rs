//! Any sequence of calls, previewed and applied, does what it does when it is run directly.

use std::os::unix::fs::symlink;
use std::sync::Arc;
use std::{fs, io};

use nocturn_gate::Nobody;
use nocturn_runtime::{Channel, Observer, Preview, Session};
use nocturn_sandbox::Level;
use nocturn_tool::ToolError;
use nocturn_workspace::{Options, Workspace};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};

use super::{APPLY, Tree, run, set_mode, tree};
use crate::support::{BINARY, Scratch, Value, embedded, json};

type Call = (&'static str, Value);

#[derive(Clone, Debug)]
enum Seed {
    File(String, u32),
    Folder(u32),
    Link(String),
}

/// So few names that calls keep meeting. `a.md` sorts between `a` and what is in it.
fn path() -> impl Strategy<Value = String> {
    prop_oneof![8 => "(a|b|c|a\\.md)", 8 => "[ab]/[abc]", 3 => "[ab]/[ab]/[ab]", 1 => "([ab.]/|\\.\\./){1,3}[ab]?"]
}

fn text() -> impl Strategy<Value = String> {
    "[xy\n]{0,2}"
}

fn seeds() -> impl Strategy<Value = Vec<(String, Seed)>> {
    let seed = prop_oneof![
        5 => (text(), select(&[0o644, 0o600, 0o755])).prop_map(|(content, mode)| Seed::File(content, mode)),
        2 => select(&[0o755, 0o700]).prop_map(Seed::Folder),
        2 => "(\\.\\./)?[abc](/[ab])?".prop_map(Seed::Link),
    ];
    vec(("([ab]/){0,2}[abc]", seed), 0..10)
}

fn call() -> impl Strategy<Value = Call> {
    let of_path = |tool| path().prop_map(move |path| (tool, json!({ "path": path })));
    let note = || "([ab]/)?[ab]\\.md";
    prop_oneof![
        5 => (path(), text(), any::<bool>())
            .prop_map(|(path, content, append)| ("file_write", json!({ "path": path, "content": content, "append": append }))),
        7 => (path(), path()).prop_map(|(from, to)| ("file_move", json!({ "from": from, "to": to }))),
        2 => (path(), path()).prop_map(|(from, to)| ("file_copy", json!({ "from": from, "to": to }))),
        2 => of_path("file_mkdir"),
        5 => of_path("file_remove"),
        2 => (path(), 0..2).prop_map(|(path, offset)| ("file_read", json!({ "path": path, "offset": offset }))),
        2 => of_path("file_list"),
        1 => of_path("file_stat"),
        1 => select(&["*", "a/**", "*/b"]).prop_map(|pattern| ("file_search", json!({ "pattern": pattern }))),
        1 => (note(), text()).prop_map(|(path, content)| ("memory_write", json!({ "path": path, "content": content }))),
        1 => note().prop_map(|path| ("memory_read", json!({ "path": path }))),
    ]
}

#[test]
fn a_preview_gives_the_results_and_the_tree_of_a_direct_run_and_undo_restores_the_first() {
    let cases = std::env::var("NOCTURN_TEST_CASES").map_or(200, |cases| cases.parse().unwrap());
    let config = ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        ..Default::default()
    };
    let explore = move || {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .unwrap();
        let property = |(seeds, calls): (Vec<_>, Vec<_>)| runtime.block_on(compare(&seeds, &calls));
        TestRunner::new(config)
            .run(&(seeds(), vec(call(), 1..40)), property)
            .unwrap();
    };
    embedded(async |_| tokio::task::spawn_blocking(explore).await.unwrap());
}

#[test]
fn a_move_onto_a_hard_link_of_the_same_file_is_as_in_a_direct_run() {
    for code in [
        "move('a', 'b')",
        "remove('b'); move('a', 'b')",
        "move('a', 'c'); move('b', 'a'); move('c', 'b')",
    ] {
        let [direct, previewed] = [(); 2].map(|()| Scratch::new());
        [&direct, &previewed]
            .iter()
            .for_each(|it| fs::hard_link(it.put("a", "x"), it.mnt("b")).unwrap());
        let first = tree(&previewed.mnt(""));
        run(&direct, code, &["--allow=file:*"]).ok();
        let was_applied = run(&previewed, code, &APPLY).fails(0, "").stderr.contains("Applied");
        assert_eq!(tree(&previewed.mnt("")), tree(&direct.mnt("")), "{code}");
        assert_eq!(previewed.run(&["undo"]).status == 0, was_applied);
        assert_eq!(tree(&previewed.mnt("")), first, "{code}");
    }
}

async fn compare(seeds: &[(String, Seed)], calls: &[Call]) -> Result<(), TestCaseError> {
    let [(direct, session), (previewed, preview)] = [(); 2].map(|()| planted(seeds));
    let first = trees(&previewed);
    let simulation = Preview::new(preview.clone());
    let simulating = simulation.session();
    for (tool, args) in calls {
        let results: [Result<_, ToolError>; 2] = [
            simulating.call(tool, &args.to_string()).await,
            session.call(tool, &args.to_string()).await,
        ];
        prop_assert_eq!(&results[0], &results[1], "{} {}", tool, args);
    }
    let proposal = simulation.proposal().await?;
    prop_assert_eq!(&trees(&previewed), &first, "it changed something before it was applied");
    let Some(proposal) = proposal else {
        prop_assert_eq!(trees(&direct), first, "it missed a change");
        return Ok(());
    };
    proposal.apply_if_covered().await?;
    prop_assert_eq!(trees(&previewed), trees(&direct));
    prop_assert_ne!(&trees(&previewed), &first, "it showed a change that is none");
    nocturn_runtime::undo(&preview).await?;
    prop_assert_eq!(trees(&previewed), first);
    Ok(())
}

fn trees(scratch: &Scratch) -> [Tree; 2] {
    [scratch.mnt(""), scratch.path("workspace/memory")].map(|folder| tree(&folder))
}

fn planted(seeds: &[(String, Seed)]) -> (Scratch, Session) {
    let scratch = Scratch::new();
    scratch.write("workspace/memory/a.md", "x");
    for (path, seed) in seeds {
        let place = scratch.mnt(path);
        let is_free = place.ancestors().all(|part| !part.is_symlink() && !part.is_file()) && !place.exists();
        if is_free {
            fs::create_dir_all(place.parent().unwrap()).unwrap();
            match seed {
                Seed::File(content, mode) => fs::write(&place, content).map(|()| set_mode(&place, *mode)),
                Seed::Folder(mode) => fs::create_dir(&place).map(|()| set_mode(&place, *mode)),
                Seed::Link(target) => symlink(target, &place),
            }
            .unwrap();
        }
    }
    let allow = ["file:*", "memory:*"].map(|pattern| pattern.parse().unwrap()).into();
    let options = Options {
        rules: nocturn_gate::Flags {
            allow,
            ..Default::default()
        },
        worker: Some(BINARY.into()),
        ..Options::default()
    };
    let workspace = Workspace::open(&scratch.path("workspace"), options).unwrap();
    (
        scratch,
        Session::new(workspace.runtime(), Arc::new(Nobody), Arc::new(Silent)),
    )
}

/// No guest runs, so there is nothing to observe.
struct Silent;

impl Observer for Silent {
    fn print(&self, _: Channel, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn log(&self, _: &str, _: Option<Level>, _: &str) {}

    fn compiling(&self, _: &str) {}
}
