//! The system prompt.

use super::Stage;
use crate::support::{assert_has, json};

fn system(stage: &Stage) -> String {
    stage.run(&["chat", "-p", "hi"]).ok();
    stage.told("system").concat()
}

#[test]
fn it_is_the_persona_with_the_skills_and_the_notes() {
    let stage = Stage::new([]);
    assert!(!system(&stage).contains("\n- ") && !stage.path("workspace/memory").exists());
    stage.write("workspace/Persona.MD", "\u{feff}Be brief.\r\nBe kind.\r\n\r\n");
    stage.write(
        "workspace/skills/tea/SKILL.md",
        "---\nname: tea\ndescription: |\n  Brews\n  tea\n---\nBoil water.",
    );
    stage.write("workspace/memory/by/hand.md", "\u{feff}\n# Roses\nmore");
    stage
        .call(
            "memory_write",
            json!({ "path": "cat.md", "content": "Tabby", "summary": "The cat" }),
            &["--allow=memory:*"],
        )
        .ok();
    insta::assert_snapshot!(system(&stage), @r"
    Be brief.
    Be kind.

    Skills. Before a task that one of them fits, get its instructions with skill_load:
    - tea: Brews tea

    Memory notes, which memory_read reads:
    - by/hand.md: # Roses
    - cat.md: The cat
    ");
}

#[test]
fn the_catalogues_are_bounded_and_count_what_they_leave_out() {
    let stage = Stage::new([]);
    for n in 0..300 {
        stage.write(
            &format!("workspace/skills/s{n}/SKILL.md"),
            format!("---\ndescription: {}\n---\nx", "d".repeat(1000)),
        );
        stage.write(&format!("workspace/memory/{n}.md"), "n".repeat(10_000));
    }
    let system = system(&stage);
    assert!(system.len() < 17 << 10, "{}", system.len());
    assert_eq!(
        (
            system.matches("\n- ").count(),
            system.matches("(274 more are not listed.)").count()
        ),
        (52, 2)
    );
    stage.write("workspace/PERSONA.md", "p".repeat(70_000));
    assert_has(
        &stage.run(&["chat", "-p", "hi"]).fails(2, "PERSONA.md").stderr,
        "64 KiB",
    );
}

#[test]
fn a_skill_that_is_not_for_models_is_neither_listed_nor_readable() {
    let stage = Stage::new([super::calls("skill_read", json!({ "name": "dig", "path": "SKILL.md" }))]);
    stage.write(
        "workspace/skills/dig/SKILL.md",
        "---\ndescription: Digs\ndisable-model-invocation: true\n---\nDig.",
    );
    assert!(!system(&stage).contains("Skills."));
    assert_has(&stage.told("tool").concat(), "no skill named `dig`");
}
