//! `nocturn mcp add`, `import`, `list` and `remove`.

use super::scripted::{Scripted, text_result};
use super::{TOKEN, call};
use crate::support::{Scratch, assert_has, json};

const FILE: &str = "workspace/nocturn.toml";

#[test]
fn a_server_comes_and_goes_with_its_secret_and_grants_and_comments_stay() {
    let server = Scripted::with(json!([{ "name": "go" }]), |_| text_result("done"));
    let scratch = Scratch::new();
    let own = "# mine\r\n[gate] # rules\r\ndeny = [\"file:a\"]\r\n\r\n# last words\r\n";
    scratch.configure(own);
    let (url, header) = (server.0.url("/mcp"), format!("Authorization: Bearer {TOKEN}"));
    scratch.run(&["mcp", "add", "srv", &url, "-H", &header]).ok();
    assert!(scratch.read(FILE).starts_with(own) && !scratch.read(FILE).contains(TOKEN));
    assert_eq!(call(&scratch, "go", json!({})).ok().trim(), "done");
    assert_eq!(
        server.0.requests()[0].headers["authorization"],
        format!("Bearer {TOKEN}")
    );
    assert_eq!(
        scratch.run(&["mcp", "list", "--json"]).json(),
        json!([{ "name": "srv", "address": url }])
    );
    scratch.run(&["mcp", "add", "srv", &url]).fails(2, "already");
    scratch.run(&["mcp", "add", "other", "ftp://a"]).fails(2, "https://");

    scratch.run(&["grants", "add", "mcp:srv/go"]).ok();
    scratch.run(&["mcp", "remove", "sr"]).fails(2, "srv");
    scratch.run(&["mcp", "remove", "-y", "srv"]).fails(0, "mcp:srv/go");
    assert_eq!(scratch.read(FILE), own);
    assert_eq!(scratch.run(&["secret", "list", "--json"]).json(), json!([]));
}

#[test]
fn another_clients_file_is_imported_as_people_save_it() {
    let scratch = Scratch::new();
    scratch.write("project/server.js", "");
    let list = format!(
        "\u{feff}{{\r\n// mine\r\n\"servers\": {{
            \"memory\": {{ \"command\": \"npx -y 'a b'\", \"env\": {{ \"API_KEY\": \"{TOKEN}\", \"PORT\": 1 }} }},
            \"my tools\": {{ \"command\": \"node\", \"args\": [\"server.js\"], \"env\": {{ \"A\": \"${{input:a}}\" }} }},
            \"sandbox\": {{ \"command\": \"/opt/bin/nocturn\", \"args\": [\"mcp\"] }},
            \"old\": {{ \"type\": \"sse\", \"url\": \"https://example.com/sse\" }},
        }} }}"
    );
    scratch.write("project/.vscode/mcp.json", list);
    let import = |flags: &[&str]| scratch.run(&[&["mcp", "import", "project/.vscode/mcp.json"], flags].concat());
    import(&[]).fails(2, "-y");
    assert!(!scratch.path(FILE).exists());
    let said = import(&["-y"]);
    for words in [
        "It is named memory-mcp",
        "old is left out",
        "sandbox is left out: it is nocturn itself",
        "nocturn secret set mcp:my-tools/a",
        "Added 2 servers",
    ] {
        said.fails(0, words);
    }
    let written = scratch.read(FILE);
    assert!(!written.contains(TOKEN) && !said.stderr.contains(TOKEN));
    assert_has(&written, "command = [\"npx\", \"-y\", \"a b\"]\nenv = { PORT = \"1\" }");
    assert_has(&written, &format!("cwd = {:?}", scratch.path("project")));
    assert_has(&scratch.run(&["secret", "list"]).ok(), "mcp:memory-mcp/api_key");
    import(&["-y"]).fails(2, "no server that can be added");
    assert_eq!(scratch.read(FILE), written);
}
