//! The fuzz targets, which tests/faults/parsers.rs drives too. Each has its first inputs in `seeds/<name>/`.

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::pin::pin;
use std::sync::LazyLock;
use std::task::{Context, Poll, Waker};

use flate2::Compression;
use flate2::write::GzEncoder;
use nocturn_assistant::Agent;
use nocturn_gate::{Action, Ceilings, Pattern, WrittenAction};
use nocturn_packages::plugin::{Manifest, Permissions};
use nocturn_packages::python::Requirement;
use nocturn_packages::skill::{SkillDocument, SkillName};
use nocturn_packages::source::{Address, Lock, unpack_whole};
use nocturn_runtime::{Recording, Request};
use nocturn_secrets::{Secret, Secrets};
use nocturn_support::document::{Document, decode};
use nocturn_tools::FileRequest;
use serde_json::Value;
use tar::EntryType;
use walkdir::WalkDir;

/// Says whether the input was accepted, and panics if what came of it is wrong.
pub type Target = fn(&[u8]) -> bool;

pub const TARGETS: [(&str, Target); 12] = [
    ("frames", frames),
    ("envelope", envelope),
    ("manifest", manifest),
    ("front-matter", front_matter),
    ("pattern", pattern),
    ("agent", agent),
    ("model-stream", model_stream),
    ("mcp", mcp),
    ("source", source),
    ("archive", archive),
    ("recording", recording),
    ("scanner", scanner),
];

/// No complaint may be longer, however long the input is.
const LONGEST_COMPLAINT: usize = 8192;

fn refused(complaint: impl ToString) -> bool {
    let complaint = complaint.to_string();
    assert!((1..=LONGEST_COMPLAINT).contains(&complaint.len()), "{complaint}");
    false
}

/// What a worker sends. Nothing in it unfolds into much more than was sent, and what was understood survives being sent again.
fn frames(input: &[u8]) -> bool {
    let (understood, is_clean) = reencode(input);
    // A length of time is spelled out, so `1.1y` comes back as years, months, days and so on.
    assert!(understood.len() <= 8 * input.len());
    assert_eq!(reencode(&understood), (understood.clone(), true));
    is_clean && understood.len() == input.len()
}

/// The frames of `stream` up to the first bad one, and whether there was none.
fn reencode(stream: &[u8]) -> (Vec<u8>, bool) {
    let mut frames = nocturn_sandbox::frames(stream);
    let mut understood = Vec::new();
    loop {
        match pin!(nocturn_sandbox::receive(&mut frames)).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(Ok(Some(report))) => understood.extend(nocturn_sandbox::encode(&report).unwrap()),
            Poll::Ready(end) => return (understood, end.is_ok()),
            Poll::Pending => panic!("it waits on a stream that has ended"),
        }
    }
}

/// A file request, or one to `nocturn.call`. The host takes from it what a plain reading of the JSON finds.
fn envelope(input: &[u8]) -> bool {
    if let Ok(Request::File { line, .. }) = Request::read("file", Some(input))
        && let Ok(request) = FileRequest::parse(line)
    {
        let whole: Value = serde_json::from_str(line).unwrap();
        assert!(whole.is_array() || request.destination() == whole["to"].as_str());
        return true;
    }
    let ((key, tool), args) = match Request::read("call", Some(input)) {
        Ok(Request::Call { tool, args, .. }) => (("tool", tool), args),
        Ok(Request::Start { tool, args, .. }) => (("start", tool), args),
        Ok(Request::Wait(_) | Request::Collect(_) | Request::Cancel(_) | Request::File { .. }) => return true,
        Err(error) => return refused(error),
    };
    // A tree cannot hold all that the envelope passes on unread, such as the number 1e999.
    if let Ok(whole) = serde_json::from_slice::<Value>(input) {
        let expected = whole
            .get("args")
            .filter(|args| !args.is_null())
            .map_or("{}".to_owned(), Value::to_string);
        assert_eq!(whole[key], *tool);
        assert_eq!(serde_json::from_str::<Value>(args).unwrap().to_string(), expected);
    }
    true
}

/// `plugin.toml` or `plugin.json`. Its tools have usable names, and its reach is the same after it has been pinned.
fn manifest(input: &[u8]) -> bool {
    let Ok(text) = decode(input.to_vec()) else { return false };
    let file = if text.starts_with('{') {
        "plugin.json"
    } else {
        "plugin.toml"
    };
    let manifest = match Manifest::parse(&Document::new(file, text)) {
        Ok(manifest) => manifest,
        Err(error) => return refused(error),
    };
    for name in manifest.tools.iter().map(|tool| manifest.full_name(tool)) {
        assert!(
            name.len() <= 64 && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c)),
            "{name}"
        );
    }
    let permissions = Permissions::of(&manifest);
    let pinned: Permissions = serde_json::from_str(&serde_json::to_string(&permissions).unwrap()).unwrap();
    assert_eq!(
        [permissions.beyond(&pinned), pinned.beyond(&permissions)].concat(),
        [""; 0]
    );
    true
}

