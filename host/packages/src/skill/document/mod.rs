//! What a `SKILL.md` says, and each way in which it strays from the specification.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;

use nocturn_support::document::{Document, decode, read_bounded};
use nocturn_support::text::clip;

use super::{SkillName, allowed_tools};
use crate::front_matter::{self, KEYS, NOT_FOR_MODELS, Node};

/// The name of a skill's main file.
pub(crate) const FILE_NAME: &str = "SKILL.md";

/// The keys whose values are strings, with the most characters that each may have.
const STRINGS: [(&str, usize); 5] = [
    ("name", usize::MAX),
    ("description", 1024),
    ("license", usize::MAX),
    ("compatibility", 500),
    ("allowed-tools", usize::MAX),
];

type Fields = BTreeMap<&'static str, Rc<Node>>;

/// A `SKILL.md`, understood.
#[derive(Clone, Debug)]
pub struct SkillDocument {
    /// Its name, in the specification's form.
    pub name: SkillName,
    /// What it is for.
    pub description: String,
    /// The base tools that `allowed-tools` names, or `None` if it has no such key.
    pub allowed_tools: Option<BTreeSet<String>>,
    /// Whether models may know of it, which `disable-model-invocation` forbids.
    pub is_for_models: bool,
    /// What follows the front matter.
    pub instructions: String,
    /// How it strays from the specification.
    pub deviations: Vec<String>,
}

impl SkillDocument {
    /// Reads the file at `path`, which is in a folder named `folder`. An error says why it holds no skill.
    pub(crate) fn read(path: &Path, folder: &str) -> Result<Self, String> {
        Self::parse(
            &read_bounded(path, Document::LIMIT)
                .and_then(decode)
                .map_err(|error| error.to_string())?,
            folder,
        )
    }

    /// Reads one from text that is already known.
    pub fn parse(text: &str, folder: &str) -> Result<Self, String> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let mut deviations = Vec::new();
        let (front, body) = front_matter::split(&text, &mut deviations)?;
        let fields = fields(front.unwrap_or_default(), &mut deviations);
        check_types(&fields, &mut deviations);
        let written = fields
            .get("name")
            .and_then(|value| value.text())
            .map(str::trim)
            .filter(|text| !text.is_empty());

        let description = description(&fields, front.unwrap_or_default(), &mut deviations).or_else(|| {
            deviations.push("it has no description".to_owned());
            // Where symlinks are not supported, git leaves a file that holds only the link's target.
            let is_prose = front.is_some() || body.trim().contains(char::is_whitespace);
            opening(front_matter::after_comments(body)).filter(|_| is_prose)
        });
        Ok(Self {
            description: description.ok_or("it has neither a description nor instructions")?,
            name: name(written, folder, &mut deviations),
            allowed_tools: fields.get("allowed-tools").map(|value| allowed_tools::cage(value)),
            is_for_models: fields.get(NOT_FOR_MODELS).is_none_or(|value| is_off(value)),
            instructions: body.trim_start_matches('\n').trim_end().to_owned(),
            deviations,
        })
    }
}

/// The values of the specification's keys, however those are spelt: `allowedTools` must narrow the cage all the same.
fn fields(front: &str, deviations: &mut Vec<String>) -> Fields {
    let (entries, broken) = front_matter::entries(front);
    deviations.extend(broken.map(|reason| format!("its front matter is not valid YAML ({reason})")));
    let letters = |key: &str| key.to_lowercase().replace(['-', '_', ' '], "");
    let mut fields = Fields::new();
    let mut outside = BTreeSet::new();
    let mut repeated = BTreeSet::new();
    for (written, value) in entries {
        match KEYS
            .into_iter()
            .chain([NOT_FOR_MODELS])
            .find(|key| letters(key) == letters(&written))
        {
            Some(key) if fields.contains_key(key) => drop(repeated.insert(key)),
            Some(key) => drop(fields.insert(key, value)),
            None => {}
        }
        if !KEYS.contains(&written.as_str()) {
            outside.insert(written);
        }
    }
    deviations.extend(
        repeated
            .iter()
            .map(|key| format!("it repeats `{key}`, and the first one counts")),
    );
    if !outside.is_empty() {
        deviations.push(format!(
            "it has keys outside the specification: {}",
            clip(&Vec::from_iter(outside).join(", "), 200)
        ));
    }
    fields
}

