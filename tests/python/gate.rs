//! Python's files and requests meet the gate, previews and recordings.

use crate::support::{Reply, Scratch, Server};

const FILES: &str = "--allow=file:**";

#[test]
fn a_denied_file_is_a_permission_error() {
    let scratch = Scratch::new();
    scratch.put("keys/a", "hidden");
    let code = "import os
for attempt in [lambda: open('b', 'w'), lambda: open('keys/a')]:
    try: attempt()
    except PermissionError: print('denied')
print(os.listdir())";
    assert_eq!(scratch.py(code, &["--deny=read:keys"]).ok(), "denied\ndenied\n[]\n");
    scratch
        .py("open('b', 'w')", &[])
        .fails(3, "PermissionError")
        .fails(3, "--allow");
    scratch
        .py("import keys.a", &["--deny=read:keys"])
        .fails(1, "No module named");
    scratch.py("open('/etc/passwd')", &[]).fails(1, "FileNotFoundError");
}

#[test]
fn a_file_that_is_left_open_is_written_but_not_at_a_limit() {
    let scratch = Scratch::new();
    scratch.py("file = open('a', 'w'); file.write('é')", &[FILES]).ok();
    assert_eq!(scratch.get("a"), "é");
    let code = "file = open('a', 'w'); file.write('new'); file.flush()\nwhile True: pass";
    scratch.py(code, &[FILES, "--timeout=1s"]).fails(4, "1s");
    assert_eq!(scratch.get("a"), "é");
}

#[test]
fn a_preview_is_applied_and_undone() {
    let scratch = Scratch::new();
    scratch.put("old/a", "text");
    let code = "import shutil; shutil.copytree('old', 'new'); shutil.rmtree('old')";
    scratch.py(code, &["--preview"]).fails(0, "Nothing was applied");
    assert!(!scratch.mnt("new").exists());
    scratch.py(code, &["--preview", "-y", FILES]).ok();
    assert!(scratch.get("new/a") == "text" && !scratch.mnt("old").exists());
    scratch.run(&["undo", "-y"]).ok();
    assert!(scratch.get("old/a") == "text" && !scratch.mnt("new").exists());
}

#[test]
fn urllib_and_http_client_use_the_http_tools() {
    let server = Server::http(|request| match request.path.as_str() {
        "/old" => Reply::redirect(302, "/new"),
        "/new" => Reply::ok([0xff, 0]),
        "/echo" => Reply::ok(request.body.clone()),
        _ => Reply::new(404, "none"),
    });
    let (host, url) = (server.host(), server.url(""));
    let code = format!(
        "import http.client, urllib.error, urllib.request as r
moved = r.urlopen('{url}/old'); print(moved.url[-4:], moved.read())
print(r.urlopen('{url}/echo', b'\\x80').read())
try: r.urlopen('{url}/x')
except urllib.error.HTTPError as error: print(error.code, error.read())
c = http.client.HTTPConnection('{host}'); c.request('PUT', '/echo', 'put'); print(c.getresponse().read())"
    );
    Scratch::new().py(&code, &[]).fails(3, "--allow");
    assert!(server.requests().is_empty());
    assert_eq!(
        Scratch::new().py(&code, &[&server.allow()]).ok(),
        "/new b'\\xff\\x00'\nb'\\x80'\n404 b'none'\nb'put'\n"
    );
}

#[test]
fn what_was_read_from_a_private_file_is_not_sent() {
    let server = Server::http(|_| Reply::ok(""));
    let scratch = Scratch::new();
    scratch.put("a", "salary");
    let code = format!(
        "import urllib.request as r; r.urlopen('{}', open('a', 'rb').read())",
        server.url("/")
    );
    scratch
        .py(&code, &[&server.allow(), "--private=a"])
        .fails(3, "the private file a");
    assert!(server.requests().is_empty());
}

