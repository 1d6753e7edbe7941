//! Streams over stdin, stdout and files.

use std::process::Stdio;

use crate::support::Scratch;

fn with_stdin(code: &str, input: &str) -> String {
    Scratch::new().nocturn(&["run", "-e", code]).stdin(input).run().ok()
}

#[test]
fn stdin_is_read_as_a_stream_by_each_of_its_names() {
    for source in [
        "process.stdin",
        "require('fs').createReadStream('/dev/stdin')",
        "require('fs').createReadStream(null, { fd: 0 })",
    ] {
        let code = format!("await require('stream/promises').pipeline({source}, process.stdout); print('!')");
        assert_eq!(with_stdin(&code, "é\nb"), "é\nb!\n");
    }
}

#[test]
fn readline_gives_the_lines_of_stdin() {
    let code = "for await (const line of require('readline').createInterface(process.stdin)) print(`<${line}>`)";
    assert_eq!(with_stdin(code, "a\r\n\nb"), "<a>\n<>\n<b>\n");
}

#[test]
fn an_open_stdin_that_nothing_waits_for_lets_the_program_end() {
    for code in [
        "process.stdin.resume(); setTimeout(() => process.stdin.pause(), 5)",
        "process.stdin.resume(); setTimeout(() => process.stdin.destroy(), 5)",
        "process.stdin.resume().unref()",
        "const lines = require('readline').createInterface(process.stdin); setTimeout(() => lines.close(), 5)",
    ] {
        let (reader, _writer) = std::io::pipe().unwrap();
        let scratch = Scratch::new();
        let command = scratch.nocturn(&["run", "--timeout=20s", "-e", code]);
        command.stdin_from(Stdio::from(reader)).run().ok();
    }
}

#[test]
fn a_file_is_written_and_read_through_streams() {
    let code = "const fs = require('fs'), { pipeline } = require('stream/promises');
        await pipeline(['one\\n', 'two\\n'], fs.createWriteStream('a'));
        await pipeline(fs.createReadStream('a', { start: 1, end: 5, highWaterMark: 2 }), fs.createWriteStream('b'));
        for await (const line of (await fs.promises.open('b')).readLines()) print(line);
        print(await new Response((await fs.promises.open('b')).readableWebStream()).text());
        fs.createReadStream('missing').on('error', (error) => print(error.code));";
    let printed = Scratch::new().js(code, &["--allow=file:**"]).ok();
    assert_eq!(printed, "ne\ntw\nne\ntw\nENOENT\n");
}
