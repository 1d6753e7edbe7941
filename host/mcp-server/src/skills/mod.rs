//! The skills extension: each skill is a set of resources under `skill://<name>/`.
//!
//! One invalid entry would fail a whole list. So each is in the specification's form and is checked by itself, and a
//! skill that cannot be served is left out.

mod served;

use nocturn_packages::skill::{Library, Skill, SkillName};
use nocturn_support::text::clip;
use rmcp::ErrorData;
use rmcp::model::{GetSkillResult, ListResourcesResult, ListSkillsResult, ReadResourceResult};
use served::{SCHEME, Served};

/// The most skills on a page.
const PAGE: usize = 100;

/// The skill with exactly this name, if it can be read and models may know of it.
pub(crate) fn read(skills: &Library, name: &str) -> Option<Skill> {
    skills
        .get(&name.parse::<SkillName>().ok()?)
        .ok()
        .filter(|skill| skill.document.is_for_models)
}

/// `skills/list`
pub(crate) fn list(skills: &Library, cursor: Option<&str>) -> Result<ListSkillsResult, ErrorData> {
    let (entries, next_cursor) = page(skills, cursor, Served::entry)?;
    Ok(ListSkillsResult {
        next_cursor,
        ..ListSkillsResult::with_all_items(entries)
    })
}

/// `resources/list`, which has each skill's main file.
pub(crate) fn resources(skills: &Library, cursor: Option<&str>) -> Result<ListResourcesResult, ErrorData> {
    let (resources, next_cursor) = page(skills, cursor, |served| Some(served.main_resource()))?;
    Ok(ListResourcesResult {
        next_cursor,
        ..ListResourcesResult::with_all_items(resources)
    })
}

/// `skills/get`
pub(crate) fn get(skills: &Library, uri: &str) -> Result<GetSkillResult, ErrorData> {
    let entry = holder(skills, uri)
        .and_then(|served| served.entry())
        .filter(|entry| entry.uri == uri);
    entry
        .map(GetSkillResult::new)
        .ok_or_else(|| invalid("there is no skill at", uri))
}

/// `resources/read`
pub(crate) fn read_file(skills: &Library, uri: &str) -> Result<ReadResourceResult, ErrorData> {
    let contents = holder(skills, uri).and_then(|served| served.contents(uri));
    contents
        .map(|contents| ReadResourceResult::new(vec![contents]))
        .ok_or_else(|| {
            let data = serde_json::json!({ "uri": uri });
            ErrorData::resource_not_found(format!("there is no file at {}", clip(uri, 200)), Some(data))
        })
}

/// `resources/directory/read`
pub(crate) fn read_folder(skills: &Library, uri: &str) -> Result<ListResourcesResult, ErrorData> {
    let children = holder(skills, uri)
        .map(|served| served.children(uri))
        .filter(|children| !children.is_empty());
    children
        .map(ListResourcesResult::with_all_items)
        .ok_or_else(|| invalid("there is no folder at", uri))
}

fn holder(skills: &Library, uri: &str) -> Option<Served> {
    Served::of(read(skills, uri.strip_prefix(SCHEME)?.split('/').next()?)?)
}

/// A cursor is the last name on the page before, so an install in between neither repeats nor hides another skill.
fn page<T>(
    skills: &Library,
    cursor: Option<&str>,
    describe: impl Fn(&Served) -> Option<T>,
) -> Result<(Vec<T>, Option<String>), ErrorData> {
    if let Some(cursor) = cursor.filter(|cursor| cursor.parse::<SkillName>().is_err()) {
        return Err(invalid("this server gave out no cursor", cursor));
    }
    let names: Vec<_> = skills
        .names_for_models_after(cursor.unwrap_or_default())
        .filter(|name| name.parse::<SkillName>().is_ok())
        .take(PAGE + 1)
        .collect();
    let next = names.get(PAGE).and(names.get(PAGE - 1)).cloned();
    Ok((
        names
            .iter()
            .take(PAGE)
            .filter_map(|name| describe(&Served::of(read(skills, name)?)?))
            .collect(),
        next,
    ))
}

fn invalid(complaint: &str, about: &str) -> ErrorData {
    ErrorData::invalid_params(format!("{complaint} {}", clip(about, 200)), None)
}
