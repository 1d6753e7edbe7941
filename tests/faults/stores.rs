//! Everything that nocturn writes, each as a series of numbered versions that a fault may interrupt.

use std::fs;
use std::sync::LazyLock;

use crate::support::{Nocturn, Scratch, Server, Value, assert_has, json};
use crate::{chat, sources};

pub struct Store {
    pub name: &'static str,
    /// The command that makes the given version from the one before.
    pub write: fn(&Scratch, usize) -> Nocturn,
    /// The version that is there. It panics unless that is whole.
    pub read: fn(&Scratch) -> usize,
}

pub const STORES: [Store; 12] = [
    Store {
        name: "grants",
        write: |scratch, n| {
            scratch.nocturn(&[
                "grants",
                "add",
                &format!("file:{}/{}", mark(n), "folder/".repeat(20) + "a"),
            ])
        },
        read: |scratch| listed(scratch, &["grants", "list", "--for=direct", "--json"]),
    },
    Store {
        name: "vault",
        write: |scratch, n| {
            scratch
                .nocturn(&["secret", "set", &format!("plugin:a/{}", mark(n))])
                .stdin("value".repeat(50))
        },
        read: |scratch| listed(scratch, &["secret", "list", "--json"]),
    },
    Store {
        name: "reminders",
        write: |scratch, n| {
            call(
                scratch,
                "remind",
                json!({ "when": "in 9 days", "message": mark(n).repeat(50) }),
            )
        },
        read: |scratch| listed(scratch, &["call", "remind_list"]),
    },
    Store {
        name: "plugin install",
        write: |scratch, n| {
            let code = format!("() => '{}'", content(n));
            scratch.plugin("p", &format!("description = '{}'", mark(n)), &code);
            scratch.nocturn(&["plugin", "install", "p", "--yes"])
        },
        read: |scratch| {
            let n = version(&scratch.run(&["call", "p_run"]).ok());
            assert_has(&scratch.run(&["plugin", "list"]).ok(), &mark(n));
            n
        },
    },
    Store {
        name: "skill install",
        write: |scratch, n| {
            scratch.write(
                "s/SKILL.md",
                format!("---\nname: s\ndescription: {}\n---\nRead data.", mark(n)),
            );
            scratch.write("s/data", content(n));
            scratch.nocturn(&["skill", "install", "s", "--yes"])
        },
        read: |scratch| {
            let n = version(
                &scratch
                    .call("skill_read", json!({ "name": "s", "path": "data" }), &[])
                    .ok(),
            );
            assert_has(&scratch.run(&["skill", "list"]).ok(), &mark(n));
            n
        },
    },
    Store {
        name: "file_write",
        write: |scratch, n| {
            call(
                scratch,
                "file_write",
                json!({ "path": "called", "content": content(n) }),
            )
        },
        read: |scratch| version(&scratch.get("called")),
    },
    Store {
        name: "a script's writeFile",
        write: |scratch, n| {
            let code = format!(
                "await nocturn.fs.writeFile('scripted', '{}'.repeat({REPEATS}))",
                mark(n)
            );
            scratch.nocturn(&["run", "-e", &code, "--allow=file:*"])
        },
        read: |scratch| version(&scratch.get("scripted")),
    },
    Store {
        name: "a script's open file",
        write: |scratch, n| {
            let code = format!(
                "const fs = require('fs'), file = fs.openSync('opened', 'w');
                for (let n = 0; n < 100; n++) fs.writeSync(file, '{}'.repeat({REPEATS} / 100))",
                mark(n)
            );
            scratch.nocturn(&["run", "-e", &code, "--allow=file:*"])
        },
        read: |scratch| version(&scratch.get("opened")),
    },
    Store {
        name: "a Python script's open file",
        write: |scratch, n| {
            let code = format!(
                "with open('python', 'w') as file:\n for _ in range({REPEATS}): file.write('{}')",
                mark(n)
            );
            scratch.nocturn(&["run", "--lang=python", "-e", &code, "--allow=file:*"])
        },
        read: |scratch| version(&scratch.get("python")),
    },
    // Each version is a new file, which is private if it is there at all.
    Store {
        name: "a marked script's write",
        write: |scratch, n| {
            scratch.put("pay", content(n));
            let code = format!(
                "const fs = require('fs'); fs.writeFileSync('{}', fs.readFileSync('pay'))",
                mark(n)
            );
            scratch.nocturn(&["run", "-e", &code, "--allow=file:*", "--private=pay"])
        },
        read: |scratch| {
            let private = scratch.run(&["private", "list", "--json"]).ok();
            let made = (1..).map(mark).take_while(|name| scratch.mnt(name).exists());
            version(&scratch.get(&made.inspect(|name| assert_has(&private, name)).last().unwrap()))
        },
    },
    Store {
        name: "file_copy",
        write: |scratch, n| {
            scratch.put("original", content(n));
            call(scratch, "file_copy", json!({ "from": "original", "to": "copied" }))
        },
        read: |scratch| version(&scratch.get("copied")),
    },
    Store {
        name: "memory_write",
        write: |scratch, n| {
            call(
                scratch,
                "memory_write",
                json!({ "path": "note.md", "content": content(n) }),
            )
        },
        read: |scratch| version(&fs::read_to_string(scratch.path("workspace/memory/note.md")).unwrap()),
    },
];

