//! Agents: their cages, their grants and their schedules.

use super::{Stage, calls, runs, says, tally};
use crate::support::{Reply, Served, assert_has, json, wait_for};

const EVERY_SECOND: &str = "tools: file_write\nschedule: * * * * * *";

fn hire(stage: &Stage, name: &str, front: &str) {
    stage.write(
        &format!("workspace/agents/{name}/agent.md"),
        format!("---\n{front}\n---\nDo the rounds.\n"),
    );
}

#[test]
fn an_agent_and_its_scripts_have_only_its_tools_in_a_resumed_run_too() {
    let script =
        "for (const tool of ['file_list', 'time_now']) try { nocturn.call(tool) } catch (e) { print(tool, e.code) }";
    let stage = Stage::new([calls("time_now", ""), runs(script)]);
    hire(&stage, "a", "tools: [code_run, file_l*]");
    stage.write("workspace/memory/private.md", "x");
    assert_eq!(stage.run(&["agent", "run", "a"]).ok(), "done\n");
    assert_eq!(stage.told("user"), ["Do the rounds."]);
    assert_has(&stage.told("tool")[0], "unknown_tool");
    assert_eq!(stage.told("tool")[1], "time_now unknown_tool\n");
    assert!(stage.logged(&["caller"]).iter().all(|caller| caller == "agent:a"));
    assert!(!stage.told("system")[0].contains("private"));

    let run = &stage.run(&["chat", "--list", "--json"]).json()[0];
    assert_eq!(run["agent"], "a");
    stage
        .run(&["chat", "-r", run["id"].as_str().unwrap(), "-p", "more"])
        .ok();
    assert_eq!(stage.offered(), ["code_run", "code_types", "file_list"]);
    stage.run(&["chat", "-c", "-p", "more"]).fails(2, "no chat to continue");
}

#[test]
fn only_its_own_grants_are_an_agents_and_with_nobody_attached_it_is_denied() {
    let stage = Stage::new([calls("file_write", tally()), says("no"), calls("file_write", tally())]);
    hire(&stage, "a", "tools: file_write");
    for caller in ["direct", "agent:a"] {
        stage.run(&["grants", "add", "file:tally", "--for", caller]).ok();
        stage.run(&["agent", "run", "a"]).ok();
    }
    assert_eq!(stage.logged(&["ruling", "caller"]), ["deny agent:a", "allow agent:a"]);
}

#[test]
fn a_file_is_read_as_people_save_it_and_a_broken_one_hides_no_other() {
    let stage = Stage::new([]);
    stage.write(
        "workspace/agents/a/AGENT.md",
        "\u{feff}\r\n---\r\nTools: []\r\nschedule: 0 9 * * mon\r\n---\r\n\r\nHi.\r\n",
    );
    hire(&stage, "broken", "tols: []");
    hire(&stage, "misspelt", "tools: file_raed");
    let listed = stage
        .run(&["agent", "list", "--json"])
        .fails(0, "broken/agent.md: unknown key `tols`")
        .json();
    assert_eq!(listed[0]["schedule"].as_str().unwrap().to_lowercase(), "0 9 * * mon");
    assert_has(listed[0]["next"].as_str().unwrap(), "T09:00:00Z");
    stage.run(&["agent", "list"]).fails(0, "the agent misspelt cannot run");
    hire(&stage, "nothing", "tools: fiel_*");
    stage.run(&["agent", "run", "nothing"]).fails(2, "starts with `fiel_`");
    stage
        .run(&["agent", "run", "misspelt"])
        .fails(2, "did you mean `file_read`");
    stage.run(&["agent", "run", "brokn"]).fails(2, "did you mean `broken`");
    stage.run(&["agent", "run", "../agents/a"]).fails(2, "not a name");
    assert_eq!(stage.run(&["chat", "--list", "--json"]).json(), json!([]));
    stage.run(&["agent", "run", "a"]).ok();
    assert_eq!(
        (stage.told("user"), stage.asked()[0].get("tools")),
        (vec!["Hi.".to_owned()], None)
    );
}

#[test]
fn serve_runs_a_scheduled_agent_and_its_question_goes_to_an_attached_approver() {
    let stage = Stage::new([calls("file_write", tally())]);
    let mut desk = stage.nocturn(&["approvals"]).in_terminal();
    desk.expect("Ctrl-C");
    hire(&stage, "a", EVERY_SECOND);
    hire(&stage, "broken", "tols: []");
    hire(&stage, "unscheduled", "tools: []");
    let mut served = Served::start(&stage, &[]);
    desk.expect("agent:a wants file_write").answer("y");
    wait_for("two runs", || {
        (served.said().matches("agent:a has run").count() >= 2).then_some(())
    });
    assert_eq!(served.stop(), Some(0));
    assert_eq!(
        (stage.get("tally").as_str(), served.said().matches("`tols`").count()),
        ("x", 1)
    );
    assert!(!served.said().contains("unscheduled"));
}

#[test]
fn a_run_is_never_doubled_by_its_next_time_or_by_a_second_server() {
    let stage = Stage::new([Reply::never()]);
    hire(&stage, "a", EVERY_SECOND);
    let mut first = Served::start(&stage, &[]);
    wait_for("the run", || stage.asked().pop());
    let second = Served::start(&stage, &[]);
    let missed = || first.said().matches("misses a run").count();
    let before = missed();
    wait_for("two more missed runs", || (missed() >= before + 2).then_some(()));
    assert_eq!(stage.asked().len(), 1);
    first.stop();
    wait_for("the second server to take over", || {
        second.said().contains("has run").then_some(())
    });
}
