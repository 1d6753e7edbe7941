//! Manifests are strict, and arguments are checked against their schemas before any guest code runs.

use crate::support::{Reply, Scratch, Server, json};

/// Writes the plugin `echo`, whose tool logs `ran` and returns its arguments.
fn echo(scratch: &Scratch, file: &str, manifest: &str) {
    scratch.write(&format!("echo/{file}"), manifest);
    scratch.write(
        "echo/plugin.js",
        "export const run = (args) => (console.log('ran'), args);",
    );
}

fn echo_with_schema(scratch: &Scratch, schema: &str) {
    echo(
        scratch,
        "plugin.toml",
        &format!("name = 'echo'\nversion = '1'\n[[tools]]\nname = 'run'\nparameters = {schema}"),
    );
}

#[test]
fn a_misspelt_field_is_shown_on_its_line_with_the_nearest_spelling() {
    let scratch = Scratch::new();
    scratch.plugin("typo", "usess = ['file_read']", "() => 1");
    insta::assert_snapshot!(scratch.call_plugin("typo", &[]), @r"
    status: 2
    --- stderr
    error: typo/plugin.toml:3: unknown field `usess`; did you mean `uses`?
      3 | usess = ['file_read']
    ");
}

#[test]
fn every_kind_of_mistake_is_shown_on_its_line() {
    let scratch = Scratch::new();
    for (field, words) in [
        ("uses = ['file_raed']", "`file_read`"),
        ("uses = ['code_run']", "code_run"),
        ("uses = 'file_read'", "uses"),
        ("instance = 'keep'", "`kept`"),
        ("limits = { timeuot = '1s' }", "`timeout`"),
        ("limits = { memory = 'lots' }", "lots"),
        ("headers = ['Authorization']", "[[credentials]]"),
        ("headers = ['Host']", "the host alone"),
        ("hosts = ['https://a/b']", "`a/b`"),
        ("reads = ['../a']", "../a"),
        ("config = { a = [] }", "must be a string"),
        ("description = ", "description"),
    ] {
        scratch.plugin("wrong", field, "() => 1");
        scratch
            .call_plugin("wrong", &[])
            .fails(2, "plugin.toml:3")
            .fails(2, words);
    }
}

#[test]
fn names_must_be_well_formed_distinct_and_not_the_hosts_own() {
    let scratch = Scratch::new();
    let long = "n".repeat(61);
    for (name, tools, words) in [
        ("file", "[{ name = 'run' }]", "`file`"),
        ("nocturn", "[{ name = 'run' }]", "`nocturn`"),
        ("../up", "[{ name = 'run' }]", "../up"),
        (&long, "[{ name = 'run' }]", "longer than 64"),
        ("echo", "[{ name = 'run' }, { name = 'run' }]", "two tools"),
        ("echo", "[]", "no tools"),
    ] {
        echo(
            &scratch,
            "plugin.toml",
            &format!("name = '{name}'\nversion = '1'\ntools = {tools}"),
        );
        scratch.call_plugin("echo", &[]).fails(2, words);
    }
}

#[test]
fn a_manifest_means_the_same_however_it_was_saved() {
    let toml = "name = 'echo'\nversion = '1'\n\n[[tools]]\nname = 'run'\n";
    let json = "{\n\"name\": \"echo\",\n\"version\": \"1\",\n\"tools\": [{ \"name\": \"run\" }]\n}\n";
    for (file, clean, line) in [
        ("plugin.toml", toml, 2),
        ("Plugin.TOML", toml, 2),
        ("plugin.json", json, 3),
    ] {
        for text in [clean.to_owned(), format!("\u{feff}{}", clean.replace('\n', "\r\n"))] {
            let scratch = Scratch::new();
            echo(&scratch, file, &text);
            assert_eq!(scratch.call_plugin("echo", &[]).ok(), "{}");
            echo(&scratch, file, &text.replace("version", "verison"));
            scratch
                .call_plugin("echo", &[])
                .fails(2, &format!("{file}:{line}"))
                .fails(2, "`version`");
        }
    }
}

#[test]
fn a_folder_needs_one_manifest_of_bounded_size_and_one_file_of_code() {
    let scratch = Scratch::new();
    scratch.write("empty/readme", "");
    scratch.call_plugin("empty", &[]).fails(2, "no plugin.toml");
    scratch.plugin("twice", "", "() => 1");
    scratch
        .call("walk", json!({}), &["--plugin=twice"])
        .fails(2, "it has run");
    scratch.write("twice/plugin.wat", "(module)");
    scratch
        .call_plugin("twice", &[])
        .fails(2, "both plugin.js and plugin.wat");
    scratch.plugin("huge", &"#".repeat(1 << 20), "() => 1");
    scratch.call_plugin("huge", &[]).fails(2, "1 MiB");
}

#[test]
fn arguments_that_do_not_fit_the_schema_never_reach_the_guest() {
    let scratch = Scratch::new();
    echo_with_schema(
        &scratch,
        "{ type = 'object', required = ['n'], properties = { n = { minimum = 1 } } }",
    );
    for (args, words) in [
        ("{}", "required"),
        (r#"{"n": 0}"#, "`n`"),
        ("[]", "object"),
        (r#"{"n":1},"x":{}"#, "JSON"),
    ] {
        assert!(
            !scratch
                .call_plugin("echo", &[args])
                .fails(2, words)
                .stderr
                .contains("ran")
        );
    }
    assert_eq!(scratch.call_plugin("echo", &[r#"{"n": 1}"#]).json(), json!({ "n": 1 }));
}

#[test]
fn arg_values_take_the_types_that_the_schema_names() {
    let scratch = Scratch::new();
    let properties = "zip.type = 'string', n.type = 'integer', on.type = 'boolean', tags.type = 'array'";
    echo_with_schema(&scratch, &format!("{{ properties = {{ {properties} }} }}"));
    let flags = [
        r#"{"n": 1, "kept": 1}"#,
        "--arg=zip=10115",
        "--arg=n=3",
        "--arg=on=true",
        "--arg=tags=a=b",
        "--arg=tags=c",
    ];
    let expected = json!({ "zip": "10115", "n": 3, "on": true, "tags": ["a=b", "c"], "kept": 1 });
    assert_eq!(scratch.call_plugin("echo", &flags).json(), expected);
    scratch
        .call_plugin("echo", &["--arg=n=three"])
        .fails(2, "not of type integer");
}

#[test]
fn a_reference_is_followed_inside_the_schema_and_never_to_the_disk_or_the_network() {
    let scratch = Scratch::new();
    let server = Server::http(|_| Reply::ok("{}"));
    echo_with_schema(&scratch, "{ '$ref' = '#/$defs/a', '$defs'.a.required = ['inner'] }");
    scratch.call_plugin("echo", &[]).fails(2, "inner");
    for place in [
        server.url("/schema.json"),
        format!("file://{}", scratch.write("schema.json", "{}").display()),
    ] {
        echo_with_schema(&scratch, &format!("{{ '$ref' = '{place}' }}"));
        scratch
            .call_plugin("echo", &[&server.allow()])
            .fails(2, "schema is unusable");
    }
    assert!(server.requests().is_empty());
}