/// `SKILL.md`. Whatever it says, the skill has a description, and a name that is valid and safe for a folder.
fn front_matter(input: &[u8]) -> bool {
    let Ok(text) = decode(input.to_vec()) else { return false };
    let skill = match SkillDocument::parse(&text, "folder") {
        Ok(skill) => skill,
        Err(error) => return refused(error),
    };
    let name = skill.name.to_string();
    assert_eq!(
        name.parse::<SkillName>().map(|name| name.to_string()).as_ref(),
        Ok(&name)
    );
    assert!(
        !name.is_empty() && !name.contains(['/', '.', '\0']) && !skill.description.is_empty(),
        "{skill:?}"
    );
    true
}

/// A rule, and on the next line an action. The rule is shown as text that means the same, and any action can be held against it.
fn pattern(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let (rule, action) = text.trim_end().split_once('\n').unwrap_or((&text, ""));
    let pattern: Pattern = match rule.parse() {
        Ok(pattern) => pattern,
        Err(error) => return refused(error),
    };
    let shown = pattern.to_string();
    assert!(!shown.contains(char::is_control), "{shown:?}");
    assert_eq!(shown.parse().as_ref(), Ok(&pattern), "{shown}");
    pattern.misreading(true, &|_| None);
    match (pattern, action.parse()) {
        (Pattern::Net(requests), Ok(WrittenAction::Other(action @ Action::Net(_)))) => {
            let is_within = |requests| {
                Ceilings {
                    hosts: Some(vec![requests]),
                    ..Ceilings::default()
                }
                .exceeded_by(&action)
                .is_none()
            };
            assert!(requests.includes(&requests));
            assert!(!is_within(requests.clone()) || is_within(requests.hosts().clone().into()));
            // What a question offers to remember covers the request that it is about.
            if let Some(Pattern::Net(around) | Pattern::NetRead(around)) = Pattern::around_path(&action) {
                assert!(is_within(around), "{action}");
            }
        }
        (_, Err(error)) => return refused(error),
        _ => {}
    }
    true
}

/// `agent.md`. An agent has a brief, and means the same with CRLF.
fn agent(input: &[u8]) -> bool {
    let Ok(text) = decode(input.to_vec()) else { return false };
    let read = |text: String| Agent::parse("digest".parse().unwrap(), &decode(text.into_bytes()).unwrap());
    let agent = match read(text.clone()) {
        Ok(agent) => agent,
        Err(error) => return refused(error),
    };
    assert!(!agent.brief.is_empty());
    if !text.contains('\r') {
        let same = read(text.replace('\n', "\r\n")).unwrap();
        assert_eq!((&same.tools, same.schedule()), (&agent.tools, agent.schedule()));
    }
    true
}

/// A model's stream of events. Its reply is the same wherever the network cuts it, and each call has an id of its own.
fn model_stream(input: &[u8]) -> bool {
    let (whole, cut) = match (
        nocturn_model::reply_in([input]),
        nocturn_model::reply_in(input.chunks(3)),
    ) {
        (Ok(whole), Ok(cut)) => (whole, cut),
        (Err(error), Err(_)) => return refused(error),
        differing => panic!("{differing:?}"),
    };
    let [calls, calls_when_cut] =
        [&whole, &cut].map(|reply| Vec::from_iter(reply.calls.iter().map(|it| (&it.name, &it.arguments))));
    assert_eq!((&whole.text, calls), (&cut.text, calls_when_cut));
    let ids: HashSet<_> = whole.calls.iter().map(|call| call.id.as_str()).collect();
    assert!(ids.len() == whole.calls.len() && !ids.contains(""));
    true
}

/// A client's message, or another client's list of servers. A request with a usable id is understood or answered under it.
fn mcp(input: &[u8]) -> bool {
    if let Ok(servers) = nocturn_mcp_client::read_server_list(&String::from_utf8_lossy(input), Path::new("/work")) {
        return servers.into_iter().all(|(_, server)| server.is_ok());
    }
    let Err(answer) = nocturn_mcp_server::read_message(input) else {
        return true;
    };
    let whole: Value = serde_json::from_slice(input).unwrap_or_default();
    // Of a key that is there twice, a tree keeps only the last.
    let is_once = |key: &str| input.windows(key.len()).filter(|it| *it == key.as_bytes()).count() == 1;
    if whole["method"].is_string() && (whole["id"].is_i64() || whole["id"].is_string()) && is_once("\"id\"") {
        assert_eq!(serde_json::to_value(answer).unwrap()["id"], whole["id"]);
    }
    false
}

