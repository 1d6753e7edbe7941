//! The fuzz targets, on seeded mutations of their first inputs. `scripts/fuzz` gives them to libFuzzer.

#[path = "../../fuzz/src/targets.rs"]
mod targets;

use std::fs;
use std::panic::catch_unwind;

use fastrand::Rng;
use rustix::process::{Resource, Rlimit, setrlimit};
use walkdir::WalkDir;

use super::{count, limited_scratch, report};
use crate::support::{PATIENCE, repository, within};

#[test]
fn no_mutation_of_a_valid_input_panics_a_parser_or_is_misread() {
    for (name, target) in targets::TARGETS {
        let files = WalkDir::new(repository(&format!("fuzz/seeds/{name}")))
            .min_depth(1)
            .sort_by_file_name();
        let seeds: Vec<_> = files
            .into_iter()
            .map(|file| fs::read(file.unwrap().path()).unwrap())
            .collect();
        let accepts = |input: &[u8]| {
            let copy = input.to_vec();
            let ended = within(PATIENCE, move || catch_unwind(|| target(&copy)));
            let ended = ended.unwrap_or_else(|| panic!("{name} hangs on b\"{}\"", input.escape_ascii()));
            ended.unwrap_or_else(|_| panic!("{name} fails on b\"{}\"", input.escape_ascii()))
        };
        assert!(
            seeds.iter().all(|seed| accepts(seed)),
            "a seed of {name} is no longer valid"
        );
        let mut random = Rng::with_seed(1);
        let inputs = count(1000, 20_000);
        let accepted = (0..inputs)
            .filter(|n| accepts(&mutated(&seeds[n % seeds.len()], &mut random)))
            .count();
        assert!((1..inputs).contains(&accepted), "{name} accepts {accepted} of {inputs}");
        report(format!(
            "{name}: {inputs} mutations, {accepted} accepted, none mishandled"
        ));
    }
}

#[test]
fn a_manifest_with_more_hosts_than_can_be_compared_quickly_is_refused() {
    let scratch = limited_scratch();
    let listing = |hosts| scratch.plugin("p", &format!("hosts = [{}]", "'a.example',".repeat(hosts)), "() => 1");
    listing(1000);
    scratch.call_plugin("p", &[]).ok();
    listing(1001);
    scratch
        .call_plugin("p", &[])
        .fails(2, "`hosts` has more than the limit of 1000");
}

#[test]
fn a_length_of_time_that_overflows_is_refused_from_a_script_and_from_a_manifest() {
    let scratch = limited_scratch();
    let time = "18446744073709551615s 1000000000ns";
    scratch
        .js(&format!("nocturn.remind('in {time}', 'never')"), &[])
        .fails(1, "is not a time");
    scratch.plugin("p", &format!("limits = {{ timeout = '{time}' }}"), "() => 1");
    scratch.call_plugin("p", &[]).fails(2, "is not a length of time");
}

/// If each alias cost as much as the number, this would take minutes. The limit is on the processor's time, which
/// a busy machine does not use up.
#[test]
fn front_matter_that_is_all_aliases_of_one_long_number_is_read() {
    let scratch = limited_scratch();
    // Zeros, because any other digit would soon overflow and end the parsing.
    let number = "0".repeat(600_000);
    let aliases = "*a : b\n".repeat(20_000);
    scratch.write(
        "s/SKILL.md",
        format!("---\nname: s\ndescription: Long\nnumber: &a {number}\n{aliases}---\nText"),
    );
    let limit = || {
        setrlimit(
            Resource::Cpu,
            Rlimit {
                current: Some(20),
                maximum: Some(20),
            },
        )
    };
    scratch
        .nocturn(&["skill", "install", "s", "--yes"])
        .after(limit)
        .run()
        .ok();
}

fn mutated(seed: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut input = seed.to_vec();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..=input.len());
        let from = random.usize(..seed.len());
        let piece = &seed[from..seed.len().min(from + random.usize(1..12))];
        let (removed, added) = match random.u8(..5) {
            0 => (1, vec![random.u8(..)]),
            1 => (0, random.char(..).to_string().into_bytes()),
            2 => (piece.len(), Vec::new()),
            3 => (piece.len(), piece.to_vec()),
            _ => (0, piece.repeat(1 << random.u8(..10))),
        };
        input.splice(at..input.len().min(at + removed), added);
    }
    input
}
