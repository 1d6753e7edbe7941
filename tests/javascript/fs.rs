//! The modules `fs` and `fs/promises`, on real files.

use std::fs;

use crate::support::{Scratch, json};

const ALLOW: &str = "--allow=file:*";

/// Runs `code` with `fs`, `path` and `code(f)`, which prints the code of the error that `f` throws.
fn run(scratch: &Scratch, code: &str, flags: &[&str]) -> String {
    let preamble = "const fs = require('fs'), path = require('path');
        const code = (f) => { try { f(); print('no error') } catch (error) { print(error.code) } };";
    scratch.js(&format!("{preamble}{code}"), flags).ok()
}

#[test]
fn files_are_written_appended_copied_renamed_and_removed() {
    let scratch = Scratch::new();
    let code = "fs.writeFileSync('d/a', 'error: é'); fs.appendFileSync('d/a', Buffer.from('!'));
        fs.writeFileSync('d/a', '3f', { encoding: 'hex', flag: 'a' }); fs.writeFileSync('empty', new Uint8Array());
        fs.copyFileSync('d/a', 'b'); fs.copyFileSync('b', 'b'); fs.renameSync('b', 'c');
        fs.unlinkSync('d/a'); fs.rmdirSync('d'); fs.rmSync('gone', { force: true });
        print(fs.readdirSync('.'), fs.statSync('c').size, fs.readFileSync('c'), fs.readFileSync('c', 'base64'));";
    assert_eq!(
        run(&scratch, code, &[ALLOW]),
        "[ 'c', 'empty' ] 11 error: é!? ZXJyb3I6IMOpIT8=\n"
    );
}

#[test]
fn the_promise_and_callback_forms_do_the_same_work() {
    let code = "await fs.promises.writeFile('a', 'one');
        fs.appendFile('a', ' two', (...args) => fs.readFile('a', 'utf8', (error, text) => print(args, error, text)));
        print('first'); code(() => fs.readFile('a')); code(() => fs.mkdir('d', () => {}));";
    let expected = "first\nERR_INVALID_ARG_TYPE\nERR_FEATURE_UNAVAILABLE_ON_PLATFORM\n[ null ] null one two\n";
    assert_eq!(run(&Scratch::new(), code, &[ALLOW]), expected);
}

#[test]
fn a_folder_is_listed_recursively_and_with_types() {
    let scratch = Scratch::new();
    scratch.put("top/a/b/c.txt", "");
    scratch.put("top/z.txt", "");
    let code = "print(fs.readdirSync('top', { recursive: true }).join());
        const entries = fs.readdirSync('top', { recursive: true, withFileTypes: true });
        print(entries.filter((it) => it.isFile()).map((it) => path.join(it.parentPath, it.name)).join());";
    assert_eq!(
        run(&scratch, code, &[]),
        "a,z.txt,a/b,a/b/c.txt\ntop/z.txt,top/a/b/c.txt\n"
    );
}

#[test]
fn failures_have_the_codes_that_they_have_in_node_and_change_nothing() {
    let scratch = Scratch::new();
    scratch.put("dir/file", "kept");
    let cases = [
        ("readFileSync('none')", "ENOENT"),
        ("renameSync('none', 'other')", "ENOENT"),
        ("rmSync('none')", "ENOENT"),
        ("accessSync('none')", "ENOENT"),
        ("readFileSync('dir')", "EISDIR"),
        ("writeFileSync('dir', '')", "EISDIR"),
        ("unlinkSync('dir')", "EISDIR"),
        ("readdirSync('dir/file')", "ENOTDIR"),
        ("rmdirSync('dir/file')", "ENOTDIR"),
        ("rmdirSync('dir')", "ENOTEMPTY"),
        ("writeFileSync('dir/file', '', { flag: 'wx' })", "EEXIST"),
        (
            "copyFileSync('dir/file', 'dir/file', fs.constants.COPYFILE_EXCL)",
            "EEXIST",
        ),
        ("writeFileSync('dir/file', {})", "ERR_INVALID_ARG_TYPE"),
        ("readFileSync('dir/file', 'utf9')", "ERR_UNKNOWN_ENCODING"),
    ];
    let code: String = cases
        .iter()
        .map(|(call, _)| format!("code(() => fs.{call});"))
        .collect();
    assert_eq!(
        run(&scratch, &code, &[ALLOW]).lines().collect::<Vec<_>>(),
        cases.map(|(_, code)| code)
    );
    assert_eq!(scratch.get("dir/file"), "kept");
}

