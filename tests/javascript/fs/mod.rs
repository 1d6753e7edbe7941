//! The modules `fs` and `fs/promises`, on real files.

mod authority;
mod large;
mod like_node;
mod whole_file_tools;

use std::os::unix::fs::symlink;

use crate::support::{Scratch, assert_has};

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
        print('first'); code(() => fs.readFile('a')); code(() => fs.symlink('a', 'b', () => {}));";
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
        ("readFileSync('dir/file', 'utf9')", "ERR_INVALID_ARG_VALUE"),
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
fn absolute_paths_work_under_the_working_directory_and_not_beside_it() {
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
    assert_eq!(
        run(&scratch, "print(fs.readFileSync('latin'))", &[]),
        "<Buffer 63 61 66 e9>\n"
    );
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

#[test]
fn writing_a_whole_file_makes_its_folders_and_opening_one_does_not() {
    let scratch = Scratch::new();
    let code = "fs.writeFileSync('a/f', '1'); fs.appendFileSync('b/f', '2'); fs.copyFileSync('a/f', 'c/f');
        fs.renameSync('b/f', 'd/f'); await fs.promises.writeFile('e/f', ['3']); fs.writeFileSync('f/f', '4', { flush: true });
        code(() => fs.openSync('g/f', 'w'));";
    assert_eq!(run(&scratch, code, &[ALLOW]), "ENOENT\n");
    let contents = ["a/f", "c/f", "d/f", "e/f", "f/f"].map(|path| scratch.get(path));
    assert_eq!(contents, ["1", "1", "2", "3", "4"]);
}

#[test]
fn a_path_may_climb_from_the_root_to_the_scratch_folder_and_back() {
    let scratch = Scratch::new();
    scratch.put("dir/sub/a", "root");
    scratch.put("tmp/a", "not the scratch folder");
    symlink("dir/sub", scratch.mnt("deep")).unwrap();
    let code = "fs.writeFileSync('../tmp/a', 'scratch');
        const paths = ['/tmp/a', path.relative('.', '/tmp/a'), '../../tmp/a', 'dir/../../tmp/a', '/mnt/../tmp/a',
            '/tmp/../mnt/dir/sub/a', 'deep/../../tmp/a'];
        print(paths.map((it) => fs.readFileSync(it)).join(), fs.realpathSync('../tmp/a'));
        for (const it of ['..', '../etc/passwd', 'dir/../../a']) code(() => fs.statSync(it));";
    let expected =
        "scratch,scratch,scratch,scratch,scratch,root,not the scratch folder /tmp/a\nEINVAL\nEINVAL\nEINVAL\n";
    assert_eq!(run(&scratch, code, &[]), expected);
}

#[test]
fn a_link_that_leaves_the_root_can_be_seen_and_removed_but_not_followed() {
    let scratch = Scratch::new();
    let outside = scratch.write("outside/secret", "kept");
    symlink(outside.parent().unwrap(), scratch.mnt("out")).unwrap();
    let code =
        "print(fs.lstatSync('out').isSymbolicLink(), fs.existsSync('out'), fs.readdirSync('.', { recursive: true }));
        code(() => fs.readFileSync('out/secret')); code(() => fs.statSync('out'));
        fs.rmSync('out', { recursive: true }); print(fs.readdirSync('.'));";
    assert_eq!(
        run(&scratch, code, &[ALLOW]),
        "true false [ 'out' ]\nEINVAL\nEINVAL\n[]\n"
    );
    assert_eq!(scratch.read("outside/secret"), "kept");
}

#[test]
fn cp_refuses_to_make_a_link_and_says_what_to_do() {
    let scratch = Scratch::new();
    scratch.put("dir/a", "");
    symlink("a", scratch.mnt("dir/link")).unwrap();
    scratch
        .js("require('fs').cpSync('dir', 'copy', { recursive: true })", &[ALLOW])
        .fails(1, "Copying the link 'dir/link'")
        .fails(1, "dereference: true");
}

#[test]
fn descriptors_1_and_2_print_even_a_character_that_is_written_in_two_parts() {
    let code = "const fs = require('fs'), bytes = Buffer.from('é\\n');
        print(fs.writeSync(1, bytes, 0, 1) + fs.writeSync(process.stdout.fd, bytes, 1));
        fs.writeFileSync(1, 'whole\\n'); fs.writeSync(2, 'aside\\n');";
    let outcome = Scratch::new().js(code, &[]);
    assert_eq!(outcome.ok(), "é\n3\nwhole\n");
    assert_eq!(outcome.stderr, "aside\n");
}

#[test]
fn an_error_from_deep_in_the_module_still_shows_the_line_of_the_program() {
    let scratch = Scratch::new();
    scratch.put("dir/a", "");
    for call in [
        "cpSync('dir', 'dir/in', { recursive: true })",
        "realpathSync('none')",
        "writeFileSync('a', 'x'.repeat(2e6))",
    ] {
        let outcome = scratch.js(&format!("require('fs').{call}"), &[]);
        assert_has(&outcome.stderr, call);
    }
}

#[test]
fn a_run_that_uses_handles_and_temporary_folders_replays() {
    let scratch = Scratch::new();
    let code = "const folder = fs.mkdtempSync('t-'), handle = await fs.promises.open(`${folder}/a`, 'w+');
        await handle.write(Buffer.from([0, 10, 255])); print(folder, await handle.read(Buffer.alloc(3), 0, 3, 0));
        await handle.close(); fs.cpSync(folder, 'copy', { recursive: true }); print(fs.statSync('copy/a').mtime);
        code(() => fs.rmdirSync(folder));";
    let recorded = run(&scratch, code, &[ALLOW, "--record=run.jsonl"]);
    assert_has(&recorded, "<Buffer 00 0a ff>");
    assert_eq!(
        run(&scratch, code, &["--replay=run.jsonl", "--workspace=empty"]),
        recorded
    );
}
