//! Servers that die, calls that are given up, and what is left when the host ends.

use std::process::Command;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::{ALLOW, call, count, listing, peer, script, table, with_server};
use crate::support::{BINARY, Outcome, Scratch, assert_has, embedded, json, wait_for};

#[test]
fn a_dead_server_leaves_its_last_words_and_the_next_call_starts_another() {
    let scratch = with_server("legacy", "");
    let printed = script(
        &scratch,
        "const pid = attempt('pid'); print(attempt('die')); print(attempt('pid') - pid != 0)",
    );
    assert_has(&printed, "the MCP server srv stopped (exit status: 7). Its last words:");
    assert_has(&printed, "\n  out of \\u{1b}[2Jcheese");
    assert!(
        printed.ends_with("\ntrue\n") && count(&scratch, "start") == 2,
        "{printed}"
    );
}

#[test]
fn a_server_that_cannot_start_says_why() {
    let scratch = with_server("broken", "");
    call(&scratch, "echo", json!({})).fails(1, "cannot find the module `left-pad`");
    assert_has(&listing(&scratch, &[]).1, "left-pad");
    scratch.configure("[mcp.srv]\ncommand = 'no-such-program --stdio'");
    call(&scratch, "echo", json!({})).fails(1, "write `command` as a list");
    scratch.configure("[mcp.srv]\ncommand = 'sh'\ncwd = 'nowhere'");
    call(&scratch, "echo", json!({})).fails(1, "nowhere, which is not a folder");
}

#[test]
fn a_call_is_cancelled_with_its_guest() {
    for kind in ["legacy", "modern"] {
        let scratch = with_server(kind, "");
        let host = scratch
            .nocturn(&["run", "-e", "nocturn.call('srv_hang', {})", ALLOW, "--timeout=2m"])
            .spawn();
        wait_for("the call", || (count(&scratch, "tools/call") == 1).then_some(()));
        kill_process(Pid::from_child(&host), Signal::INT).unwrap();
        assert_eq!(Outcome::of(host).status, 130);
        wait_for("the cancellation", || {
            (count(&scratch, "notifications/cancelled") == 1).then_some(())
        });
    }
}

#[test]
fn after_a_call_is_given_up_only_a_server_that_is_stuck_is_replaced() {
    peer::serve_if_asked();
    embedded(async |scratch| {
        scratch.configure(&format!("{}[gate]\nallow = ['mcp:*']", table("srv", "legacy")));
        let workspace = scratch.builder().open().unwrap();
        for (tool, starts) in [("srv_hang", 1), ("srv_wedge", 2)] {
            let before = count(scratch, "tools/call");
            let arrived = async {
                while count(scratch, "tools/call") == before {
                    tokio::time::sleep(Duration::from_millis(10)).await;
                }
            };
            tokio::select! {
                result = workspace.call(tool, "{}") => panic!("{result:?}"),
                () = arrived => {}
            }
            assert_eq!(workspace.call("srv_echo", "{}").await.unwrap(), "{}");
            assert_eq!(count(scratch, "start"), starts);
        }
    });
}

/// Waits until the server, and the child that it started, have ended.
fn assert_none_is_left(scratch: &Scratch) {
    let is_running = |pid: &str| match std::fs::read_to_string(format!("/proc/{pid}/stat")) {
        // A container may have nobody to collect an orphan.
        Ok(stat) => !stat.contains(") Z "),
        Err(_) => Command::new("sh")
            .args(["-c", "kill -0 $0", pid])
            .output()
            .unwrap()
            .status
            .success(),
    };
    let pids = scratch.read("workspace/pids");
    wait_for("the processes to end", || {
        (!pids.split(' ').any(is_running)).then_some(())
    });
}

#[test]
fn no_process_is_left_however_the_host_ends() {
    let scratch = with_server("legacy", "");
    call(&scratch, "spawn", json!({})).ok();
    assert_none_is_left(&scratch);
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let scratch = with_server("legacy", "");
        let code = "nocturn.call('srv_spawn', {}); nocturn.call('srv_wedge', {})";
        let host = scratch.nocturn(&["run", "-e", code, ALLOW, "--timeout=2m"]).spawn();
        wait_for("the server to be stuck", || {
            (count(&scratch, "tools/call") == 2).then_some(())
        });
        kill_process(Pid::from_child(&host), signal).unwrap();
        assert_ne!(Outcome::of(host).status, 0);
        assert_none_is_left(&scratch);
    }
}

#[test]
fn a_workspace_that_names_itself_as_a_server_does_not_start_hosts_for_ever() {
    let scratch = Scratch::new();
    scratch.configure(&format!(
        "[mcp.srv]\ncommand = {}",
        json!([BINARY, "-w", ".", "call", "srv_echo", ALLOW])
    ));
    call(&scratch, "echo", json!({})).fails(1, "does a workspace name itself");
}
