//! Data that takes more than one request.

use std::fs;

use super::{ALLOW, run};
use crate::support::Scratch;

#[test]
fn files_of_every_size_around_a_page_are_copied_whole() {
    let scratch = Scratch::new();
    let text = |size: usize| format!("\u{feff}\u{fffd}{}{}", "a".repeat(size % 3), "✓".repeat(size / 3 - 2));
    let sizes = [(1 << 20) - 1, 1 << 20, (1 << 20) + 1, 2 << 20, 4 << 20];
    for size in sizes {
        scratch.put(&format!("in/{size}"), text(size));
    }
    let code = "for (const name of fs.readdirSync('in')) {
        fs.writeFileSync(`text/${name}`, fs.readFileSync(`in/${name}`)); fs.copyFileSync(`in/${name}`, `bytes/${name}`) }";
    run(&scratch, code, &[ALLOW, "--timeout=120s"]);
    for size in sizes {
        assert!(
            ["text", "bytes"]
                .iter()
                .all(|kind| scratch.get(&format!("{kind}/{size}")) == text(size)),
            "{size}"
        );
    }
}

#[test]
fn a_file_of_fifty_megabytes_is_read_and_written_under_a_raised_memory_limit() {
    let scratch = Scratch::new();
    let content = "a line of the log é\n".repeat(2_400_000);
    scratch.put("big", &content);
    run(
        &scratch,
        "fs.writeFileSync('copy', fs.readFileSync('big'))",
        &[ALLOW, "--memory=512MiB", "--timeout=300s"],
    );
    assert!(fs::read(scratch.mnt("copy")).unwrap() == content.as_bytes());
}

#[test]
fn a_long_string_keeps_a_character_that_lies_across_the_edge_of_a_piece() {
    let scratch = Scratch::new();
    let code = "for (const lead of ['', 'a']) fs.writeFileSync(`waves${lead}`, lead + '🌊'.repeat(600_000))";
    run(&scratch, code, &[ALLOW]);
    for lead in ["", "a"] {
        assert!(scratch.get(&format!("waves{lead}")) == format!("{lead}{}", "🌊".repeat(600_000)));
    }
}

#[test]
fn one_read_or_write_on_a_descriptor_moves_megabytes_at_any_position() {
    let scratch = Scratch::new();
    let code =
        "const bytes = Buffer.alloc(3_000_000, '0123456'), back = Buffer.alloc(4_000_000), fd = fs.openSync('a', 'w+');
        print(fs.writeSync(fd, bytes, 0, bytes.length, 5), fs.readSync(fd, back, 1, 3_500_000, 5));
        print(back.subarray(1, 3_000_001).equals(bytes), fs.readFileSync(fd, null).subarray(5).equals(bytes));";
    assert_eq!(run(&scratch, code, &[ALLOW]), "3000000 3000000\ntrue true\n");
}

#[test]
fn a_large_file_that_is_not_text_is_read_as_a_buffer() {
    let scratch = Scratch::new();
    scratch.put("a", [vec![b'a'; 2 << 20], vec![0xff]].concat());
    let code = "const bytes = fs.readFileSync('a'); print(Buffer.isBuffer(bytes), bytes.length, bytes.at(-1))";
    assert_eq!(run(&scratch, code, &[]), "true 2097153 255\n");
}

#[test]
fn reading_and_writing_take_little_more_memory_than_the_data() {
    let scratch = Scratch::new();
    for code in [
        "fs.writeFileSync('a', 'é'.repeat(24e6))",
        "fs.writeFileSync('b', fs.readFileSync('a', null))",
    ] {
        run(&scratch, code, &[ALLOW, "--memory=64MiB", "--timeout=120s"]);
    }
    assert_eq!(fs::metadata(scratch.mnt("b")).unwrap().len(), 48_000_000);
}

#[test]
fn a_write_that_fails_part_of_the_way_leaves_the_old_file() {
    let scratch = Scratch::new();
    scratch.put("a", "old");
    let code = "function* chunks() { yield 'new'; throw Error('broken') }
        print(await fs.promises.writeFile('a', chunks()).catch((error) => error.message), fs.readFileSync('a'))";
    assert_eq!(run(&scratch, code, &[ALLOW]), "broken old\n");

    scratch.configure("[limits]\nwrite = '2MiB'");
    let code = "code(() => fs.writeFileSync('a', 'x'.repeat(3e6))); print(fs.readdirSync('.'))";
    assert_eq!(run(&scratch, code, &[ALLOW]), "ENOSPC\n[ 'a' ]\n");
    assert_eq!(scratch.get("a"), "old");
}
