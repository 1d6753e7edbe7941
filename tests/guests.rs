//! Hostile modules, from `guests/`. Each ends as its first line says, and the same host then serves the next call.

use crate::support::{Scratch, assert_has, embedded, repository};

const QUICK: &str = "limits = { timeout = '300ms' }";

fn source(name: &str) -> String {
    std::fs::read_to_string(repository(&format!("tests/guests/{name}.wat"))).unwrap()
}

/// Checks how the module ends in the binary and in a host that lives on. `fields` go in its manifest.
fn ends(name: &str, fields: &str, status: i32, words: &str) {
    embedded(async |scratch| {
        let plugin = scratch.plugin_of(name, fields, "plugin.wat", &source(name));
        scratch.call_plugin(name, &[]).fails(status, words);
        let workspace = scratch.builder().open().unwrap();
        for _ in 0..2 {
            let error = workspace.call_plugin(&plugin, "run", "{}").await.unwrap_err();
            assert_has(&error.to_string(), words);
            assert_eq!(error.is_limit(), status == 4);
            assert_eq!(workspace.run_script("print('next')").await.unwrap(), "next\n");
        }
    });
}

#[test]
fn an_endless_loop_meets_the_deadline() {
    ends("spin", QUICK, 4, "longer than its limit of 300ms");
}

#[test]
fn a_loop_in_the_start_function_meets_the_deadline() {
    ends("spin-in-start", QUICK, 4, "longer than its limit of 300ms");
}

#[test]
fn a_loop_in_the_initialiser_meets_the_deadline() {
    ends("spin-in-initialize", QUICK, 4, "longer than its limit of 300ms");
}

#[test]
fn a_sleep_in_wasi_meets_the_deadline() {
    ends("long-sleep", QUICK, 4, "longer than its limit of 300ms");
}

#[test]
fn an_impossible_output_length_fails_the_call() {
    ends("bad-output-length", "", 1, "bad-output-length");
}

#[test]
fn a_write_into_the_kernels_header_fails_the_call() {
    ends("buffer-underrun", "", 1, "buffer-underrun");
}

#[test]
fn a_status_other_than_zero_fails_the_call() {
    ends("nonzero-status", "", 1, "the module returned status 7");
}

#[test]
fn a_huge_table_is_never_granted() {
    // It returns 1 when `table.grow` is refused, and would succeed otherwise.
    ends("big-table", "", 1, "the module returned status 1");
}

#[test]
fn a_huge_initial_memory_is_refused() {
    ends("big-initial-memory", "", 4, "more memory than its limit of 128");
}

#[test]
fn a_huge_initial_memory_is_refused_before_it_is_even_compiled() {
    let scratch = Scratch::new();
    scratch.write("big.wat", source("big-initial-memory"));
    let outcome = scratch.call_plugin("big.wat", &[]);
    assert!(outcome.fails(4, "--memory").progress.is_empty());
}

#[test]
fn an_initialiser_can_read_the_config() {
    let scratch = Scratch::new();
    scratch.plugin_of(
        "early",
        "config = { k = 'v' }",
        "plugin.wat",
        &source("config-in-initialize"),
    );
    assert_eq!(scratch.call_plugin("early", &[]).ok(), "v");
    assert_eq!(scratch.call_plugin("early/plugin.wat", &["--config", "k=w"]).ok(), "w");
}

#[test]
fn a_module_that_imports_a_tool_loads_only_with_it_in_the_cage() {
    ends("forward", "uses = ['file_list']", 2, "`nocturn.file_read`");
}

#[test]
fn a_module_gets_results_and_failures_in_the_abis_form() {
    let scratch = Scratch::new();
    scratch.write("forward.wat", source("forward"));
    let send = |input| {
        scratch
            .call_plugin("forward.wat", &["--uses", "file_read", "--input", input])
            .ok()
    };
    for (content, response) in [
        ("hi", "hi"),
        ("", ""),
        ("error: x", "ok: error: x"),
        ("ok: x", "ok: ok: x"),
    ] {
        scratch.put("a", content);
        assert_eq!(send(r#"{"path": "a"}"#), response);
    }
    assert!(send(r#"{"path": "b"}"#).starts_with("error: not_found: "));
    assert!(send("{").starts_with("error: invalid_args: "));
}

#[test]
fn a_trap_and_an_overflowed_stack_are_crashes() {
    let scratch = Scratch::new();
    for body in ["unreachable", "(call $run)"] {
        scratch.write(
            "m.wat",
            format!(r#"(module (func $run (export "run") (result i32) {body}))"#),
        );
        scratch.call_plugin("m.wat", &[]).fails(1, "crashed");
    }
}

#[test]
fn an_exit_is_reported_whatever_its_status() {
    let scratch = Scratch::new();
    for (status, words) in [(125, "exited with status 125"), (126, "above 125"), (-1, "negative")] {
        let module = format!(
            r#"(module (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32))) (memory (export "memory") 1)
                (func (export "run") (call $exit (i32.const {status}))))"#
        );
        scratch.write("m.wat", module);
        scratch.call_plugin("m.wat", &[]).fails(1, words);
    }
}

#[test]
fn a_module_may_have_64_mib_and_no_more() {
    let scratch = Scratch::new();
    let module = std::fs::File::create(scratch.plugin_of("big", "", "plugin.wasm", "").join("plugin.wasm")).unwrap();
    module.set_len((64 << 20) + 1).unwrap();
    for path in ["big", "big/plugin.wasm"] {
        scratch.call_plugin(path, &[]).fails(2, "larger than the limit of 64");
    }
    // At the limit it is read, and found to be only zeros.
    module.set_len(64 << 20).unwrap();
    scratch
        .call_plugin("big/plugin.wasm", &[])
        .fails(2, "not a valid module");
}

/// A worker keeps to a lower limit that it inherits, which spares this test from filling 2 GiB.
#[test]
#[cfg(target_os = "linux")]
fn a_module_that_exhausts_the_compilers_memory_has_hit_a_limit() {
    use std::process::Stdio;

    use crate::support::{BINARY, Outcome};

    let scratch = Scratch::new();
    scratch.write(
        "m.wat",
        format!(r#"(module (func (export "run") {}))"#, "nop ".repeat(2 << 20)),
    );
    let mut shell = scratch.command("sh");
    shell
        .args(["-c", r#"ulimit -d 150000 && exec "$0" call --plugin m.wat run"#, BINARY])
        .stderr(Stdio::piped());
    Outcome::of(shell.spawn().unwrap()).fails(4, "could not be compiled within 2");
}
