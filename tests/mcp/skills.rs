//! Skills, in the description of `skill_load` and through the extension.

use sha2::{Digest, Sha256};

use super::client::{Client, NEW, OLD};
use super::{SHOWN, install_skill};
use crate::support::{Scratch, Value, assert_has, json};

fn each(list: &Value, field: &str) -> Vec<String> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item[field].as_str().unwrap().to_owned())
        .collect()
}

fn read(client: &mut Client, uri: &str) -> Value {
    client.request("resources/read", json!({ "uri": uri }))["contents"][0].clone()
}

#[test]
fn a_skill_from_the_wild_is_served_in_the_specifications_form() {
    let scratch = Scratch::new();
    let front =
        "name: PDF Tools\ndescription: Use when: \"PDF\u{85}\"s\nlicense: MIT\nallowed-tools: Bash\nmetadata: { v: 1 }";
    scratch.write(
        "wild/skill.md",
        format!("\u{feff}---\n{front}\n---\nRead it.\n").replace('\n', "\r\n"),
    );
    scratch.write("wild/more/a #1.md", "notes");
    scratch.write("wild/more/deep/logo.png", [0xff, 0]);
    scratch.run(&["skill", "install", "-y", "wild"]).ok();
    for version in [OLD, NEW] {
        let mut client = Client::new(&scratch, version, &[]);
        let skill = client.request("skills/list", json!({}))["skills"][0].clone();
        assert_eq!(
            client.request("skills/get", json!({ "uri": "skill://pdf-tools/SKILL.md" }))["skill"],
            skill
        );
        let description = "Use when: \"PDF\u{85}\"s";
        let front =
            json!({ "name": "pdf-tools", "description": description, "license": "MIT", "metadata": { "v": "1" } });
        assert_eq!(skill["frontmatter"], front);

        let uris = each(&skill["resources"], "uri");
        assert_eq!(
            uris,
            ["SKILL.md", "more/a%20%231.md", "more/deep/logo.png"].map(|it| format!("skill://pdf-tools/{it}"))
        );
        let main = read(&mut client, &uris[0])["text"].as_str().unwrap().to_owned();
        assert_eq!(
            skill["resources"][0]["digest"],
            format!("sha256:{:x}", Sha256::digest(&main))
        );
        assert_eq!(read(&mut client, &uris[1])["text"], "notes");
        assert_eq!(read(&mut client, &uris[2])["blob"], "/wA=");
        let folder = client.request("resources/directory/read", json!({ "uri": "skill://pdf-tools/more" }));
        assert_eq!(each(&folder["resources"], "name"), ["a #1.md", "deep"]);

        scratch.write("served/pdf-tools/SKILL.md", main);
        scratch.run(&["skill", "check", "served"]).ok();
    }
}

#[test]
fn a_skill_that_cannot_be_served_does_not_fail_the_list() {
    let scratch = Scratch::new();
    (0..512).for_each(|n| drop(scratch.write(&format!("workspace/skills/huge/{n}"), "")));
    for name in ["huge", "Not A Name", "GOOD"] {
        scratch.write(
            &format!("workspace/skills/{name}/SKILL.md"),
            "---\ndescription: By hand\n---\nText",
        );
    }
    scratch.write("workspace/skills/unclosed/SKILL.md", "---\n");
    install_skill(&scratch, "sound");
    let mut client = Client::new(&scratch, NEW, &[]);
    assert_eq!(
        each(&client.request("skills/list", json!({}))["skills"], "uri"),
        ["skill://sound/SKILL.md"]
    );
    assert_has(
        &client.description("skill_load"),
        "The skills:\n- huge: By hand\n- sound: About sound\n",
    );
}

#[test]
fn no_uri_leads_out_of_a_skill() {
    let scratch = Scratch::new();
    install_skill(&scratch, "tidy");
    let outside = scratch.write("workspace/private", "private");
    std::os::unix::fs::symlink(&outside, scratch.path("workspace/skills/tidy/link")).unwrap();
    let mut client = Client::new(&scratch, NEW, &[]);
    let uris = [
        "tidy/../../private",
        "tidy/%2E%2E/%2E%2E/private",
        "../private",
        "tidy/link",
        "/",
        "absent/SKILL.md",
    ];
    for uri in uris
        .map(|rest| format!("skill://{rest}"))
        .into_iter()
        .chain([format!("file://{}", outside.display())])
    {
        for method in ["resources/read", "resources/directory/read", "skills/get"] {
            assert_eq!(client.refusal(method, json!({ "uri": uri })), -32602, "{method} {uri}");
        }
    }
}

#[test]
fn many_skills_come_in_pages_and_overflow_the_catalogue_into_a_search() {
    let scratch = Scratch::new();
    for n in 0..250 {
        let text = format!("---\ndescription: |\n  Topic{n}x\n  {}\n---\nText", "word ".repeat(300));
        scratch.write(&format!("workspace/skills/s{n:03}/SKILL.md"), text);
    }
    let mut client = Client::new(&scratch, OLD, &[]);
    let catalogue = client.description("skill_load");
    assert!(
        catalogue.len() < 6500 && catalogue.ends_with("There are more."),
        "{catalogue}"
    );
    assert!(catalogue.find("skill_search").unwrap() < SHOWN);
    assert!(client.names().contains(&"skill_search".to_owned()));
    let found = client
        .call("skill_search", json!({ "query": "word TOPIC249X" }))
        .unwrap();
    assert!(
        found.starts_with("- s249: Topic249x word") && found.contains("230 more match"),
        "{found}"
    );

    for (method, field) in [("skills/list", "skills"), ("resources/list", "resources")] {
        let mut uris = Vec::new();
        let mut params = json!({});
        for _ in 0..3 {
            let page = client.request(method, params);
            uris.extend(each(&page[field], "uri"));
            params = json!({ "cursor": page["nextCursor"] });
        }
        assert!(params["cursor"].is_null());
        assert_eq!(
            uris,
            (0..250)
                .map(|n| format!("skill://s{n:03}/SKILL.md"))
                .collect::<Vec<_>>()
        );
        assert_eq!(client.refusal(method, json!({ "cursor": "?" })), -32602);
    }
}
