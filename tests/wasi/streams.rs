//! A command's stdin, stdout and stderr.

use std::fs::{self, File};
use std::io::{Read, Write, pipe};
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use super::{CAT, with_module};
use crate::support::{Outcome, PATIENCE, Scratch, assert_has, within};

const YES: &str = r#"(module
  (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
  (memory (export "memory") 1)
  (data (i32.const 0) "\00\10\00\00\00\80\00\00")
  (func (export "_start") (loop (drop (call $write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8))) (br 0))))"#;

/// Has a running `cat` pass on one line, which shows that it waits for more.
fn echo_a_line(child: &mut Child, input: &mut impl Write) {
    input.write_all(b"ping\n").unwrap();
    let mut stdout = child.stdout.take().unwrap();
    let read = move || {
        let mut line = [0; 5];
        stdout.read_exact(&mut line).unwrap();
        (line, stdout)
    };
    let (line, stdout) = within(PATIENCE, read).expect("the line is held up");
    assert_eq!(&line, b"ping\n");
    child.stdout = Some(stdout);
}

fn start(scratch: &Scratch, stdin: impl Into<Stdio>, flags: &[&str]) -> Child {
    let args = [&["run", "m.wat"], flags].concat();
    scratch.nocturn(&args).stdin_from(stdin).spawn()
}

#[test]
fn any_bytes_pass_through_and_more_of_them_than_a_script_may_print() {
    let scratch = with_module(CAT);
    let bytes = Vec::from_iter(0..=255).repeat(70_000);
    let output = File::create(scratch.path("out")).unwrap();
    let run = scratch.nocturn(&["run", "m.wat"]);
    run.stdin(&bytes).stdout(output).run().ok();
    assert!(fs::read(scratch.path("out")).unwrap() == bytes);
}

#[test]
fn output_comes_before_the_input_has_ended_even_from_a_pipe_that_does_not_block() {
    let scratch = with_module(CAT);
    let (stdin, mut input) = pipe().unwrap();
    rustix::io::ioctl_fionbio(&stdin, true).unwrap();
    let mut child = start(&scratch, stdin, &[]);
    echo_a_line(&mut child, &mut input);
    echo_a_line(&mut child, &mut input);
    drop(input);
    assert_eq!(Outcome::of(child).ok(), "");
}

#[test]
fn a_command_that_waits_for_input_ends_at_its_deadline_and_at_ctrl_c() {
    let scratch = with_module(CAT);
    let (stdin, mut input) = pipe().unwrap();
    let end = |child| within(PATIENCE, || Outcome::of(child)).expect("it still waits");
    end(start(&scratch, stdin.try_clone().unwrap(), &["--timeout", "200ms"])).fails(4, "--timeout");

    let mut child = start(&scratch, stdin, &["--timeout", "1h"]);
    echo_a_line(&mut child, &mut input);
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(end(child).status, 130);
}

#[test]
fn a_command_waits_for_a_slow_reader_and_ends_quietly_when_the_reader_leaves() {
    let scratch = with_module(YES);
    let child = start(&scratch, Stdio::null(), &["--timeout", "1s"]);
    crate::support::wait_for("its deadline", || scratch.audit().pop());
    let outcome = Outcome::of(child);
    assert!(outcome.fails(4, "--timeout").stdout.len() < 2 << 20);

    let mut child = start(&scratch, Stdio::null(), &["--timeout", "1h"]);
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    assert_eq!(Outcome::of(child).to_string(), "status: 0\n");
}

#[test]
fn a_terminal_and_stderr_get_text_with_every_character_whole() {
    let bytewise = CAT.replace("$most i32 (i32.const 65536)", "$most i32 (i32.const 1)");
    let input = ["é🙂\x1b[2J\u{9b}\r\nx\ry".as_bytes(), b"\xff\xf0\x9f"].concat();
    let run = |module: &str, in_terminal| {
        let scratch = with_module(module);
        let run = scratch.nocturn(&["run", "m.wat"]).stdin(&input);
        if in_terminal {
            run.in_terminal().finish()
        } else {
            run.run()
        }
    };
    let to_stderr = bytewise.replace("$to i32 (i32.const 1)", "$to i32 (i32.const 2)");
    let shown = "é🙂\\u{1b}[2J\\u{9b}\r\nx\\u{d}y\u{fffd}\u{fffd}";
    for outcome in [run(&bytewise, true), run(&to_stderr, false)] {
        assert_eq!((outcome.ok().as_str(), outcome.stderr.as_str()), ("", shown));
    }
}

#[test]
fn a_command_reads_what_is_typed_and_knows_a_terminal_from_a_pipe() {
    let scratch = with_module(CAT);
    let mut terminal = scratch.nocturn(&["run", "m.wat"]).typing_on_stdin().in_terminal();
    terminal.press("typed\n").expect("typed").expect("typed").press("\x04");
    assert_has(&terminal.finish().to_string(), "status: 0");

    let scratch = with_module(
        r#"(module (import "wasi_snapshot_preview1" "fd_fdstat_get" (func $stat (param i32 i32) (result i32)))
             (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
             (memory (export "memory") 1)
             (func (export "_start") (drop (call $stat (i32.const 1) (i32.const 0))) (call $exit (i32.load8_u (i32.const 0)))))"#,
    );
    const CHARACTER_DEVICE: i32 = 2;
    let filetype = |args| scratch.nocturn(args).in_terminal().finish().status;
    assert_eq!(filetype(&["run", "m.wat"]), CHARACTER_DEVICE);
    assert_eq!(filetype(&["run", "m.wat", "--record", "r.jsonl"]), 0);
    assert_eq!(scratch.run(&["run", "m.wat"]).status, 0);
}

#[test]
fn stderr_has_the_limit_of_any_guests_output() {
    let module = YES.replace("$write (i32.const 1)", "$write (i32.const 2)");
    let scratch = with_module(&module.replace(
        r#"\00\80\00\00")"#,
        &format!(r#"\00\80\00\00") (data (i32.const 4096) "{}")"#, "y".repeat(0x8000)),
    ));
    let outcome = scratch.run(&["run", "m.wat", "--timeout", "1h"]);
    assert_eq!(outcome.status, 4);
    assert_has(outcome.stderr.trim_start_matches('y'), "limit of 16 MiB");
}

#[test]
fn stdout_has_the_limit_on_what_a_run_may_write() {
    let scratch = with_module(YES);
    scratch.configure("[limits]\nwrite = '20MiB'");
    let output = File::create(scratch.path("out")).unwrap();
    let run = scratch.nocturn(&["run", "m.wat", "--timeout", "1h"]);
    run.stdout(output).run().fails(4, "raise `write`");
    assert_eq!(fs::metadata(scratch.path("out")).unwrap().len(), 20 << 20);
}