#[test]
fn a_replay_has_the_files_clocks_and_entropy_of_its_run() {
    let scratch = Scratch::new();
    scratch.put("a", "first");
    scratch.put(
        "helper.py",
        "import random, time\nSEEN = open('a').read(), random.random(), time.time()",
    );
    let code = "import helper; print(helper.SEEN)";
    let recorded = scratch.py(code, &["--record=run.jsonl"]).ok();
    std::fs::remove_dir_all(scratch.mnt("")).unwrap();
    assert_eq!(scratch.py(code, &["--replay=run.jsonl"]).ok(), recorded);
}

#[test]
fn nothing_that_a_program_left_in_a_buffer_is_lost() {
    let scratch = Scratch::new();
    scratch.put("helper.py", "import zipfile\narchive = zipfile.ZipFile('a.zip', 'w')");
    let code = "import codecs, helper, sys
sys.stdout = codecs.getwriter('utf-8')(sys.stdout.detach())
helper.archive.writestr('a', 'zipped'); file = open('b', 'w'); file.write('new'); print('é')";
    assert_eq!(scratch.py(code, &[FILES]).ok(), "é\n");
    let read = "import zipfile; print(zipfile.ZipFile('a.zip').read('a'), open('b').read())";
    assert_eq!(scratch.py(read, &[]).ok(), "b'zipped' new\n");

    let tool = "def run():\n    global file\n    file = open('b', 'w'); file.write('from a plugin')";
    scratch.plugin_of("p", "uses = ['file_write']", "plugin.py", tool);
    scratch.call_plugin("p", &[FILES]).ok();
    assert_eq!(scratch.get("b"), "from a plugin");
}

#[test]
fn modes_are_seen_and_given_to_new_files() {
    let scratch = Scratch::new();
    crate::support::set_mode(&scratch.put("tool", ""), 0o750);
    let code = "import os, tarfile
os.close(os.open('key', os.O_WRONLY | os.O_CREAT, 0o600)); os.chmod('key', 0o644)
with tarfile.open('/tmp/a.tar', 'w') as tar: print([oct(tar.gettarinfo(it).mode & 0o777) for it in ('tool', 'key')])";
    let outcome = scratch.py(code, &[FILES]);
    assert_eq!(outcome.ok(), "['0o750', '0o600']\n");
    outcome.fails(0, "cannot change modes");
}

#[test]
fn a_tree_is_copied_under_the_rule_that_its_denial_names() {
    let scratch = Scratch::new();
    scratch.put("old/deep/a", "text");
    let code = "import shutil; shutil.copytree('old', 'new')";
    scratch.py(code, &[]).fails(3, "--allow");
    scratch.py(code, &["--allow=file:new/**"]).ok();
    assert_eq!(scratch.get("new/deep/a"), "text");
}

#[test]
fn a_cage_without_file_stat_never_says_that_a_file_is_missing() {
    let scratch = Scratch::new();
    scratch.put("out/a", "text");
    let tool = "import os\ndef run():\n    os.makedirs('out/b', exist_ok=True)\n    return os.path.exists('out/a')";
    scratch.plugin_of("p", "uses = ['file_write']", "plugin.py", tool);
    crate::support::assert_has(&scratch.call_plugin("p", &[FILES]).stderr, "file_stat");
    assert!(scratch.mnt("out/b").is_dir());
}

#[test]
fn a_database_is_locked_refused_or_denied_with_its_cause() {
    let scratch = Scratch::new();
    let code = "import sqlite3
a, b = (sqlite3.connect('a.db', timeout=0) for _ in 'ab')
a.execute('create table t (n)'); a.execute('insert into t values (1)'); b.execute('insert into t values (2)')";
    scratch.py(code, &[]).fails(3, "--allow");
    scratch.py(code, &[FILES]).fails(1, "database is locked");
    scratch.put("log.db", b"SQLite format 3\0\x10\0\x02\x02");
    scratch
        .py("import sqlite3; sqlite3.connect('log.db')", &[])
        .fails(1, "WAL mode");
}

#[test]
fn a_request_that_fails_is_a_url_error() {
    let code = "import urllib.error, urllib.request
try: urllib.request.urlopen('http://127.0.0.1:1/')
except urllib.error.URLError as error: print(error.reason.code)";
    assert_eq!(Scratch::new().py(code, &[]).ok(), "denied\n");
}
