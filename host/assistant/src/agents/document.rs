//! What an `agent.md` says. Its front matter is read more strictly than a skill's, because a `schedule` that was passed
//! over would be none at all.

use std::collections::{BTreeMap, BTreeSet};

use croner::Cron;
use jiff::Timestamp;
use nocturn_packages::front_matter::{self, Entries, Node};
use nocturn_support::text::{clip, escape_line, suggestion};
use nocturn_tool::Name;
use serde_json::Value;

use super::Agent;

const KEYS: [&str; 4] = ["name", "description", "tools", "schedule"];

pub(super) fn parse(name: Name, text: &str) -> Result<Agent, String> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (front, brief) = front_matter::split(&text, &mut Vec::new())?;
    let mut fields = BTreeMap::new();
    for (written, value) in entries(front.unwrap_or_default())? {
        let unknown = || format!("unknown key `{}`{}", escape_line(&written), suggestion(&written, KEYS));
        let key = KEYS
            .into_iter()
            .find(|key| key.eq_ignore_ascii_case(&written))
            .ok_or_else(unknown)?;
        if fields.insert(key, value).is_some() {
            return Err(format!("it has `{key}` twice"));
        }
    }
    let text = |key| {
        fields
            .get(key)
            .map_or(Some(""), |value| value.text())
            .ok_or(format!("`{key}` must be text"))
    };
    if !["", &name]
        .iter()
        .any(|own| text("name").is_ok_and(|written| written.eq_ignore_ascii_case(own)))
    {
        return Err(format!("its `name` is not {name}, which is its folder's"));
    }
    if brief.trim().is_empty() {
        return Err("it has no brief; write one below the front matter".to_owned());
    }
    let tools = fields
        .get("tools")
        .ok_or("its front matter has no `tools`; list them, or write `tools: []`")?;
    let agent = Agent {
        description: text("description")?.trim().to_owned(),
        brief: brief.trim().to_owned(),
        tools: names(tools)?,
        schedule: schedule(text("schedule")?)?,
        name,
    };
    match agent.schedule() {
        Some(schedule) if agent.next_run(Timestamp::now()).is_none() => Err(format!("`{schedule}` never comes round")),
        _ => Ok(agent),
    }
}

/// YAML, except that a value on its key's own line, or a lone `*` in a list, needs no quotes. Cron's `*` and `@` would.
fn entries(front: &str) -> Result<Entries, String> {
    let parse = |yaml: &str| match front_matter::entries(yaml) {
        (entries, None) => Ok(entries),
        (_, Some(reason)) => Err(format!("its front matter is not YAML: {reason}")),
    };
    let quote = |line: &str| match line.split_once(": ") {
        Some((key, value)) if key.chars().all(char::is_alphabetic) && value.trim() != "[" && parse(line).is_err() => {
            format!("{key}: {}\n", Value::from(value.trim()))
        }
        _ if without_comment(line).trim() == "- *" => format!("{}\n", line.replacen('*', "'*'", 1)),
        _ => format!("{line}\n"),
    };
    parse(front).or_else(|_| parse(&front.lines().map(quote).collect::<String>()))
}

/// The words of a list or a text.
fn names(value: &Node) -> Result<BTreeSet<String>, String> {
    let texts = match value {
        Node::List(items) => items.iter().map(|item| item.text()).collect(),
        other => other.text().map(|text| vec![text]),
    };
    let texts = texts
        .ok_or("`tools` must be a list of names")?
        .into_iter()
        .map(without_comment);
    let words = texts.flat_map(|text| text.split(|c: char| c.is_whitespace() || ",[]\"'".contains(c)));
    let check = |word: &str| match word {
        "*" => Ok(word.to_owned()),
        _ => word
            .strip_suffix('*')
            .unwrap_or(word)
            .parse::<Name>()
            .map(|_| word.to_owned()),
    };
    words.filter(|word| !word.is_empty()).map(check).collect()
}

fn schedule(text: &str) -> Result<Option<(String, Cron)>, String> {
    let text = without_comment(text).trim();
    let invalid = |error| {
        format!(
            "the schedule `{}` is not cron's, such as `0 9 * * 1-5`: {error}",
            clip(text, 100)
        )
    };
    (!text.is_empty())
        .then(|| text.parse().map(|cron| (text.to_owned(), cron)).map_err(invalid))
        .transpose()
}

fn without_comment(text: &str) -> &str {
    text.split(" #").next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(front: &str) -> Result<Agent, String> {
        parse("a".parse().unwrap(), &format!("---\n{front}\n---\nDo it.\n"))
    }

    #[test]
    fn a_list_and_a_schedule_mean_the_same_however_they_are_written() {
        for front in [
            "tools: [file_*, notify]\nschedule: '*/5 * * * *'",
            "Tools: notify, file_*\nSchedule: */5 * * * * # often",
            "name: a\ntools:\n  - file_* # all of them\n  - notify\n\nschedule: */5 * * * *",
        ] {
            let agent = read(front).unwrap();
            assert_eq!(Vec::from_iter(&agent.tools), ["file_*", "notify"], "{front}");
            assert_eq!(
                (agent.schedule(), agent.brief.as_str()),
                (Some("*/5 * * * *"), "Do it.")
            );
        }
        assert!(
            ["tools: *", "tools: [*]", "tools:\n- *"]
                .iter()
                .all(|front| read(front).unwrap().admits("any"))
        );
        assert!(
            ["tools:", "tools: []"]
                .iter()
                .all(|front| read(front).unwrap().tools.is_empty())
        );
    }

    #[test]
    fn each_kind_of_line_ending_is_one_line() {
        for ending in ["\n", "\r\n", "\r"] {
            let text = ["```md", "---", "tools: []", "---", "Do it.", "Now.", "```"].join(ending);
            assert_eq!(parse("a".parse().unwrap(), &text).unwrap().brief, "Do it.\nNow.");
        }
    }

    #[test]
    fn what_is_wrong_is_named() {
        for (front, complaint) in [
            ("tools: []\nshedule: '@daily'", "did you mean `schedule`"),
            ("tools: []\ntools: '*'", "twice"),
            ("schedule = '@daily'\ntools: []", "not YAML"),
            ("tools: []\ndescription: x\n  schedule: '@daily'", "not YAML: line 4"),
            ("tools: []\ndescription: x\nschedule 0 9 * * *", "not YAML"),
            ("description: x", "no `tools`"),
            ("tools: {a: b}", "list of names"),
            ("tools: fi*le", "not a name"),
            ("tools: []\nname: b", "folder"),
            ("tools: []\nschedule: at nine", "not cron's"),
            ("tools: []\nschedule: 0 0 30 2 *", "never"),
        ] {
            assert!(
                read(front).unwrap_err().contains(complaint),
                "{front}: {:?}",
                read(front)
            );
        }
    }
}
