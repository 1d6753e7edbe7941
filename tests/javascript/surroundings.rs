//! What a program is started with: Node mode, its time zone, arguments, variables and streams.

use std::fs::{self, File};

use crate::support::{Scratch, json};

/// Prints what each of the four differences is for it.
const DIFFERENCES: &str = "const fs = require('fs'); let made = true;
    try { fs.writeFileSync('/tmp/no/file', '') } catch { made = false }
    fs.writeFileSync('/tmp/a', 'a');
    globalThis.report = [typeof fs.readFileSync('/tmp/a'), __dirname, made, new Date(0).getHours()].join(' ');";

#[test]
fn node_mode_drops_the_four_differences_however_it_is_chosen() {
    let scratch = Scratch::new();
    let run = |args: &[&str]| scratch.nocturn(args).env("TZ", "Asia/Tokyo").run().ok();
    let [js, ts] = ["js", "ts"].map(|end| scratch.put(&format!("bin/a.{end}"), format!("{DIFFERENCES} print(report)")));
    let [js, ts] = [&js, &ts].map(|path| path.to_str().unwrap());
    let as_in_node = "object /mnt/bin false 9\n";
    assert_eq!(run(&["run", js]), "string /mnt true 0\n");
    assert_eq!([run(&["run", "--node", js]), run(&["run", ts])], [as_in_node; 2]);

    let uses = "uses = ['file_read', 'file_write']";
    let plugin = format!("{DIFFERENCES} export const run = () => report");
    scratch.plugin_of("old", uses, "plugin.js", &plugin);
    scratch.plugin_of("new", &format!("{uses}\nnode = true"), "plugin.js", &plugin);
    scratch.configure("[javascript]\nnode = true");
    assert_eq!(run(&["run", js]), as_in_node);
    let source = json!({ "source": format!("{DIFFERENCES} print(report)") }).to_string();
    assert_eq!(run(&["call", "code_run", &source]).trim(), "object /mnt false 9");
    assert_eq!(run(&["call", "--plugin=old", "run"]).trim(), "string /mnt true 0");
    assert_eq!(run(&["call", "--plugin=new", "run"]).trim(), "object /code false 9");
}

#[test]
fn local_time_is_right_around_a_change_of_the_clocks() {
    let scratch = Scratch::new();
    let code = "for (const time of ['03-10T01:30', '03-10T02:30', '03-10T05:00', '11-03T01:30', '11-03T03:00'])
          print(new Date(`2024-${time}`).toISOString().slice(11, 16));
        process.env.TZ = 'Asia/Kathmandu'; print(new Date(2024, 0).getTimezoneOffset())";
    let printed = scratch.js(code, &["--env=TZ=America/New_York"]).ok();
    assert_eq!(printed, "06:30\n07:30\n09:00\n05:30\n08:00\n-345\n");
    scratch.js("", &["--env=TZ=Mars/Olympus"]).fails(2, "no time zone");
}

#[test]
fn a_replay_has_the_zone_and_the_stdin_of_the_recorded_run() {
    let scratch = Scratch::new();
    let code = "for await (const piece of process.stdin) print(`${piece}`, new Date(0).getHours())";
    let run = |flag, zone, stdin| {
        scratch
            .nocturn(&["run", "--node", "-e", code, flag])
            .env("TZ", zone)
            .stdin(stdin)
            .run()
            .ok()
    };
    assert_eq!(run("--record=run.jsonl", "Asia/Tokyo", "first"), "first 9\n");
    assert_eq!(run("--replay=run.jsonl", "UTC", "second"), "first 9\n");
}

#[test]
fn a_program_has_only_the_variables_that_are_passed() {
    let scratch = Scratch::new();
    let code = "process.env.N = 1; print(process.argv.slice(2), process.env)";
    let args = [
        "run", "-e", code, "a", "--env", "A=b=c", "--env", "MINE", "b", "--", "-c",
    ];
    let printed = scratch.nocturn(&args).env("MINE", "x").env("OTHER", "y").run().ok();
    assert_eq!(printed, "[ 'a', 'b', '-c' ] { A: 'b=c', MINE: 'x', N: '1' }\n");
    scratch.js("", &["--env=UNSET"]).fails(2, "UNSET");
}

#[test]
fn bytes_pass_from_stdin_to_stdout_as_they_are() {
    let scratch = Scratch::new();
    let bytes: Vec<u8> = (0..=255).cycle().take(3_000_000).collect();
    for code in [
        "process.stdout.write(require('fs').readFileSync(0))",
        "process.stdin.pipe(process.stdout)",
    ] {
        let output = File::create(scratch.path("out")).unwrap();
        scratch
            .nocturn(&["run", "-e", code])
            .stdin(&bytes)
            .stdout(output)
            .run()
            .ok();
        assert!(fs::read(scratch.path("out")).unwrap() == bytes, "{code}");
    }
}

#[test]
fn a_program_that_is_no_users_own_has_an_empty_stdin() {
    let scratch = Scratch::new();
    let source = json!({ "source": "print(require('fs').readFileSync(0).length)" }).to_string();
    assert_eq!(
        scratch
            .nocturn(&["call", "code_run", &source])
            .stdin("typed")
            .run()
            .ok()
            .trim(),
        "0"
    );
}

#[test]
fn timers_run_while_stdin_is_silent() {
    let scratch = Scratch::new();
    let (reader, _writer) = std::io::pipe().unwrap();
    let code = "process.stdin.on('data', print); setTimeout(() => { print('no input'); process.stdin.destroy() }, 10)";
    assert_eq!(
        scratch.nocturn(&["run", "-e", code]).stdin_from(reader).run().ok(),
        "no input\n"
    );
}

#[test]
fn the_last_match_is_the_programs_own() {
    let code = "/(é+)(x)?(.)/.test('aéé!z'); print({ a: [1] }); print([RegExp.$1, RegExp.$2, RegExp.lastParen, RegExp['$`'], RegExp.rightContext]);
        /none/.test(''); 'q'.replace(/(q)/, () => print(RegExp.$1))";
    assert_eq!(
        Scratch::new().js(code, &[]).ok(),
        "{ a: [ 1 ] }\n[ 'éé', '', '!', 'a', 'z' ]\nq\n"
    );
}