/// `nocturn.lock`, an address or a Python requirement. Each is shown as text that means the same, and is no option.
fn source(input: &[u8]) -> bool {
    fn survives<T: std::str::FromStr + ToString>(text: &str) -> bool {
        let Ok(shown) = text.parse::<T>().map(|it| it.to_string()) else {
            return false;
        };
        assert!(
            !shown.starts_with('-') && !shown.contains(char::is_control),
            "{shown:?}"
        );
        assert_eq!(shown.parse::<T>().ok().map(|it| it.to_string()), Some(shown));
        true
    }
    if let Ok(lock) = serde_json::from_slice::<Lock>(input) {
        let written = serde_json::to_value(lock).unwrap();
        let again: Lock = serde_json::from_value(written.clone()).unwrap();
        assert_eq!(serde_json::to_value(again).unwrap(), written);
        return true;
    }
    let text = String::from_utf8_lossy(input);
    survives::<Address>(&text) | survives::<Requirement>(text.trim())
}

/// A zip, a tar, or else a list of entries, whose checksums a fuzzer could not guess. Nothing lands outside the folder, and no
/// link in one that is accepted leads out.
fn archive(input: &[u8]) -> bool {
    let mut file = tempfile::tempfile().unwrap();
    if input.starts_with(b"PK") {
        file.write_all(input).unwrap();
    } else {
        let is_tar = input.get(257..262) == Some(b"ustar");
        let mut gzip = GzEncoder::new(&file, Compression::none());
        gzip.write_all(&if is_tar { input.to_vec() } else { tar_of(input) })
            .unwrap();
        gzip.finish().unwrap();
    }
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path().canonicalize().unwrap().join("a/root");
    fs::create_dir_all(&root).unwrap();
    let unpacked = unpack_whole(file, root.clone());
    let around = WalkDir::new(scratch.path()).into_iter();
    assert_eq!(
        around
            .filter_entry(|it| it.depth() != 2 || it.file_name() != "root")
            .count(),
        2
    );
    let folder = match unpacked {
        Ok(folder) => folder,
        Err(error) => return refused(error),
    };
    for entry in WalkDir::new(&folder) {
        let real = entry.unwrap().path().canonicalize();
        assert!(real.as_ref().map_or(true, |real| real.starts_with(&folder)), "{real:?}");
    }
    true
}

/// A tar of empty entries. Each line is the letter of one's type, its name, and any target.
fn tar_of(input: &[u8]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for line in input
        .split(|byte| *byte == b'\n')
        .filter(|line| !line.is_empty())
        .take(20)
    {
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(EntryType::new(line[0]));
        let fields = header.as_old_mut();
        let words = line.split(|byte| *byte == b' ').skip(1);
        for (field, word) in [&mut fields.name, &mut fields.linkname].into_iter().zip(words) {
            field.iter_mut().zip(word).for_each(|(to, from)| *to = *from);
        }
        header.set_size(0);
        header.set_cksum();
        tar.append(&header, &[][..]).unwrap();
    }
    tar.into_inner().unwrap()
}

/// A recording. It ends in the same way when it has been saved with a BOM and a blank last line.
fn recording(input: &[u8]) -> bool {
    let read = |bytes: &[u8]| {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, bytes).unwrap();
        Recording::read(file.path()).map(|it| it.ending().clone())
    };
    let ending = match read(input) {
        Ok(ending) => ending,
        Err(error) => return refused(error),
    };
    if input.starts_with(b"{\"") {
        assert_eq!(read(&["\u{feff}".as_bytes(), input, b"\r\n"].concat()), Ok(ending));
    }
    true
}

/// Whatever is sent or comes back. A secret is found in any surroundings, and none is left once they are cut out.
fn scanner(input: &[u8]) -> bool {
    const VALUE: &str = "s3/cret \"é\"+%41";
    static SECRETS: LazyLock<Secrets> =
        LazyLock::new(|| Secrets::new(vec![Secret::new("key".to_owned(), VALUE.to_owned(), None)]).unwrap());
    let has_secret = |bytes: &[u8]| SECRETS.ensure_absent("it", bytes).is_err();
    let (before, after) = input.split_at(input.len() / 2);
    assert!(has_secret(&[before, VALUE.as_bytes(), after].concat()));
    let redacted = SECRETS.redact(input);
    assert!(!has_secret(&redacted), "{}", redacted.escape_ascii());
    assert_eq!(has_secret(input), *redacted != *input);
    has_secret(input)
}
