//! How the processor time of a whole command grows when its job is ten times as large.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::thread::spawn;
use std::time::Duration;

use serde_json::json;
use tempfile::TempDir;

use crate::Result;
use crate::lab::{Lab, output};
use crate::measure::{expect, median};
use crate::table::Table;

/// The processor time that one job takes, at a scale of 1 or 10, in the workspace of that name.
type Job = fn(&Lab, &str, usize) -> Result<Duration>;

const JOBS: [(&str, Job); 5] = [
    ("`log -n 5` on 12 MiB of log", log),
    (
        "One write that only the last of 1,000 grants like `*.ext` covers",
        grants,
    ),
    ("A chat of 100 turns", chat),
    ("Preview and apply of 2,000 new files", |lab, name, scale| {
        preview(lab, name, scale, false)
    }),
    ("The same, replacing files", |lab, name, scale| {
        preview(lab, name, scale, true)
    }),
];

pub fn all(lab: &Lab, table: &mut Table) -> Result<()> {
    table.start_growth()?;
    for (number, (work, job)) in JOBS.into_iter().enumerate() {
        let mut times = [Vec::new(), Vec::new()];
        for round in 0..3 {
            for (scale, times) in [1, 10].into_iter().zip(&mut times) {
                let name = format!("growth-{number}-{round}-{scale}");
                output(lab.nocturn(&name).args(["run", "-e", "1"]))?;
                times.push(job(lab, &name, scale)?);
                fs::remove_dir_all(lab.path(&name))?;
            }
        }
        table.growth(work, times.map(median))?;
    }
    Ok(())
}

/// The mean processor time of the processes that `work` waits for. It is counted in hundredths of a second, so short work needs
/// many `runs`.
fn processor_time(runs: u32, mut work: impl FnMut() -> Result<()>) -> Result<Duration> {
    let of_children = || -> Result<Duration> {
        let status = fs::read_to_string("/proc/self/stat")?;
        let fields = status.rsplit(") ").next().unwrap_or_default().split(' ');
        let ticks = fields.skip(13).take(2).map(str::parse::<u32>);
        Ok(Duration::from_millis(10) * ticks.sum::<std::result::Result<u32, _>>()?)
    };
    let before = of_children()?;
    (0..runs).try_for_each(|_| work())?;
    Ok((of_children()? - before) / runs)
}

fn log(lab: &Lab, name: &str, scale: usize) -> Result<Duration> {
    output(lab.nocturn(name).args(["call", "time_now"]))?;
    let path = lab.path(name).join("audit.jsonl");
    let lines = fs::read_to_string(&path)?;
    fs::write(path, lines.repeat((scale * 12 * 1024 * 1024) / lines.len()))?;
    processor_time(50, || {
        let shown = output(lab.nocturn(name).args(["log", "-n", "5", "--json"]))?;
        expect(shown.lines().count().to_string(), "5")
    })
}

fn grants(lab: &Lab, name: &str, scale: usize) -> Result<Duration> {
    let grant = |n| json!({ "caller": "direct", "pattern": format!("file:*.e{n}"), "root": "mnt" });
    let stored = json!({ "version": 1, "grants": (0..scale * 1000).rev().map(grant).collect::<Vec<_>>() });
    fs::write(lab.path(name).join("grants.json"), stored.to_string())?;
    let write = ["call", "file_write", r#"{"path": "a.e0", "content": "a"}"#];
    processor_time(30, || output(lab.nocturn(name).args(write)).map(drop))
}

fn preview(lab: &Lab, name: &str, scale: usize, replaces: bool) -> Result<Duration> {
    let (root, count) = (TempDir::new()?, scale * 2000);
    if replaces {
        (0..count).try_for_each(|n| fs::write(root.path().join(n.to_string()), "old"))?;
    }
    let code = format!("for (let n = 0; n < {count}; n++) require('fs').writeFileSync(`${{n}}`, 'new')");
    let mut command = lab.nocturn(name);
    command.args([
        "run",
        "--preview",
        "--yes",
        "--allow=file:**",
        "--timeout=5m",
        "-e",
        &code,
        "--mnt",
    ]);
    command.arg(root.path());
    let time = processor_time(1, || output(&mut command).map(drop))?;
    expect(fs::read_to_string(root.path().join((count - 1).to_string()))?, "new")?;
    Ok(time)
}

fn chat(lab: &Lab, name: &str, scale: usize) -> Result<Duration> {
    let settings = format!("[model]\nurl = 'http://{}/v1'\nname = 'model'", model()?);
    fs::write(lab.path(name).join("nocturn.toml"), settings)?;
    let turns = scale * 100;
    fs::write(lab.path("questions"), "What is next on my list?\n".repeat(turns))?;
    processor_time(3, || {
        let questions = fs::File::open(lab.path("questions"))?;
        let answers = String::from_utf8(lab.nocturn(name).arg("chat").stdin(questions).output()?.stdout)?;
        expect(answers.matches(ANSWER).count().to_string(), &turns.to_string())
    })
}

const ANSWER: &str = "You wanted to water the tomatoes.";

/// A server that gives one answer to every request for a chat completion.
fn model() -> Result<SocketAddr> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let address = listener.local_addr()?;
    spawn(move || {
        listener
            .incoming()
            .flatten()
            .for_each(|client| drop(answer_all(&client)))
    });
    Ok(address)
}

fn answer_all(mut client: &TcpStream) -> Result<()> {
    let body = json!({ "choices": [{ "message": { "content": ANSWER }, "finish_reason": "stop" }] }).to_string();
    let head = format!(
        "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: {}",
        body.len()
    );
    let mut requests = BufReader::new(client);
    loop {
        let headers = (&mut requests)
            .lines()
            .map_while(|line| line.ok())
            .take_while(|line| !line.is_empty());
        let lengths = headers.filter_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let length = lengths.max().ok_or("the client has gone")?;
        requests.read_exact(&mut vec![0; length])?;
        client.write_all(format!("{head}\r\n\r\n{body}").as_bytes())?;
    }
}
