//! How a program starts, fails and ends.

use crate::support::{Scratch, assert_has, json};

#[test]
fn a_file_gets_its_arguments_stdin_variables_and_neighbours() {
    let scratch = Scratch::new();
    scratch.put("bin/helper.py", "NAME = __name__");
    let code = "\u{feff}import os, sys, helper\r\nprint(sys.argv, input(), dict(os.environ), helper.NAME, __name__, os.getcwd())";
    scratch.put("bin/a.PY", code);
    let args = ["run", "workspace/mnt/bin/a.PY", "--env=A=b", "é", "--", "-x"];
    assert_eq!(
        scratch.nocturn(&args).stdin("typed\n").run().ok(),
        "['/mnt/bin/a.PY', 'é', '-x'] typed {'A': 'b'} helper __main__ /mnt\n"
    );
    assert!(!scratch.mnt("bin/__pycache__").exists());
}

#[test]
fn a_changed_import_is_never_taken_from_the_cache() {
    let scratch = Scratch::new();
    for value in ["1", "2"] {
        scratch.put("helper.py", format!("VALUE = {value}"));
        assert_eq!(scratch.py("import helper; print(helper.VALUE)", &[]).ok().trim(), value);
    }
}

#[test]
fn the_exit_status_is_the_programs_own() {
    let scratch = Scratch::new();
    scratch.py("raise SystemExit(7)", &[]).fails(7, "");
    scratch.py("import os; os._exit(9)", &[]).fails(9, "");
    scratch.py("import sys; sys.exit('no good')", &[]).fails(1, "no good");
    scratch.py("def f(:", &[]).fails(1, "SyntaxError");
    let code = "import atexit; atexit.register(print, 'last'); print('first', end=' ')";
    assert_eq!(scratch.py(code, &[]).ok(), "first last\n");
}

#[test]
fn a_traceback_has_only_the_users_frames() {
    let outcome = Scratch::new().py("import json\ndef read():\n    json.loads('{')\nread()", &[]);
    outcome
        .fails(1, "line 3, in read\n    json.loads('{')")
        .fails(1, "JSONDecodeError");
    assert_eq!(outcome.stderr.matches("File \"").count(), 2, "{outcome}");
}

#[test]
fn a_runaway_program_ends_at_its_limit() {
    let scratch = Scratch::new();
    for code in ["while True: pass", "import time; time.sleep(1000)"] {
        scratch.py(code, &["--timeout=1s"]).fails(4, "1s");
    }
    for code in [
        "bytearray(1 << 30)",
        "a = []\nwhile True: a.append(' ' * 99999 + str(len(a)))",
    ] {
        scratch.py(code, &[]).fails(4, "memory");
    }
    for code in [
        "def f(): f()\nf()",
        "import json; json.loads('[' * 100000)",
        "a = []\nfor _ in range(100000): a = [a]\nrepr(a)",
    ] {
        scratch.py(code, &[]).fails(1, "RecursionError");
    }
}

#[test]
fn runs_share_no_random_state() {
    let scratch = Scratch::new();
    let code = "import os, random, secrets, sqlite3, tempfile, uuid
print(random.random(), os.urandom(8).hex(), secrets.token_hex(), uuid.uuid4(), tempfile.mkdtemp(),
      *sqlite3.connect(':memory:').execute('select random()').fetchone())";
    let [first, second] = [(); 2].map(|()| scratch.py(code, &[]).ok());
    assert_eq!(first.split(' ').count(), 6);
    assert!(
        first.split(' ').zip(second.split(' ')).all(|(a, b)| a != b),
        "{first}{second}"
    );
}

#[test]
fn a_tool_gives_its_result_or_an_error_with_its_code() {
    let scratch = Scratch::new();
    scratch.put("a", "error: text");
    let code = "import nocturn
print(nocturn.call('file_read', path='a'))
try: nocturn.call('file_read', path='b')
except nocturn.Error as error: print(error.code)";
    assert_eq!(scratch.py(code, &[]).ok(), "error: text\nnot_found\n");
    let write = "import nocturn; nocturn.call('file_write', path='a', content='')";
    scratch.py(write, &[]).fails(3, "--allow");
}

#[test]
fn a_model_can_run_it() {
    let args = json!({ "source": "print(2 ** 70)", "language": "python" });
    assert_has(
        &Scratch::new().call("code_run", args, &[]).ok(),
        "1180591620717411303424",
    );
}