/// Only a plain no counts as one, so that a misspelt `true` does not offer a skill to models.
fn is_off(value: &Node) -> bool {
    value
        .text()
        .is_some_and(|text| matches!(&*text.trim().to_lowercase(), "" | "false" | "no" | "off" | "0"))
}

fn check_types(fields: &Fields, deviations: &mut Vec<String>) {
    for (key, longest) in STRINGS {
        let Some(value) = fields.get(key) else { continue };
        let length = value.text().map(|text| text.trim().chars().count());
        if !value.is_string() && length != Some(0) {
            deviations.push(format!("`{key}` is not a string"));
        } else if length > Some(longest) {
            deviations.push(format!("`{key}` is longer than {longest} characters"));
        } else if key == "compatibility" && length == Some(0) {
            deviations.push(format!("`{key}` is empty"));
        } else if key == "allowed-tools" && value.text().is_some_and(allowed_tools::has_commas) {
            deviations.push(format!("`{key}` is separated by commas, and not by spaces"));
        }
    }
    let is_all_strings = |value: &Node| matches!(value, Node::Map(parts) if parts.iter().all(|part| part.is_string()));
    if fields.get("metadata").is_some_and(|value| !is_all_strings(value)) {
        deviations.push("`metadata` is not a map from strings to strings".to_owned());
    }
}

fn description(fields: &Fields, front: &str, deviations: &mut Vec<String>) -> Option<String> {
    let as_written = || front_matter::as_written(front, "description");
    // On a line of its own, `Use when: untidy` is a map to YAML.
    let text = fields
        .get("description")?
        .text()
        .map(|text| text.trim().to_owned())
        .or_else(as_written)?;
    // `# note` is meant as a comment, but `#general` and `#12` seldom are.
    let is_cut = |written: String| {
        let comment = written
            .strip_prefix(&text)
            .and_then(|rest| rest.trim_start().strip_prefix('#'));
        comment.is_some_and(|comment| comment.starts_with(char::is_alphanumeric))
    };
    if front.contains(" #") && as_written().is_some_and(is_cut) {
        deviations.push("its description ends at a `#`, which starts a comment; put it in quotes".to_owned());
    }
    Some(text).filter(|text| !text.is_empty())
}

fn name(written: Option<&str>, folder: &str, deviations: &mut Vec<String>) -> SkillName {
    let Some(written) = written else {
        deviations.push("it has no name".to_owned());
        return SkillName::normalised(folder);
    };
    deviations.extend(written.parse::<SkillName>().err());
    if written != folder {
        deviations.push(format!("its name differs from its folder's, `{}`", clip(folder, 100)));
    }
    SkillName::spelt_from(written)
        .or_else(|| SkillName::spelt_from(folder))
        .unwrap_or_else(|| SkillName::normalised(written))
}

/// The first paragraph that is not a heading, or else the first heading.
fn opening(body: &str) -> Option<String> {
    let lines = || body.lines().map(str::trim);
    let is_text = |line: &&str| !line.is_empty() && !line.starts_with('#');
    let paragraph: Vec<_> = lines().skip_while(|line| !is_text(line)).take_while(is_text).collect();
    let heading = || {
        lines()
            .map(|line| line.trim_start_matches(['#', ' ']))
            .find(|line| !line.is_empty())
            .map(str::to_owned)
    };
    Some(paragraph.join(" "))
        .filter(|text| !text.is_empty())
        .or_else(heading)
        .map(|text| clip(&text, 1000).into_owned())
}

#[cfg(test)]
mod tests;
