//! Guests that wait for an answer, and the calls that come meanwhile.

use super::client::{Client, OLD, choose, code, text};
use crate::support::{Scratch, assert_has, json};

#[test]
fn guests_that_wait_hold_up_no_other_and_one_too_many_is_refused() {
    let scratch = Scratch::new();
    let mut client = Client::asking(&scratch, OLD, &[]);
    let write = |n: usize| format!("nocturn.call('file_write', {{ path: '{n}', content: '' }}); print('written')");
    let waiting: Vec<_> = (0..64)
        .map(|n| {
            let call = client.send("tools/call", code(&write(n)));
            (call, client.expect("elicitation/create"))
        })
        .collect();
    assert_eq!(client.run("print('free')").unwrap(), "free");
    assert_has(&client.run(&write(64)).unwrap_err(), "64 guests are waiting");

    let (call, form) = &waiting[0];
    client.write(&json!({ "jsonrpc": "2.0", "id": form["id"], "result": choose("allow once") }));
    assert_eq!(text(&client.response(*call)["result"]).unwrap(), "written");
    client.send("tools/call", code(&write(65)));
    let form = client.expect("elicitation/create");
    assert_has(form["params"]["message"].as_str().unwrap(), "change 65");
}

#[test]
fn scripts_that_queue_for_a_kept_plugin_which_is_asking_hold_up_no_other() {
    let scratch = Scratch::new();
    let tool = "() => nocturn.call('file_write', { path: 'a', content: '' })";
    scratch.plugin("kept", "uses = ['file_write']\ninstance = 'kept'", tool);
    scratch.run(&["plugin", "install", "kept", "--yes"]).ok();
    let mut client = Client::asking(&scratch, OLD, &[]);
    let script = code("nocturn.call('kept_run'); print('written')");
    let calls: Vec<_> = (0..40).map(|_| client.send("tools/call", script.clone())).collect();
    let form = client.expect("elicitation/create");
    assert_eq!(client.run("print('free')").unwrap(), "free");

    // Had the last script waited for a slot, those ahead of it would have timed out by now.
    scratch.run(&["grants", "add", "--for", "plugin:kept", "file:a"]).ok();
    client.write(&json!({ "jsonrpc": "2.0", "id": form["id"], "result": choose("allow once") }));
    for call in calls {
        assert_eq!(text(&client.response(call)["result"]).unwrap(), "written");
    }
}