/// Those that are only killed. A fault of the disk is git's or the program's to report, or has tests of its own.
pub const MORE_STORES: [Store; 4] = [
    Store {
        name: "a WASI program's open file",
        write: |scratch, n| {
            scratch.write("save.wat", include_str!("../guests/wasi-save.wat"));
            scratch
                .nocturn(&["run", "save.wat", "--allow=file:*"])
                .stdin(mark(n).repeat(800))
        },
        read: |scratch| version(&scratch.get("out.txt").repeat(REPEATS / 800)),
    },
    Store {
        name: "install from git",
        write: |scratch, n| {
            scratch.plugin("g", "", &format!("() => '{}'", content(n)));
            sources::commit(scratch, "g");
            let install = scratch.nocturn(&["plugin", "install", &sources::url(scratch, "g"), "--yes"]);
            install.env("TMPDIR", scratch.path("home"))
        },
        read: |scratch| {
            let shown = scratch.run(&["plugin", "show", "g", "--json"]).json();
            assert_eq!(shown["origin"]["modified"], false, "the lock is of another version");
            version(&scratch.run(&["call", "g_run"]).ok())
        },
    },
    Store {
        name: "an applied preview",
        write: |scratch, n| {
            // Its diff has to fit in a pipe that nothing reads.
            let code = format!(
                "for (const name of 'abc') require('fs').writeFileSync(name, '{}'.repeat(800))",
                mark(n)
            );
            scratch.nocturn(&["run", "-e", &code, "--preview", "--yes", "--allow=file:*"])
        },
        read: |scratch| {
            // The next command takes back what was cut short.
            scratch.run(&["call", "time_now"]).ok();
            let [a, b, c] = ["a", "b", "c"].map(|name| version(&scratch.get(name).repeat(REPEATS / 800)));
            assert_eq!([a, a], [b, c]);
            a
        },
    },
    Store {
        name: "a chat",
        write: |scratch, n| {
            scratch.configure(&format!("[model]\nurl = '{}'\nname = 'm'", COUNTER.url("/v1/")));
            scratch.nocturn(&["chat", "-p", "Next.", "--continue"][..if n == 1 { 3 } else { 4 }])
        },
        read: |scratch| {
            let chats = scratch.run(&["chat", "--list", "--json"]).json();
            let file = scratch.read(&format!("workspace/chats/{}.jsonl", chats[0]["id"].as_str().unwrap()));
            let lines = file.split_inclusive('\n').filter(|line| line.ends_with('\n'));
            let messages = lines.map(|line| line.parse::<Value>().unwrap()["message"].take());
            let answers = messages.filter(|message| message["role"] == "assistant").zip(1..);
            answers
                .inspect(|(answer, n)| assert_eq!(answer["text"], mark(*n)))
                .count()
        },
    },
];

/// A model that numbers its answers by how many earlier ones it is shown.
static COUNTER: LazyLock<Server> = LazyLock::new(|| {
    Server::http(|request| {
        let earlier = String::from_utf8_lossy(&request.body)
            .matches(r#""role":"assistant""#)
            .count();
        chat::says(&mark(earlier + 1))
    })
});

impl Store {
    /// A workspace in which this has its first `versions` written.
    pub fn fill(&self, scratch: &Scratch, versions: usize) {
        (1..=versions).for_each(|n| drop((self.write)(scratch, n).run().ok()));
        assert_eq!((self.read)(scratch), versions, "{}", self.name);
    }
}

const REPEATS: usize = 20_000;

fn mark(n: usize) -> String {
    format!("v{n:04}")
}

fn content(n: usize) -> String {
    mark(n).repeat(REPEATS)
}

fn version(text: &str) -> usize {
    let n = text
        .get(1..5)
        .and_then(|digits| digits.parse().ok())
        .expect("it starts with no version");
    assert!(
        text.trim_end() == content(n),
        "version {n} is not whole: it has {} bytes",
        text.len()
    );
    n
}

/// For a store in which each version adds an entry, and must keep those before it.
fn listed(scratch: &Scratch, command: &[&str]) -> usize {
    let listing = scratch.run(command).json();
    let n = listing.as_array().unwrap().len();
    let text = listing.to_string();
    (1..=n).for_each(|n| assert_has(&text, &mark(n)));
    n
}

fn call(scratch: &Scratch, tool: &str, args: Value) -> Nocturn {
    scratch
        .nocturn(&["call", tool, "-", "--allow=file:*", "--allow=memory:*"])
        .stdin(args.to_string())
}
