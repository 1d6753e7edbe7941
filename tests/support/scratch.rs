//! A folder that holds everything a run can touch: `home/`, `workspace/`, and whatever the test writes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use tempfile::TempDir;

use super::{BINARY, LONGEST_RUN, Nocturn, Outcome, Value, json};

pub struct Scratch {
    _folder: TempDir,
    root: PathBuf,
    limit: Duration,
}

impl Scratch {
    pub fn new() -> Self {
        Self::with_limit(LONGEST_RUN)
    }

    /// One in which a run of the binary that lasts longer than `limit` fails the test.
    pub fn with_limit(limit: Duration) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let scratch = Self {
            root: folder.path().canonicalize().unwrap(),
            _folder: folder,
            limit,
        };
        for folder in [scratch.path("home"), scratch.mnt("")] {
            fs::create_dir_all(folder).unwrap();
        }
        scratch
    }

    /// A path from the scratch folder, which is also where the binary runs.
    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    /// Where the file tools' `path` really is.
    pub fn mnt(&self, path: &str) -> PathBuf {
        self.path("workspace/mnt").join(path)
    }

    /// Writes a file from the scratch folder, and its parents.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Writes a file that the file tools can see.
    pub fn put(&self, path: &str, content: impl AsRef<[u8]>) -> PathBuf {
        self.write(&format!("workspace/mnt/{path}"), content)
    }

    /// Reads a file that the file tools can see.
    #[track_caller]
    pub fn get(&self, path: &str) -> String {
        self.read(&format!("workspace/mnt/{path}"))
    }

    /// Writes `nocturn.toml`.
    pub fn configure(&self, toml: &str) {
        self.write("workspace/nocturn.toml", toml);
    }

    /// Writes the folder `name`: a JavaScript plugin with one tool, `run`, that is the function `tool`.
    ///
    /// `fields` go in the manifest after its name and version.
    pub fn plugin(&self, name: &str, fields: &str, tool: &str) -> PathBuf {
        self.plugin_of(
            name,
            fields,
            "plugin.js",
            &format!("globalThis.plugin = {{ tools: {{ run: {tool} }} }};"),
        )
    }

    /// The same, with `code` as the whole of `file`.
    pub fn plugin_of(&self, name: &str, fields: &str, file: &str, code: &str) -> PathBuf {
        let tool = "[[tools]]\nname = \"run\"\ndescription = \"Runs\"\n";
        self.write(
            &format!("{name}/plugin.toml"),
            format!("name = \"{name}\"\nversion = \"1\"\n{fields}\n{tool}"),
        );
        self.write(&format!("{name}/{file}"), code);
        self.path(name)
    }

    /// A program that sees only this scratch folder, and one compile cache that all tests share so as to stay quick.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(&self.root)
            .env_clear()
            .env("HOME", self.path("home"))
            .env("TZ", "UTC");
        command.env("XDG_CACHE_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command.env("NOCTURN_WORKSPACE", self.path("workspace"));
        command.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command
    }

    /// The binary, not yet started.
    pub fn nocturn(&self, args: &[&str]) -> Nocturn {
        let mut command = self.command(BINARY);
        command.args(args);
        Nocturn::new(command).limit(self.limit)
    }

    /// Runs the binary to its end, with no terminal and an empty stdin.
    pub fn run(&self, args: &[&str]) -> Outcome {
        self.nocturn(args).run()
    }

    /// `nocturn run -e CODE`
    pub fn js(&self, code: &str, flags: &[&str]) -> Outcome {
        self.run(&[&["run", "-e", code], flags].concat())
    }

    /// `nocturn run --lang python -e CODE`
    pub fn py(&self, code: &str, flags: &[&str]) -> Outcome {
        self.run(&[&["run", "--lang=python", "-e", code], flags].concat())
    }

    /// `nocturn call TOOL ARGS`
    pub fn call(&self, tool: &str, args: Value, flags: &[&str]) -> Outcome {
        self.run(&[&["call", tool, &args.to_string()], flags].concat())
    }

    /// Calls the tool `run` of the plugin or bare module at `path`, with no arguments.
    pub fn call_plugin(&self, path: &str, flags: &[&str]) -> Outcome {
        self.run(&[&["call", "--plugin", path, "run"], flags].concat())
    }

    /// Writes `x` to `path` with `file_write`: the simplest action that the gate rules on.
    pub fn try_write(&self, path: &str, flags: &[&str]) -> Outcome {
        self.call("file_write", json!({ "path": path, "content": "x" }), flags)
    }

    /// The workspace, for a test that is [`embedded`](super::embedded).
    pub fn builder(&self) -> nocturn::Builder {
        nocturn::Workspace::builder(self.path("workspace")).worker(BINARY)
    }

    /// For each line of the audit log that has the first of `fields`, their values with spaces between.
    pub fn logged(&self, fields: &[&str]) -> Vec<String> {
        let lines = self.audit().into_iter().filter(|line| line.get(fields[0]).is_some());
        lines
            .map(|line| {
                fields
                    .iter()
                    .map(|it| line[it].as_str().unwrap())
                    .collect::<Vec<_>>()
                    .join(" ")
            })
            .collect()
    }

    /// The lines of the audit log.
    pub fn audit(&self) -> Vec<Value> {
        self.run(&["log", "--json"])
            .ok()
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}
