//! The wrappers on `nocturn`, against the real tools.

use crate::support::Scratch;

#[test]
fn reminders_and_notes_come_back_as_they_were_given() {
    let code = "const { id } = nocturn.remind(new Date(Date.now() + 1e7), 'stretch', 'Health');
        const [{ message, title }] = nocturn.reminders();
        print(message, title, nocturn.cancelReminder(id).cancelled, nocturn.reminders());
        print(nocturn.memory.write('a.md', 'tea').path, nocturn.memory.read('a.md'), nocturn.notify('hi', 'Title'));";
    let outcome = Scratch::new().js(code, &["--allow=memory:*"]);
    assert_eq!(outcome.ok(), "stretch Health true []\na.md tea { sent: true }\n");
}

#[test]
fn lookups_reach_the_gate_with_their_host() {
    let scratch = Scratch::new();
    for code in ["nocturn.resolve('localhost', 'MX')", "nocturn.ping('localhost')"] {
        scratch.js(code, &["--deny=net:localhost"]).fails(3, "localhost");
    }
}

#[test]
fn a_wrapper_for_a_tool_that_this_run_lacks_names_the_tool() {
    let scratch = Scratch::new();
    for (call, tool) in [
        ("whoami()", "whoami"),
        ("wake(1, 'n')", "wake"),
        ("knowledge.search('q')", "knowledge_search"),
    ] {
        let code = format!("try {{ nocturn.{call} }} catch (e) {{ print(e.code, e.message.includes('{tool}')) }}");
        assert_eq!(scratch.js(&code, &[]).ok(), "unknown_tool true\n");
    }
}

#[test]
fn a_skill_file_is_read_as_text() {
    let scratch = Scratch::new();
    scratch.write(
        "demo/SKILL.md",
        "---\nname: demo\ndescription: A demo\n---\nRead a.json.\n",
    );
    scratch.write("demo/a.json", "{\"a\":1}");
    scratch.run(&["skill", "install", "demo", "--yes"]).ok();
    assert_eq!(
        scratch.js("print(nocturn.skillFile('demo', 'a.json'))", &[]).ok(),
        "{\"a\":1}\n"
    );
}

#[test]
fn the_file_wrappers_refuse_an_option_that_they_would_ignore() {
    let scratch = Scratch::new();
    scratch.put("a", "kept");
    for call in [
        "writeFile('a', 'more', { flag: 'a' })",
        "writeFile('a', 'AA==', 'base64')",
        "readFile('a', null)",
    ] {
        scratch
            .js(&format!("await nocturn.fs.{call}"), &["--allow=file:*"])
            .fails(1, "fs/promises");
    }
    let code = "const { readFile } = nocturn.fs;
        print(await readFile('a', 'utf8'), await readFile('a', { encoding: 'utf-8' }), await ['a'].map(readFile)[0])";
    assert_eq!(scratch.js(code, &[]).ok(), "kept kept kept\n");
}

#[test]
fn bytes_are_written_as_they_are() {
    let scratch = Scratch::new();
    scratch
        .js(
            "await nocturn.fs.writeFile('a', Buffer.from([9, 0, 255]).subarray(1))",
            &["--allow=file:a"],
        )
        .ok();
    assert_eq!(std::fs::read(scratch.mnt("a")).unwrap(), [0, 255]);
}

#[test]
fn folders_are_made_files_are_copied_and_details_come_only_when_asked_for() {
    let scratch = Scratch::new();
    scratch.put("a", "text");
    let code = "const { copy, list, mkdir, stat } = nocturn.fs, details = { details: true };
        print(await mkdir('d/e'), await copy('a', 'd/e/b'));
        const results = [await stat('a'), await ['a'].map(stat)[0], (await list())[0], await stat('a', details), (await list('d', details))[0]];
        print(results.map((it) => typeof it.mtime).join())";
    assert_eq!(
        scratch.js(code, &["--allow=file:*"]).ok(),
        "{ path: 'd/e', created: true } { from: 'a', to: 'd/e/b' }\nundefined,undefined,undefined,number,number\n"
    );
    assert_eq!(scratch.get("d/e/b"), "text");
}
