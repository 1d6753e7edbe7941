//! Files that people write, saved as UTF-16 with a byte order mark.

use crate::support::{Scratch, assert_has, json};

pub fn little_endian(text: &str) -> Vec<u8> {
    units(text).into_iter().flat_map(u16::to_le_bytes).collect()
}

fn big_endian(text: &str) -> Vec<u8> {
    units(text).into_iter().flat_map(u16::to_be_bytes).collect()
}

fn units(text: &str) -> Vec<u16> {
    format!("\u{feff}{text}").encode_utf16().collect()
}

#[test]
fn each_reads_as_it_would_in_utf_8() {
    for save in [little_endian, big_endian] {
        let scratch = Scratch::new();
        scratch.write("workspace/nocturn.toml", save("[gate]\r\nallow = ['file:é']\r\n"));
        scratch.try_write("é", &[]).ok();

        scratch.write(
            "tea/SKILL.md",
            save("---\r\nname: tea\r\ndescription: Thé 🍵\r\n---\r\nBoil."),
        );
        scratch.write("tea/more.md", save("Thé vert"));
        scratch.write("tea/go.js", save("print('thé')"));
        scratch.run(&["skill", "install", "-y", "tea"]).ok();
        assert_eq!(
            scratch.run(&["skill", "list", "--json"]).json()[0]["description"],
            "Thé 🍵"
        );
        assert_has(
            &scratch
                .call("skill_read", json!({ "name": "tea", "path": "more.md" }), &[])
                .ok(),
            "Thé vert",
        );
        assert_eq!(scratch.run(&["skill", "run", "tea", "go.js"]).ok(), "thé\n");

        scratch.plugin("pot", "", "() => 'thé'");
        for file in ["pot/plugin.toml", "pot/plugin.js"] {
            scratch.write(file, save(&scratch.read(file)));
        }
        scratch.run(&["plugin", "install", "-y", "pot"]).ok();
        assert_has(&scratch.run(&["call", "pot_run"]).ok(), "thé");

        scratch.write("workspace/memory/a.md", save("---\nsummary: \"Tea\"\n---\nThé noir"));
        assert_eq!(
            scratch.call("memory_read", json!({ "path": "a.md" }), &[]).ok().trim(),
            "Thé noir"
        );

        scratch.write(
            "workspace/agents/brew/agent.md",
            save("---\r\ndescription: Thé\r\ntools: []\r\n---\r\nBrew."),
        );
        assert_has(&scratch.run(&["agent", "list", "--json"]).ok(), "Thé");
    }
}
