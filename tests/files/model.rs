//! Random sequences of operations give the same results and the same tree on `std::fs`, through JavaScript and through
//! WASI, both directly and in a preview that is then applied.

#[path = "../fixtures/rust/steps/src/model.rs"]
mod steps;

use std::fs;
use std::os::unix::fs::symlink;

use fastrand::Rng;

use super::ALLOW;
use crate::support::{Scratch, Tree, repository, tree};
use crate::wasi::STEPS;

const STEPS_IN_A_CASE: usize = 40;

/// Each case has a folder of its own, so that one process can take them all. `@` stands for the root.
fn case(number: usize) -> Vec<String> {
    let random = &mut Rng::with_seed(number as u64);
    let mut steps: Vec<_> = (0..STEPS_IN_A_CASE - 2).map(|_| step(number, random)).collect();
    steps.extend(["close 0".into(), "close 1".into()]);
    steps
}

fn step(case: usize, random: &mut Rng) -> String {
    // So few names that steps keep meeting.
    let [path, other] = [(); 2].map(|()| {
        let depth = random.choice([1, 1, 1, 2, 2, 3]).unwrap();
        let parts = (0..depth).map(|_| random.choice(["a", "a", "b", "c", "l"]).unwrap());
        format!("@{case}/{}", parts.collect::<Vec<_>>().join("/"))
    });
    let text: String = (0..random.usize(1..5)).map(|_| random.lowercase()).collect();
    let (handle, number) = (random.u8(..2), random.u8(1..8));
    let mut one_of = |words: &'static str| random.choice(words.split(' ').collect::<Vec<_>>()).unwrap();
    match one_of("look look look change change write write move move open open use use use use") {
        "look" => format!("{} {path}", one_of("read read stat lstat readlink list")),
        "change" => format!("{} {path}", one_of("mkdir mkdir mkdirs unlink rmdir rmtree")),
        "write" => format!("{} {path} {text}", one_of("write append")),
        "move" => format!("{} {path} {other}", one_of("rename rename copy")),
        "open" => format!("open {handle} {} {path}", one_of("r r+ w w+ wx a a+")),
        _ => match one_of("take take put put put patch resize size close") {
            action @ ("take" | "resize") => format!("{action} {handle} {number}"),
            "put" => format!("put {handle} {text}"),
            "patch" => format!("patch {handle} {number} {text}"),
            action => format!("{action} {handle}"),
        },
    }
}

/// A link names only a neighbour, so it stays in its case wherever it is moved.
fn planted(cases: usize) -> Scratch {
    let scratch = Scratch::new();
    for case in 0..cases {
        scratch.put(&format!("{case}/a/b"), "seed");
        scratch.put(&format!("{case}/b"), "first");
        fs::create_dir(scratch.mnt(&format!("{case}/a/a"))).unwrap();
        symlink(["a", "b", "c"][case % 3], scratch.mnt(&format!("{case}/l"))).unwrap();
        symlink(["a", "b"][case % 2], scratch.mnt(&format!("{case}/a/l"))).unwrap();
    }
    scratch
}

fn natively(cases: usize, steps: &[String]) -> (Vec<String>, Tree) {
    let scratch = planted(cases);
    let root = scratch.mnt("").display().to_string();
    let mut model = steps::Model::default();
    let perform = |step: &String| model.perform(&step.replace('@', &root).split(' ').collect::<Vec<_>>());
    (steps.iter().map(perform).collect(), tree(&scratch.mnt("")))
}

fn compare(program: &str, flags: &[&str]) {
    let cases = std::env::var("NOCTURN_TEST_CASES").map_or(150, |cases| cases.parse().unwrap());
    let steps: Vec<_> = (0..cases).flat_map(case).collect();
    let (expected, expected_tree) = natively(cases, &steps);

    let scratch = planted(cases);
    let lines: Vec<_> = steps
        .iter()
        .map(|it| format!("model {}", it.replace('@', "")))
        .collect();
    scratch.write("code/steps", lines.join("\n"));
    let command = [&["run", ALLOW, "--timeout=30m"], flags, &[program]].concat();
    let printed = scratch.nocturn(&command).stdin(lines.join("\n")).run().ok();
    let results: Vec<_> = printed.lines().collect();
    assert_eq!(results.len(), steps.len());

    let rows: Vec<_> = steps.iter().zip(&expected).zip(results).collect();
    let differences = rows.chunks(STEPS_IN_A_CASE).filter_map(|case| {
        let first = case.iter().position(|((_, native), ours)| native != ours)?;
        let shown = case[..=first]
            .iter()
            .map(|((step, native), _)| format!("{step}: {native}\n"));
        Some(format!(
            "{}but nocturn gives {}\n",
            shown.collect::<String>(),
            case[first].1
        ))
    });
    let differences: Vec<_> = differences.collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    let found = tree(&scratch.mnt(""));
    let mut paths = found.keys().chain(expected_tree.keys());
    let path = paths.find(|path| found.get(*path) != expected_tree.get(*path));
    assert_eq!(path.map(|path| (path, found.get(path), expected_tree.get(path))), None);
}

fn javascript() -> String {
    repository("tests/files/model.js").display().to_string()
}

#[test]
fn javascript_does_what_std_fs_does() {
    compare(&javascript(), &["--code=code"]);
}

#[test]
fn javascript_in_a_preview_does_what_std_fs_does() {
    compare(&javascript(), &["--code=code", "--preview", "-y"]);
}

#[test]
#[ignore = "needs Rust's wasm targets"]
fn wasi_does_what_std_fs_does() {
    compare(&STEPS, &[]);
}

#[test]
#[ignore = "needs Rust's wasm targets"]
fn wasi_in_a_preview_does_what_std_fs_does() {
    compare(&STEPS, &["--preview", "-y"]);
}
