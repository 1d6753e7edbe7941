//! The manual: the commands of three pages do what those show, and no link or page is lost.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use walkdir::WalkDir;

use crate::support::{BINARY, Nocturn, Reply, Scratch, Server, repository};

/// What a page's reader sees, as far as these tests care.
#[derive(Default)]
struct Page {
    /// The language and the text of each fenced block.
    blocks: Vec<(String, String)>,
    anchors: BTreeSet<String>,
    /// The targets of links and images, without those on other sites.
    links: Vec<String>,
}

impl Page {
    fn read(path: &Path) -> Self {
        Self::parse(&fs::read_to_string(path).unwrap())
    }

    fn parse(markdown: &str) -> Self {
        let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
        let mut page = Self::default();
        let mut language = String::new();
        let mut text = String::new();
        for event in Parser::new_ext(markdown, options) {
            match event {
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    language = info.into_string();
                    text.clear();
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) if !dest_url.contains(':') => {
                    page.links.push(dest_url.into_string());
                }
                Event::Text(part) | Event::Code(part) => text.push_str(&part),
                Event::End(TagEnd::Heading(_)) => page.add_anchor(&text),
                Event::End(TagEnd::CodeBlock) => page.blocks.push((std::mem::take(&mut language), text.clone())),
                _ => {}
            }
        }
        page
    }

    /// Names a heading as GitHub does, which numbers the repeats.
    fn add_anchor(&mut self, heading: &str) {
        let mut name = heading.to_lowercase().replace(' ', "-");
        name.retain(|letter| letter.is_alphanumeric() || "-_".contains(letter));
        let numbered = (1..).map(|number| format!("{name}-{number}"));
        let free = std::iter::once(name.clone())
            .chain(numbered)
            .find(|it| !self.anchors.contains(it));
        self.anchors.extend(free);
    }
}

/// The Markdown files under a folder of the repository, without build output and the input of tests and examples.
fn pages(folder: &str) -> Vec<PathBuf> {
    let inputs = [repository("examples/notes"), repository("tests")];
    let is_ours = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_built = name.starts_with('.') || ["target", "node_modules"].contains(&&*name);
        entry.depth() == 0 || !(is_built || inputs.iter().any(|input| input == entry.path()))
    };
    let entries = WalkDir::new(repository(folder))
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_ours);
    let paths = entries.map(|entry| entry.unwrap().into_path());
    paths
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .collect()
}

/// The file or folder that `link` on the page `from` leads to, if both it and the link's anchor exist.
fn follow(from: &Path, link: &str) -> Option<PathBuf> {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() {
        from.to_owned()
    } else {
        from.parent()?.join(file)
    };
    let target = target.canonicalize().ok()?;
    (anchor.is_empty() || target.is_file() && Page::read(&target).anchors.contains(anchor)).then_some(target)
}

/// Whether `line` is the one that a page shows, where an ellipsis stands for any text.
fn fits(shown: &str, line: &str) -> bool {
    let Some((start, rest)) = shown.split_once('…') else {
        return shown == line;
    };
    let Some(line) = line.strip_prefix(start) else {
        return false;
    };
    (0..=line.len())
        .filter_map(|at| line.get(at..))
        .any(|end| fits(rest, end))
}

/// This process's `PATH`, with the binary under test in front.
fn path_with_binary() -> OsString {
    let folder = Path::new(BINARY).parent().unwrap().to_owned();
    let inherited = env::var_os("PATH").unwrap();
    env::join_paths([folder].into_iter().chain(env::split_paths(&inherited))).unwrap()
}

