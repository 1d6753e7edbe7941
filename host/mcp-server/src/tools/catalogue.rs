//! Which skills there are, in few enough words to be in every conversation.

use nocturn_packages::skill::{Library, Skill};
use nocturn_support::text::{clip, escape_line};
use nocturn_tool::{Effects, ToolError, parse_args};
use rmcp::model;
use serde::Deserialize;
use serde_json::json;

use crate::skills::read;

pub(crate) const TOOL: &str = "skill_search";

/// The most bytes of the catalogue, and the same in code mode, where it has only names.
const ROOM: usize = 6 << 10;
const BRIEF_ROOM: usize = 200;

/// In characters.
const LONGEST_DESCRIPTION: usize = 300;

const MOST_FOUND: usize = 20;
const MOST_WORDS: usize = 32;

/// The end of the description of `skill_load`, and the tool that has the rest, if there are any skills.
pub(super) fn summary(skills: &Library, is_brief: bool) -> (String, Option<model::Tool>) {
    let room = if is_brief { BRIEF_ROOM } else { ROOM };
    let line = |skill: &Skill| {
        if is_brief {
            format!("{}\n", skill.document.name)
        } else {
            line(skill)
        }
    };
    let mut lines = String::new();
    for line in skills
        .names_for_models()
        .filter_map(|name| read(skills, &name))
        .map(|skill| line(&skill))
    {
        if lines.len() + line.len() > room {
            lines += "There are more.";
            break;
        }
        lines += &line;
    }
    if lines.is_empty() {
        return (". None is installed.".to_owned(), None);
    }
    (
        format!(". {TOOL} finds any that you do not see here. The skills:\n{lines}"),
        Some(lookup()),
    )
}

fn line(skill: &Skill) -> String {
    let description = clip(&skill.document.description, LONGEST_DESCRIPTION);
    let words: Vec<_> = description.split_whitespace().collect();
    format!("- {}: {}\n", skill.document.name, escape_line(&words.join(" ")))
}

fn lookup() -> model::Tool {
    let query = json!({ "type": "string", "description": "Words to look for in skills' names and descriptions" });
    let parameters = json!({ "properties": { "query": query }, "required": ["query"], "additionalProperties": false });
    super::describe(
        TOOL,
        "Find skills to load with skill_load".to_owned(),
        parameters,
        Effects::READS,
    )
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Args {
    query: String,
}

/// The skills that have the most of the query's words.
pub(crate) fn search(args: &str, skills: &Library) -> Result<String, ToolError> {
    let query = parse_args::<Args>(TOOL, args)?.query.to_lowercase();
    let words: Vec<_> = query.split_whitespace().take(MOST_WORDS).collect();
    let rate = |skill: Skill| {
        let text = format!("{} {}", skill.document.name, skill.portable_description()).to_lowercase();
        let hits = words.iter().filter(|word| text.contains(**word)).count();
        (hits > 0 || words.is_empty()).then(|| (hits, line(&skill)))
    };
    let mut found: Vec<_> = skills
        .names_for_models()
        .filter_map(|name| rate(read(skills, &name)?))
        .collect();
    found.sort_by_key(|(hits, _)| std::cmp::Reverse(*hits));
    let lines: String = found.iter().take(MOST_FOUND).map(|(_, line)| line.as_str()).collect();
    Ok(match found.len() {
        0 => "No skill has any of those words.".to_owned(),
        1..=MOST_FOUND => lines,
        count => format!("{lines}{} more match; use other words to see them.", count - MOST_FOUND),
    })
}
