use super::*;

fn read(front: &str) -> SkillDocument {
    SkillDocument::parse(&format!("---\n{front}\n---\n# Tidy\n\nSort the\nfiles.\n"), "tidy").unwrap()
}

#[test]
fn a_skill_that_follows_the_specification_has_no_deviation() {
    let skill = read("name: tidy\ndescription: >\n  Tidy a\n  folder\nlicense: MIT\nmetadata:\n  version: '1.0'");
    assert_eq!(
        (&*skill.name, &*skill.description, skill.deviations),
        ("tidy", "Tidy a folder", vec![])
    );
    assert_eq!(skill.instructions, "# Tidy\n\nSort the\nfiles.");
}

#[test]
fn what_is_not_yaml_is_read_as_its_author_saw_it() {
    for (written, description) in [
        ("Use when: untidy", "Use when: untidy"),
        ("Use when: a\n  or: b", "Use when: a or: b"),
        ("\"Tidy\" a folder", "\"Tidy\" a folder"),
        ("Tidy\na folder", "Tidy a folder"),
        ("Tidy\0", "Tidy\0"),
        ("Tidy\n--- it", "Tidy --- it"),
        ("*Really* tidy", "*Really* tidy"),
        ("'Tidy: it'\nargument-hint: [a] [b]", "Tidy: it"),
    ] {
        let skill = read(&format!("description: {written}\nname: tidy\nallowed-tools: [Write]"));
        assert_eq!((&*skill.name, &*skill.description), ("tidy", description));
        assert_eq!(Vec::from_iter(skill.allowed_tools.unwrap()), ["file_write"]);
        assert!(skill.deviations[0].contains("not valid YAML"), "{written}");
    }
}

#[test]
fn a_key_that_is_indented_by_mistake_is_no_part_of_the_value_above_it() {
    let skill = read("metadata:\n  name: other\nname: tidy\n  description: Tidy\n\tallowed-tools: Write");
    assert_eq!((&*skill.name, &*skill.description), ("tidy", "Tidy"));
    assert_eq!(Vec::from_iter(skill.allowed_tools.unwrap()), ["file_write"]);
    assert!(skill.deviations[0].contains("not valid YAML"));
}

#[test]
fn a_description_that_yaml_takes_for_a_map_or_a_list_is_kept() {
    for (written, description) in [
        ("\n  Use when: untidy", "Use when: untidy"),
        ("[Tidy, sort]", "[Tidy, sort]"),
    ] {
        let skill = read(&format!("description: {written}\nname: tidy"));
        assert_eq!(skill.description, description);
        assert_eq!(skill.deviations, ["`description` is not a string"]);
    }
}

#[test]
fn a_description_that_a_hash_cuts_short_is_noted_but_a_comment_is_not() {
    let deviations = |written: &str| read(&format!("name: tidy\ndescription: {written}")).deviations.concat();
    assert!(deviations("Post to #general").contains("put it in quotes"));
    for written in [
        "Post # a note",
        "'Post to #general'",
        ">\n  Post to #general",
        "Write C# code",
    ] {
        assert_eq!(deviations(written), "");
    }
}

#[test]
fn front_matter_is_found_however_it_is_framed() {
    let front = "name: other\ndescription: When: untidy\nallowed-tools: Write\n";
    for text in [
        format!("<!-- Licence\n---\n-->\n<!-- Generated -->\n\n---\n{front}---\nSort."),
        format!("\u{feff}---\n{front}---\nSort."),
        format!("````skill\n---\n{front}---\nSort.\n````\n"),
        format!("{front}---\nSort."),
        format!("-----\n{front}-----\nSort."),
        format!("---\n  {}\n---\nSort.", front.replace('\n', "\n  ")),
        format!("---\n{}---\nSort.", front.replace("description: ", "description：")),
    ] {
        let skill = SkillDocument::parse(&text, "other").unwrap();
        assert_eq!(
            (&*skill.name, &*skill.description, &*skill.instructions),
            ("other", "When: untidy", "Sort.")
        );
        assert_eq!(Vec::from_iter(skill.allowed_tools.unwrap()), ["file_write"]);
    }
    assert_eq!(
        SkillDocument::parse("<!-- Licence -->\nSort it.", "tidy")
            .unwrap()
            .description,
        "Sort it."
    );
}

