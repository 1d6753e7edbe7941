//! Reading the folder into passages.

use nocturn_fs::Reader;
use nocturn_gate::{Decision, Mark, Permit, ReadTarget, RelativePath};
use nocturn_secrets::Secrets;
use nocturn_support::document::decode;
use nocturn_support::text::escape_line;
use nocturn_support::units::Size;
use nocturn_tool::{Code, ToolError};

use super::{Indexing, sections};

pub(super) const FOLDER: &str = "knowledge";
const LARGEST: Size = Size::mib(32);
const MOST_PASSAGES: usize = 100_000;

/// A part of a document.
pub struct Section {
    /// Its file, from the root.
    pub file: String,
    /// The headings that it is under.
    pub heading: String,
    /// Its text.
    pub text: String,
    /// Whether its file is private.
    pub is_private: bool,
}

impl Section {
    /// What is embedded. The headings often say what the text only refers to.
    pub(super) fn in_full(&self) -> String {
        if self.heading.is_empty() {
            self.text.clone()
        } else {
            format!("{}\n\n{}", self.heading, self.text)
        }
    }
}

/// Every passage, without the secrets that it had: it is about to be sent to the embedding endpoint.
pub(super) fn read(
    root: &Reader,
    folder: &Permit<ReadTarget>,
    secrets: &Secrets,
    report: fn(Indexing<'_>),
) -> Result<Vec<Section>, ToolError> {
    if root.metadata(&folder.path)?.is_none() {
        report(Indexing::Warning(&format!(
            "there is nothing to search: the root of the file tools has no {FOLDER}/"
        )));
        return Ok(Vec::new());
    }
    let too_large = |limit: String| Code::TooLarge.because(format!("{FOLDER}/ has more than the limit of {limit}"));
    let skip = |why: &str| report(Indexing::Warning(&format!("{why}, so it is not searched")));
    let measure = |file: RelativePath| {
        let real = match root
            .permit_reading(file.as_str())
            .inspect_err(|error| skip(&error.message))
            .ok()?
        {
            Ok(permit) => permit,
            Err(decision) => {
                if decision == Decision::Ask {
                    skip(&format!(
                        "reading {} takes a grant or an allow",
                        escape_line(file.as_str())
                    ));
                }
                return None;
            }
        };
        let facts = root
            .metadata(&real.path)
            .inspect_err(|error| skip(&error.message))
            .ok()?;
        Some((file, facts.map_or(0, |facts| facts.length), real))
    };
    let files: Vec<_> = root
        .documents(folder, &["md", "markdown", "txt", "text"], &mut |error| {
            skip(&error.message)
        })?
        .into_iter()
        .filter_map(measure)
        .collect();
    if files
        .iter()
        .fold(0, |sum: u64, (_, length, _)| sum.saturating_add(*length))
        > LARGEST.0
    {
        return Err(too_large(format!("{LARGEST} of text")));
    }
    let mut all = Vec::new();
    for (file, length, real) in files {
        // Only a passage that is given to the run marks it.
        let mark = Mark::default();
        let Ok(text) = text_of(&root.clone().marking(&mark), &real, length).inspect_err(|error| skip(&error.message))
        else {
            continue;
        };
        let text = secrets.redact_text(&text);
        let is_markdown = [".md", ".markdown"]
            .iter()
            .any(|end| file.as_str().to_lowercase().ends_with(end));
        let plain = || {
            sections::of_text(&text)
                .map(|passage| (String::new(), passage))
                .collect()
        };
        for (heading, text) in if is_markdown {
            sections::of_markdown(&text, MOST_PASSAGES + 1)
        } else {
            plain()
        } {
            all.push(Section {
                file: file.to_string(),
                heading,
                text: text.to_owned(),
                is_private: mark.is_set(),
            });
        }
        if all.len() > MOST_PASSAGES {
            return Err(too_large(format!("{MOST_PASSAGES} passages")));
        }
    }
    Ok(all)
}

fn text_of(root: &Reader, permit: &Permit<ReadTarget>, length: u64) -> Result<String, ToolError> {
    let text = decode(root.open(permit)?.read(None, length as usize)?);
    let path = &permit.path;
    let not_text = |_| Code::Failed.because(format!("{} is not UTF-8 text", escape_line(path.as_str())));
    Ok(text.map_err(not_text)?.replace("\r\n", "\n").replace('\r', "\n"))
}