/// Types `command` at a terminal, answers each question as `shown` does, and compares the screen with `shown`.
fn type_and_compare(scratch: &Scratch, command: &str, shown: &[&str]) {
    let mut shell = scratch.command("sh");
    shell
        .args(["-c", command])
        .env("PATH", path_with_binary())
        .env("NO_COLOR", "1");
    let mut terminal = Nocturn::new(shell).typing_on_stdin().in_terminal();
    for line in shown.iter().filter(|line| line.contains("? [")) {
        let (question, answer) = line.rsplit_once(' ').unwrap();
        terminal.expect(&format!("{question} ")).press(&format!("{answer}\n"));
    }
    let outcome = terminal.finish();
    let screen: Vec<_> = outcome.stderr.lines().collect();
    let is_same = screen.len() == shown.len() && shown.iter().zip(&screen).all(|(shown, line)| fits(shown, line));
    assert!(
        is_same,
        "`{command}` should show:\n{}\n\nbut it gave:\n{outcome}",
        shown.join("\n")
    );
    let shows_an_error = shown.iter().any(|line| line.starts_with("error: "));
    assert_eq!(outcome.status != 0, shows_an_error, "`{command}` gave:\n{outcome}");
}

#[test]
fn the_start_page_shows_what_its_commands_print() {
    follow_along(&fs::read_to_string(repository("docs/start.md")).unwrap());
}

#[test]
fn the_first_screen_of_the_readme_is_true() {
    let server = Server::http(|_| Reply::ok(""));
    let readme = fs::read_to_string(repository("README.md")).unwrap();
    let screen = readme.split_once("\n## ").unwrap().0;
    let screen = screen.replace(" examples/", &format!(" {}/", repository("examples").display()));
    follow_along(&with_server(&screen, &server));
    assert!(server.requests().is_empty());
}

fn with_server(page: &str, server: &Server) -> String {
    page.replace("https://api.example.com", &server.url(""))
        .replace("api.example.com", &server.host())
}

/// The guide to policies, with `server` for its API.
pub fn policy_guide(server: &Server) -> String {
    let page = fs::read_to_string(repository("docs/guides/write-a-policy.md")).unwrap();
    with_server(&page, server)
}

#[test]
fn the_six_rules_of_the_guide_to_policies_hold() {
    let server = Server::http(|_| Reply::ok(""));
    follow_along(&policy_guide(&server));
    let sent = server
        .requests()
        .into_iter()
        .map(|it| format!("{} {} {}", it.method, it.path, it.headers["authorization"]));
    assert_eq!(Vec::from_iter(sent), ["GET /repos/acme/site Bearer made-up-token"]);
}

/// Saves the files of a page, and types its commands.
fn follow_along(markdown: &str) {
    let scratch = Scratch::new();
    let blocks = Page::parse(markdown).blocks;
    assert!(
        blocks.iter().any(|(language, _)| language == "console"),
        "the page has no commands"
    );
    for (language, text) in blocks {
        let lines: Vec<_> = text.lines().collect();
        match language.as_str() {
            "js" | "toml" => {
                let (_, name) = lines[0].split_once(' ').expect("a file's first line names it");
                scratch.write(name, &text);
            }
            "console" => {
                for step in lines.chunk_by(|_, next| !next.starts_with("$ ")) {
                    let command = step[0].strip_prefix("$ ").expect("a block starts with a command");
                    type_and_compare(&scratch, command, &step[1..]);
                }
            }
            other => panic!("a `{other}` block would go untested"),
        }
    }
}

#[test]
fn every_relative_link_and_anchor_resolves() {
    let pages = pages("");
    assert!(pages.contains(&repository("README.md")));
    let mut broken = Vec::new();
    for page in &pages {
        let links = Page::read(page)
            .links
            .into_iter()
            .filter(|link| follow(page, link).is_none());
        broken.extend(links.map(|link| format!("{}: {link}", page.display())));
    }
    assert!(broken.is_empty(), "these links lead nowhere:\n{}", broken.join("\n"));
}

#[test]
fn the_index_lists_every_page() {
    let index = repository("docs/README.md");
    let listed: BTreeSet<_> = Page::read(&index)
        .links
        .iter()
        .filter_map(|link| follow(&index, link))
        .collect();
    let mut missing = pages("docs");
    missing.retain(|page| *page != index && !listed.contains(&page.canonicalize().unwrap()));
    assert!(missing.is_empty(), "docs/README.md does not list {missing:#?}");
}