#[test]
fn a_denial_is_eacces_and_still_a_denial_if_it_is_not_caught() {
    let outcome = Scratch::new().js("require('fs').writeFileSync('a', '')", &[]);
    outcome
        .fails(3, "EACCES: permission denied, open 'a'")
        .fails(3, "--allow file:a");
}

#[test]
fn a_plugin_that_may_not_look_is_not_told_that_a_file_is_missing() {
    let scratch = Scratch::new();
    scratch.plugin("blind", "", "() => require('fs').existsSync('a')");
    scratch
        .call("run", json!({}), &["--plugin=blind"])
        .fails(1, "ENOSYS")
        .fails(1, "file_stat");
}

#[test]
fn absolute_paths_work_under_the_working_directory_and_nowhere_else() {
    let scratch = Scratch::new();
    scratch.put("a.txt", "found");
    let code = "print(fs.readFileSync(path.join(__dirname, 'a.txt')), fs.readdirSync(process.cwd()));
        for (const file of ['/b.txt', '/mnt/../b.txt', '/mntb.txt']) code(() => fs.writeFileSync(file, ''));";
    assert_eq!(
        run(&scratch, code, &[ALLOW]),
        "found [ 'a.txt' ]\nEINVAL\nEINVAL\nEINVAL\n"
    );
}

#[test]
fn bytes_that_are_not_text_are_never_silently_read_as_text() {
    let scratch = Scratch::new();
    scratch.put("latin", b"caf\xe9");
    let code =
        "print(fs.readFileSync('latin', null), fs.readFileSync('latin', 'latin1'), fs.readFileSync('latin', 'utf8'))";
    assert_eq!(run(&scratch, code, &[]), "<Buffer 63 61 66 e9> café caf\u{fffd}\n");
    scratch
        .js("require('fs').readFileSync('latin')", &[])
        .fails(1, "{ encoding: null }");
}

#[test]
fn text_that_is_taken_for_a_buffer_is_not_passed_off_as_encoded() {
    let scratch = Scratch::new();
    scratch.put("a", "é");
    let code = "const text = fs.readFileSync('a'); print(text.toString(), text.toString('utf8'), text.toString(2))";
    assert_eq!(run(&scratch, code, &[]), "é é é\n");
    scratch
        .js("require('fs').readFileSync('a').toString('base64')", &[])
        .fails(1, "pass 'base64' to it");
}

#[test]
fn files_of_every_size_around_a_page_are_copied_whole() {
    let scratch = Scratch::new();
    let text = |size: usize| format!("\u{feff}\u{fffd}{}{}", "a".repeat(size % 3), "✓".repeat(size / 3 - 2));
    let sizes = [(1 << 20) - 1, 1 << 20, (1 << 20) + 1, 2 << 20, 4 << 20];
    for size in sizes {
        scratch.put(&format!("in/{size}"), text(size));
    }
    let code = "for (const name of fs.readdirSync('in')) {
        fs.writeFileSync(`text/${name}`, fs.readFileSync(`in/${name}`)); fs.copyFileSync(`in/${name}`, `bytes/${name}`) }";
    run(&scratch, code, &[ALLOW, "--timeout=120s"]);
    for size in sizes {
        assert!(
            ["text", "bytes"]
                .iter()
                .all(|kind| scratch.get(&format!("{kind}/{size}")) == text(size)),
            "{size}"
        );
    }
}

#[test]
fn a_file_of_fifty_megabytes_is_read_and_written_under_a_raised_memory_limit() {
    let scratch = Scratch::new();
    let content = "a line of the log é\n".repeat(2_400_000);
    scratch.put("big", &content);
    run(
        &scratch,
        "fs.writeFileSync('copy', fs.readFileSync('big'))",
        &[ALLOW, "--memory=512MiB", "--timeout=300s"],
    );
    assert!(fs::read(scratch.mnt("copy")).unwrap() == content.as_bytes());
}

#[test]
fn the_cause_of_a_failure_is_hidden_from_a_script() {
    let scratch = Scratch::new();
    scratch.put("dir/file", "");
    let code = "try { nocturn.call('file_read', { path: 'dir' }) }
        catch (error) { print(error.code, Object.keys(error), 'cause' in error, error.message) }";
    assert_eq!(
        run(&scratch, code, &[]),
        "failed [ 'code' ] false cannot read dir: it is a folder\n"
    );
}
