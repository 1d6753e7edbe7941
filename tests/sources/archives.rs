//! Fetching a `.tar.gz` or a `.zip`.

use std::io::{Cursor, Read, Write};
use std::net::TcpListener;

use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};
use tar::EntryType::{self, Directory, Fifo, Link, Regular, Symlink};
use zip::write::SimpleFileOptions;

use super::*;
use crate::support::{Reply, Server, json};

const BEDS: &str = "---\nname: beds\ndescription: About beds\n---\nDig.\n";

/// A header with any name at all, which the library's own setters would refuse.
fn header(kind: EntryType, name: &str, size: u64, target: &str) -> Vec<u8> {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.as_old_mut().linkname[..target.len()].copy_from_slice(target.as_bytes());
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_mode(0o4755);
    header.set_cksum();
    header.as_bytes().to_vec()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Each entry has a kind, a name, and its content or its target.
fn tarball(entries: &[(EntryType, &str, &str)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (kind, name, text) in entries {
        let (content, target) = if *kind == Regular { (*text, "") } else { ("", *text) };
        bytes.extend(header(*kind, name, content.len() as u64, target));
        bytes.extend(content.bytes());
        bytes.resize(bytes.len().next_multiple_of(512), 0);
    }
    gzip(&bytes)
}

fn zipped(entries: &[(EntryType, &str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default();
    for (kind, name, text) in entries {
        match kind {
            Symlink => zip.add_symlink(*name, *text, options).unwrap(),
            Directory => zip.add_directory(*name, options).unwrap(),
            _ => {
                zip.start_file(*name, options).unwrap();
                zip.write_all(text.as_bytes()).unwrap();
            }
        }
    }
    zip.finish().unwrap().into_inner()
}

fn digest(archive: &[u8]) -> String {
    format!("{:x}", Sha256::digest(archive))
}

/// Serves `archive`, and returns the arguments that install from it.
fn served(kind: &str, archive: Vec<u8>) -> Vec<String> {
    let digest = digest(&archive);
    let server = Server::http(move |_| Reply::ok(archive.clone()));
    Vec::from([kind, "install", "-y", &server.url("/download"), "--sha256", &digest].map(str::to_owned))
}

fn words(args: &[String]) -> Vec<&str> {
    args.iter().map(String::as_str).collect()
}

#[track_caller]
fn refused(archive: Vec<u8>, status: i32, reason: &str) {
    changes_nothing(&Scratch::new(), &words(&served("skill", archive))).fails(status, reason);
}

#[test]
fn either_kind_installs_the_same_files_from_inside_its_one_folder() {
    let entries = [
        (Directory, "tools-1.0/", ""),
        (Regular, "tools-1.0/skills/beds/SKILL.md", BEDS),
        (Symlink, "tools-1.0/skills/beds/again.md", "SKILL.md"),
        (Regular, "tools-1.0/other/SKILL.md", "Other."),
        (Regular, "__MACOSX/tools-1.0/._other", "x"),
    ];
    let digests = [tarball(&entries), zipped(&entries)].map(|archive| {
        let scratch = Scratch::new();
        let args = served("skill", archive);
        scratch
            .run(&[&words(&args)[..], &["--path=skills"]].concat())
            .fails(0, "1 installed");
        assert_eq!(scratch.read("workspace/skills/beds/again.md"), BEDS);
        let source = json!({ "url": args[3], "path": "skills", "sha256": args[5] });
        assert_eq!(locked(&scratch)[0]["source"], source);
        scratch.run(&["update"]).fails(0, "install its new archive");
        scratch
            .run(&["sync", "-y", "-w", "other", "workspace/nocturn.lock"])
            .ok();
        assert_eq!(
            tree(&scratch.path("other/skills")),
            tree(&scratch.path("workspace/skills"))
        );
        locked(&scratch)[0]["digest"].clone()
    });
    assert_eq!(digests[0], digests[1]);
}

#[test]
fn a_plugin_installs_from_what_git_archive_makes_over_https_and_a_redirect() {
    let scratch = Scratch::new();
    publish(&scratch, "one", "");
    git(
        &scratch,
        "greet",
        &["archive", "--prefix=greet-1/", "--output=../greet.tar.gz", "HEAD"],
    );
    let archive = fs::read(scratch.path("greet.tar.gz")).unwrap();
    let digest = digest(&archive).to_uppercase();
    let server = Server::https(move |request| match request.path.as_str() {
        // Some servers call a compressed file's own format a coding.
        "/stored" => Reply::ok(archive.clone()).header("Content-Encoding", "gzip"),
        _ => Reply::redirect(302, "/stored"),
    });
    let args = [
        "plugin",
        "install",
        "-y",
        &server.url("/greet.tar.gz"),
        "--sha256",
        &digest,
    ];
    changes_nothing(&scratch, &args).fails(1, "certificate");
    scratch.write("workspace/ca.pem", server.ca.as_ref().unwrap());
    scratch.configure("[net]\nca = 'ca.pem'");
    scratch.run(&args).ok();
    assert_eq!(greeting(&scratch), "one");
}

#[test]
fn an_archive_needs_its_own_digest() {
    let scratch = Scratch::new();
    let archive = tarball(&[(Regular, "SKILL.md", BEDS)]);
    let right = digest(&archive);
    let server = Server::http(move |request| match request.path.as_str() {
        "/a.tar.gz" => Reply::ok(archive.clone()),
        "/loop.zip" => Reply::redirect(302, "/loop.zip"),
        _ => Reply::new(404, ""),
    });
    let attempt = |path, flags: &[&str]| {
        changes_nothing(
            &scratch,
            &[&["skill", "install", "-y", &server.url(path)], flags].concat(),
        )
    };
    attempt("/a.tar.gz", &[]).fails(2, "needs --sha256");
    attempt("/a.tar.gz", &["--sha256=abc"]).fails(2, "64 hexadecimal digits");
    attempt("/a.tar.gz", &["--sha256", &right, "--ref=main"]).fails(2, "this is an archive");
    assert!(server.requests().is_empty());
    attempt("/a.tar.gz", &["--sha256", &"0".repeat(64)]).fails(1, &format!("its SHA-256 is {right}"));
    attempt("/b.tar.gz", &["--sha256", &right]).fails(1, "404");
    attempt("/loop.zip", &["--sha256", &right]).fails(4, "redirects more than 10");
}

#[test]
fn an_entry_or_a_link_that_leaves_the_folder_refuses_the_archive() {
    let main = (Regular, "beds/SKILL.md", BEDS);
    for (entries, reason) in [
        (&[(Regular, "../../../x", "x")][..], "is outside the folder"),
        (
            &[(Regular, "beds/../../\u{1b}x", "x")],
            r"\u{1b}x` is outside the folder",
        ),
        (&[(Regular, "/x", "x")], "is outside the folder"),
        (&[(Symlink, "beds/a", "/")], "leads out"),
        (&[(Symlink, "beds/a", "../../x")], "leads out"),
        (
            &[(Symlink, "beds/up", ".."), (Symlink, "a", "beds/up/..")],
            "`a` is a link that leads out",
        ),
        (&[(Symlink, "a", "beds"), (Regular, "a/x", "x")], "clashes"),
    ] {
        let entries = [&[main], entries].concat();
        refused(tarball(&entries), 2, reason);
        refused(zipped(&entries), 2, reason);
    }
    refused(zipped(&[main, (Regular, "..\\x", "x")]), 2, "is outside the folder");
    refused(tarball(&[main, (Link, "beds/a", "../git/config")]), 2, "hard link");
    refused(tarball(&[main, (Fifo, "beds/a", "")]), 2, "is not a file");
    refused(tarball(&[main, main]), 2, "clashes");
    let mut twice = zipped(&[main, (Regular, "beds/SKILL.m_", "x")]);
    while let Some(at) = twice.windows(3).position(|it| it == b".m_") {
        twice[at + 2] = b'd';
    }
    refused(twice, 2, "the same name");
    // The high byte of the mode in the index.
    let mut pipe = zipped(&[main]);
    let index = pipe.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    pipe[index + 41] = 0x11;
    refused(pipe, 2, "is not a file");
}

#[test]
fn an_archive_that_is_damaged_or_past_a_limit_is_refused() {
    let whole = [(Regular, "SKILL.md", BEDS)];
    for mut archive in [tarball(&whole), zipped(&whole)] {
        archive.truncate(30);
        refused(archive, 2, "cannot be read");
    }
    refused(b"<html>".to_vec(), 2, "neither a .tar.gz nor a .zip");
    refused(gzip(&header(Regular, "big", 1 << 40, "")), 4, "limit of 512 MiB");
    refused(
        gzip(&header(Directory, "a", 0, "").repeat(50_001)),
        4,
        "limit of 50000 entries",
    );

    // The size in a zip file's index, which a bomb overstates or understates.
    for (claimed, status, reason) in [(1_u32 << 30, 4, "limit of 512 MiB"), (3, 2, "is damaged")] {
        let mut archive = zipped(&whole);
        let index = archive.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
        archive[index + 24..index + 28].copy_from_slice(&claimed.to_le_bytes());
        refused(archive, status, reason);
    }
}

#[test]
fn a_download_that_announces_too_much_is_refused_before_its_body() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let source = format!("http://{}/a.zip", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        stream.read_exact(&mut [0; 4]).unwrap();
        stream
            .write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 300000000\r\n\r\n")
            .unwrap();
        let _ = stream.read_to_end(&mut Vec::new());
    });
    let args = ["skill", "install", "-y", &source, "--sha256", &"0".repeat(64)];
    changes_nothing(&Scratch::new(), &args).fails(4, "limit of 256 MiB");
}

#[test]
fn a_terminal_shows_how_much_has_come() {
    let args = served("skill", tarball(&[(Regular, "beds/SKILL.md", BEDS)]));
    let scratch = Scratch::new();
    let mut terminal = scratch.nocturn(&words(&args)).env("TERM", "xterm").in_terminal();
    terminal.expect(" B of ").finish().ok();
}
