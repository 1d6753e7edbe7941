//! The parts of the standard library that WASI lacks, and that the guest supplies or refuses.

use crate::support::Scratch;

#[test]
fn what_scripts_use_works_as_in_cpython() {
    let scratch = Scratch::new();
    for (code, printed) in [
        (
            "import bz2, gzip, lzma; print([m.decompress(m.compress(b'a')) for m in (bz2, gzip, lzma)])",
            "[b'a', b'a', b'a']",
        ),
        (
            "import sqlite3
with sqlite3.connect('/tmp/a.db') as db: db.execute('create table t as select 6 * 7')
print(sqlite3.connect('/tmp/a.db').execute('select * from t').fetchall())",
            "[(42,)]",
        ),
        (
            "import datetime, zoneinfo; print(datetime.datetime.fromtimestamp(0, zoneinfo.ZoneInfo('Asia/Kathmandu')))",
            "1970-01-01 05:30:00+05:30",
        ),
        (
            "import shutil, tempfile, zipfile
with tempfile.TemporaryDirectory() as d, tempfile.TemporaryDirectory() as e:
    open(d + '/a', 'w').write('b')
    print(zipfile.ZipFile(shutil.make_archive(e + '/z', 'zip', d)).read('a'))",
            "b'b'",
        ),
        (
            "import asyncio
async def main(): print(await asyncio.gather(asyncio.sleep(0.01, 1), asyncio.to_thread(abs, -2)))
asyncio.run(main())",
            "[1, 2]",
        ),
        (
            "import concurrent.futures as f; print(list(f.ThreadPoolExecutor(2).map(abs, [-1, -2])))",
            "[1, 2]",
        ),
        (
            "import queue, threading
jobs = queue.Queue()
def work():
    while True: print(jobs.get()); jobs.task_done()
threading.Thread(target=work, daemon=True).start(); jobs.put('done'); jobs.join()",
            "done",
        ),
        (
            "import json, os, pathlib
print('x', file=open(os.devnull, 'w'))
print(json.decoder.__name__, [pathlib.Path(it).exists() for it in ('/', '/usr/share', '/mnt/..', os.devnull)])",
            "json.decoder [True, False, True, True]",
        ),
        (
            "import threading as t, time
own, seen, stop = t.local(), [], t.Event(); own.name = 'main'
def spin():
    while not stop.is_set(): time.sleep(0.001)
timer = t.Timer(60, print); threads = [t.Thread(target=spin), t.Thread(target=lambda: seen.append(vars(own)))]
[it.start() for it in [timer, *threads]]; time.sleep(0.001); timer.cancel(); stop.set(); [it.join() for it in threads]
t.Timer(0.01, seen.append, ['fired']).start()
while len(seen) < 2: time.sleep(0.001)
print(seen, own.name)",
            "[{}, 'fired'] main",
        ),
        (
            "import hashlib; print(hashlib.pbkdf2_hmac('sha1', b'password', b'salt', 2).hex())",
            "ea6c014dc72d6f8ccd1ed92ace1d41f0d8de8957",
        ),
    ] {
        assert_eq!(scratch.py(code, &[]).ok().trim(), printed, "{code}");
    }
}

#[test]
fn local_time_is_the_users() {
    let code = "import datetime as d, time; print(d.datetime.fromtimestamp(1720000000), time.tzname, d.datetime(2024, 1, 1).timestamp())";
    let scratch = Scratch::new();
    let run = scratch.nocturn(&["run", "--lang=python", "-e", code]);
    assert_eq!(
        run.env("TZ", "Europe/Berlin").run().ok(),
        "2024-07-03 11:46:40 ('CET', 'CEST') 1704063600.0\n"
    );
}

#[test]
fn what_is_absent_says_what_to_do_instead() {
    let scratch = Scratch::new();
    for (code, advice) in [
        ("import subprocess; subprocess.run(['ls'])", "cannot start programs"),
        ("import os; os.system('ls')", "cannot start programs"),
        ("import socket; socket.socket()", "use urllib.request"),
        ("import multiprocessing; multiprocessing.Pool()", "concurrent.futures"),
        ("import threading; threading.Event().wait()", "one after another"),
        ("import yaml", "nocturn python add pyyaml"),
        ("from PIL import Image", "pillow needs native code"),
        ("import ctypes", "The sandbox lacks"),
    ] {
        scratch.py(code, &[]).fails(1, advice);
    }
}

#[test]
fn the_list_of_lacking_modules_is_the_guests_own() {
    let listed = std::fs::read_to_string(crate::support::repository("host/python/guest/modules.txt")).unwrap();
    let code = "import importlib, sys
for name in sorted(name for name in sys.stdlib_module_names - {'antigravity', 'this'} if name[0] != '_'):
    try: importlib.import_module(name)
    except ImportError: print(name, 'lacking')";
    let lacking = listed.lines().filter(|line| line.ends_with(" lacking"));
    assert!(Scratch::new().py(code, &[]).ok().lines().eq(lacking));
}