#[test]
fn a_code_block_round_the_front_matter_or_the_file_takes_nothing_from_the_instructions() {
    let front = "name: tidy\ndescription: Tidy\n";
    let body = "Sort.\n\n---\n\n```sh\nls\n```";
    for text in [
        format!("```yaml\n---\n{front}---\n```\n\n{body}\n"),
        format!("```yaml\n{front}```\n\n{body}\n"),
        format!("```markdown\n---\n{front}---\n\n{body}\n```\n"),
    ] {
        let skill = SkillDocument::parse(&text, "tidy").unwrap();
        assert_eq!((&*skill.description, &*skill.instructions), ("Tidy", body));
    }
}

#[test]
fn each_deviation_is_named() {
    for (front, deviation) in [
        ("description: x", "no name"),
        ("name: tidy", "no description"),
        ("name: Tidy\ndescription: x", "lower-case"),
        ("name: other\ndescription: x", "differs from its folder"),
        ("name: tidy\ndescription: 7", "`description` is not a string"),
        ("name: tidy\nname: again\ndescription: x", "repeats `name`"),
        (
            "name: tidy\ndescription: x\nmodel: y",
            "outside the specification: model",
        ),
        ("name: tidy\ndescription: x\nmetadata: { version: 1.0 }", "`metadata`"),
        (
            &format!("name: tidy\ndescription: {}", "整".repeat(1025)),
            "longer than 1024",
        ),
    ] {
        assert!(read(front).deviations[0].contains(deviation), "{front}");
    }
    assert_eq!(read("name: tidy").description, "Sort the files.");
    assert_eq!(&*read("name: 整理\ndescription: x").name, "tidy");
}

#[test]
fn allowed_tools_is_read_in_every_form_and_gives_nothing_for_what_is_unknown() {
    let cage = |line: &str| Vec::from_iter(read(line).allowed_tools.unwrap()).join(" ");
    for form in [
        "Write WebFetch",
        "Write, WebFetch(domain:a.com)",
        "[write, http_read]",
        "\n  - Write\n  - WebFetch\n  - Bash",
    ] {
        assert_eq!(cage(&format!("allowed-tools: {form}")), "file_write http_read");
    }
    for line in [
        "allowed-tools:",
        "allowed-tools: [Bash(a, Write, b)]",
        "allowed_tools: Bash(cat Read)",
        "allowedTools: code_run *",
        "allowed-tools: { Read: yes }",
    ] {
        assert_eq!(cage(line), "");
    }
    assert_eq!(read("name: tidy").allowed_tools, None);
}

#[test]
fn aliases_and_nesting_are_bounded() {
    let level = |n: usize| format!("l{n}: &l{n} [{}]\n", format!("*l{},", n - 1).repeat(9));
    let laughs = format!("l0: &l0 ha\n{}description: *l0", (1..60).map(level).collect::<String>());
    let nested = format!("a:\n {}x\ndescription: deep", "- ".repeat(100_000));
    // On a thread, so that a parser which never ends fails the test.
    let (send, descriptions) = std::sync::mpsc::channel();
    std::thread::spawn(move || send.send([laughs, nested].map(|front| read(&front).description)));
    assert_eq!(
        descriptions.recv_timeout(std::time::Duration::from_secs(120)).unwrap(),
        ["ha", "deep"]
    );
}

#[test]
fn a_file_that_holds_no_skill_says_why() {
    for (text, why) in [
        ("", "neither"),
        ("../other/SKILL.md", "neither"),
        ("---\nname: tidy\nText", "never closed"),
    ] {
        assert!(SkillDocument::parse(text, "tidy").unwrap_err().contains(why));
    }
}
