//! Fetches one commit with the user's own git, which has their credentials.
//!
//! There is never a checkout. The repository is bare, and files are read straight from its objects, so no hook, filter,
//! attribute or submodule comes into play, and a commit has the same bytes on every machine.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use nocturn_support::process::{Command, Inherit};
use nocturn_support::text::{clip, escape_line};
use nocturn_tool::ToolError;
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader};
use walkdir::WalkDir;

use super::unpacker::{
    Budget, LARGEST_DOWNLOAD, LEAVES_PATH, LONGEST_PATH, Unpacker, as_path, leads_out, refused, shown,
};
use super::{Address, Commit, Source, Subfolder};

/// These outrank the user's configuration.
const SETTINGS: [&str; 8] = [
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "gc.auto=0",
    "maintenance.auto=false",
    // One pack, whose size can be watched.
    "fetch.unpackLimit=1",
    "fetch.writeCommitGraph=false",
    // A transfer that has stalled for a minute ends.
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=60",
];

/// These would point git at the user's own repository, as they do when nocturn is run from one of its hooks.
const REDIRECTIONS: [&str; 9] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_GRAFT_FILE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

/// Under other names than their own, so that no branch can pass for a commit by being named like it.
const EVERY_REF: [&str; 2] = ["+refs/heads/*:refs/fetched/heads/*", "+refs/tags/*:refs/fetched/tags/*"];

const WATCH_INTERVAL: Duration = Duration::from_millis(100);
const LONGEST_COMPLAINT: u64 = 4000;

/// A bare repository that exists for one fetch.
pub(super) struct Repository<'a> {
    folder: PathBuf,
    url: &'a Address,
}

/// One line of `git ls-tree --long`.
struct TreeEntry {
    mode: String,
    object: String,
    size: u64,
    name: Vec<u8>,
}

impl<'a> Repository<'a> {
    /// Makes one in the empty folder `folder`.
    pub(super) async fn create(folder: PathBuf, url: &'a Address) -> Result<Self, ToolError> {
        let repository = Self { folder, url };
        repository
            .run(
                &["init", "--quiet", "--bare", "--template=", "--object-format=sha1"],
                &|_| {},
            )
            .await?
            .map_err(ToolError::failed)?;
        Ok(repository)
    }

    /// Fetches the commit that `source` names, and tells `received` how many bytes have come.
    pub(super) async fn fetch(&self, source: &Source, received: &dyn Fn(u64)) -> Result<Commit, ToolError> {
        let wanted = match (&source.commit, &source.reference) {
            (Some(commit), _) => commit.to_string(),
            (None, Some(reference)) => reference.to_string(),
            (None, None) => "HEAD".to_owned(),
        };
        let url = self.url.for_git();
        let fetch = async |depth: &[&str], refs: &[&str]| {
            let start = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules"];
            self.run(&[&start, depth, &["--", &url], refs].concat(), received).await
        };
        let could_be_a_commit = wanted.len() >= 7 && wanted.bytes().all(|byte| byte.is_ascii_hexdigit());
        let (fetched, name) = match fetch(&["--depth=1"], &[&wanted]).await? {
            // No server knows a commit by a part of its name, and some know none but the tips of their branches.
            Err(_) if could_be_a_commit => (fetch(&[], &EVERY_REF).await?, wanted.as_str()),
            // A server of plain files can only give all of the history. Git's status does not tell that from other failures.
            Err(complaint) if complaint.contains("shallow") => (fetch(&[], &[&wanted]).await?, "FETCH_HEAD"),
            fetched => (fetched, "FETCH_HEAD"),
        };
        fetched.map_err(ToolError::failed)?;
        // A commit that is named in full is taken by that name, whatever the server has answered with.
        let name = if wanted.parse::<Commit>().is_ok() {
            &wanted
        } else {
            name
        };
        let mut resolve = self.git(&["rev-parse", "--quiet", "--verify", &format!("{name}^{{commit}}")]);
        let output = resolve.stdout(Stdio::piped()).output().await.map_err(cannot_start)?;
        String::from_utf8_lossy(&output.stdout)
            .parse()
            .map_err(|_| ToolError::failed(format!("it has no commit `{wanted}`")))
    }

