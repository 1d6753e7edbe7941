//! nocturn inside an application, which adds a tool and answers the gate's questions itself.
//!
//!     cargo run --example embed

#![allow(clippy::disallowed_methods, reason = "an application has files of its own")]

use std::error::Error;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use nocturn::{Answer, Question, Workspace};
use serde::Deserialize;

const SCRIPT: &str = r#"
    const name = nocturn.call("slug", { title: "Plans for the Weekend" });
    await nocturn.fs.writeFile(`${name}.md`, "- [ ] Wash the windows\n").catch((error) => console.log(error.code));
    const { path } = await nocturn.fs.writeFile(`drafts/${name}.md`, "- [ ] Wash the windows\n");
    console.log("wrote", path);
"#;

#[derive(Deserialize)]
struct Slug {
    title: String,
}

async fn slug(Slug { title }: Slug) -> Result<String, nocturn::Error> {
    let words: Vec<_> = title
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    if words.is_empty() {
        return Err(nocturn::Error::new("the title has no words"));
    }
    Ok(words.join("-").to_lowercase())
}

/// A real application would show the question to its user here. The guest's clock stops until it answers.
async fn approve(question: Question) -> Answer {
    let is_draft = question.kind() == "file" && question.target().starts_with("drafts/");
    let answer = if is_draft { Answer::Once } else { Answer::Deny };
    writeln!(io::stdout(), "asked: {question}: {answer:?}").map_or(Answer::Deny, |()| answer)
}

fn main() -> Result<(), Box<dyn Error>> {
    // Guests run in copies of this program, so this comes before anything else.
    nocturn::run_worker_if_asked();
    tokio::runtime::Runtime::new()?.block_on(run())
}

async fn run() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let workspace = Workspace::builder(folder.path())
        .allow("file:out/**")
        .tool("slug", "Turn a title into a file name", slug)
        .approver(approve)
        .open()?;

    let printed = workspace.run_script(SCRIPT).await?;
    write!(io::stdout(), "{printed}")?;

    // The rule above covers the report, so nobody is asked.
    let tasks = Path::new(env!("CARGO_MANIFEST_DIR")).join("plugins/tasks");
    workspace.call_plugin(tasks, "report", "{}").await?;
    write!(
        io::stdout(),
        "{}",
        fs::read_to_string(folder.path().join("mnt/out/tasks.md"))?
    )?;
    Ok(())
}