    /// Writes the folder `path` of `commit`. Returns where that is, and a warning for each submodule in it.
    pub(super) async fn unpack(
        &self,
        commit: &Commit,
        path: &Subfolder,
        mut unpacker: Unpacker,
    ) -> Result<(PathBuf, Vec<String>), ToolError> {
        let entries = self.list(commit, path).await?;
        let mut command = self.git(&["cat-file", "--batch"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().map_err(cannot_start)?;
        let (mut requests, answers) = child.stdin.take().zip(child.stdout.take()).ok_or_else(unreadable)?;
        let mut answers = BufReader::new(answers);
        let mut warnings = Vec::new();
        for entry in entries {
            let name = as_path(&entry.name);
            match entry.mode.as_str() {
                "040000" => unpacker.folder(&entry.name)?,
                "160000" => warnings.push(format!("the submodule {} is left out", shown(name))),
                mode => {
                    let request = format!("{}\n", entry.object);
                    requests.write_all(request.as_bytes()).await.map_err(|_| unreadable())?;
                    let content = read_blob(&mut answers, &entry).await.ok_or_else(unreadable)?;
                    if mode != "120000" {
                        unpacker.file(&entry.name, entry.size, &content[..])?;
                        continue;
                    }
                    unpacker.link(&entry.name, &content[..])?;
                    // The rest of the repository is not unpacked, so such a link would only seem to lead nowhere.
                    if leads_out(name.strip_prefix(path.as_path()).unwrap_or(name), as_path(&content)) {
                        return Err(refused(name, LEAVES_PATH));
                    }
                }
            }
        }
        Ok((unpacker.finish(|_| path.as_path().to_owned())?, warnings))
    }

    /// What is under `path`. A few objects can name billions of files, so the limits apply while this is read.
    async fn list(&self, commit: &Commit, path: &Subfolder) -> Result<Vec<TreeEntry>, ToolError> {
        let mut command = self.git(&["ls-tree", "-r", "-t", "-z", "--long", &commit.to_string(), "--"]);
        command.args((!path.is_top()).then(|| path.as_path()));
        let mut child = command.stdout(Stdio::piped()).spawn().map_err(cannot_start)?;
        let mut listing = BufReader::new(child.stdout.take().ok_or_else(unreadable)?);
        let mut budget = Budget::default();
        let mut entries = Vec::new();
        loop {
            let mut line = Vec::new();
            let mut bounded = (&mut listing).take(2 * LONGEST_PATH as u64);
            if bounded.read_until(0, &mut line).await.map_err(|_| unreadable())? == 0 {
                break;
            }
            if line.pop() != Some(0) {
                return Err(ToolError::limit(format!(
                    "it has a name over the limit of {LONGEST_PATH} bytes"
                )));
            }
            let entry = TreeEntry::parse(&line).ok_or_else(unreadable)?;
            budget.add(entry.size)?;
            entries.push(entry);
        }
        let is_whole = child.wait().await.is_ok_and(|status| status.success());
        is_whole.then_some(entries).ok_or_else(unreadable)
    }

    /// Runs git, and ends it if the repository outgrows its limit. The inner error is git's own complaint.
    async fn run(&self, args: &[&str], received: &dyn Fn(u64)) -> Result<Result<(), String>, ToolError> {
        let mut child = self.git(args).stderr(Stdio::piped()).spawn().map_err(cannot_start)?;
        let stderr = child.stderr.take().ok_or_else(unreadable)?;
        let mut ended = std::pin::pin!(async { tokio::join!(complaint(stderr), child.wait()) });
        loop {
            let outcome = tokio::time::timeout(WATCH_INTERVAL, &mut ended).await;
            let size = size_of(&self.folder.join("objects"));
            if size > LARGEST_DOWNLOAD.0 {
                return Err(ToolError::limit(format!(
                    "it is larger than the limit of {LARGEST_DOWNLOAD}"
                )));
            }
            received(size);
            if let Ok((complaint, status)) = outcome {
                let is_done = status.map_err(cannot_start)?.success();
                return Ok(if is_done { Ok(()) } else { Err(complaint) });
            }
        }
    }

    fn git(&self, args: &[&str]) -> Command {
        let mut command = Command::new("git", Inherit::AllButSecrets);
        let mut protocols = "https:ssh:file";
        if self.url.for_http().is_some_and(|url| url.scheme() == "http") {
            // It is on this machine, and may not send git to plain HTTP anywhere else.
            protocols = "http";
            command.args(["-c", "http.followRedirects=false"]);
        }
        for variable in REDIRECTIONS {
            command.env_remove(variable);
        }
        command
            .args(SETTINGS.iter().flat_map(|setting| ["-c", setting]))
            .args(["--literal-pathspecs", "--no-replace-objects"])
            .args(args)
            .env("GIT_DIR", &self.folder)
            .env("GIT_ALLOW_PROTOCOL", protocols)
            // A local repository that is a partial clone would otherwise fetch by its own configuration.
            .env("GIT_NO_LAZY_FETCH", "1")
            .current_dir(&self.folder)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command
    }
}

impl TreeEntry {
    fn parse(line: &[u8]) -> Option<Self> {
        let mut halves = line.splitn(2, |byte| *byte == b'\t');
        let fields: Vec<_> = str::from_utf8(halves.next()?).ok()?.split_whitespace().collect();
        let [mode, _, object, size] = fields[..] else {
            return None;
        };
        Some(Self {
            mode: mode.to_owned(),
            object: object.to_owned(),
            size: if size == "-" { 0 } else { size.parse().ok()? },
            name: halves.next()?.to_owned(),
        })
    }
}

/// One answer of `git cat-file --batch`: a line, the content, and a line end.
async fn read_blob(answers: &mut (impl AsyncBufRead + Unpin), entry: &TreeEntry) -> Option<Vec<u8>> {
    let mut header = String::new();
    answers.read_line(&mut header).await.ok()?;
    if header != format!("{} blob {}\n", entry.object, entry.size) {
        return None;
    }
    let mut content = vec![0; usize::try_from(entry.size).ok()? + 1];
    answers.read_exact(&mut content).await.ok()?;
    content.pop().map(|_| content)
}

/// The start of what git says, part of which is the server's. Each line is indented, so that none passes for nocturn's.
async fn complaint(mut stderr: impl AsyncRead + Unpin) -> String {
    let mut bytes = Vec::new();
    // Whatever could be read is worth showing.
    let _ = (&mut stderr).take(LONGEST_COMPLAINT).read_to_end(&mut bytes).await;
    let _ = tokio::io::copy(&mut stderr, &mut tokio::io::sink()).await;
    let text = String::from_utf8_lossy(&bytes);
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.fold("git failed".to_owned(), |all, line| {
        format!("{all}\n  {}", escape_line(&clip(line, 300)))
    })
}

fn size_of(folder: &Path) -> u64 {
    let files = WalkDir::new(folder)
        .into_iter()
        .flatten()
        .flat_map(|entry| entry.metadata());
    files.filter(|it| it.is_file()).map(|file| file.len()).sum()
}

fn cannot_start(error: io::Error) -> ToolError {
    match error.kind() {
        ErrorKind::NotFound => ToolError::failed("repositories are fetched with git, which is not installed"),
        _ => ToolError::failed(format!("cannot start git: {error}")),
    }
}

fn unreadable() -> ToolError {
    ToolError::failed("git cannot read what it fetched")
}
