use nocturn_fs::{Last, Work};
use nocturn_gate::{Kind, PathPattern};
use nocturn_support::text::clip;
use nocturn_tool::{Code, Effects, ToolError};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Place;
use crate::Context;
use crate::definition::{BaseTool, Json};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FileSearch {
    /// A glob: `*` stays inside a folder and `**` crosses. Without a `/` it matches names at any depth.
    pattern: String,
    /// The folder to search; the root by default.
    path: Option<String>,
}

impl BaseTool for FileSearch {
    const NAME: &str = "file_search";
    const DESCRIPTION: &str = "Find files by a glob, and give their paths from the root, sorted";
    const GATE: Option<Kind> = Some(Kind::Read);
    const EFFECTS: Effects = Effects::READS;
    type Output = Json<Vec<String>>;

    async fn run(self, context: &Context) -> Result<Self::Output, ToolError> {
        let by_name = !self.pattern.contains('/') && !self.pattern.is_empty();
        let pattern = if by_name {
            format!("**/{}", self.pattern)
        } else {
            self.pattern
        };
        let pattern: PathPattern = pattern.parse().map_err(|reason| Code::InvalidArgs.because(reason))?;
        let place = Place::in_root(context, self.path.unwrap_or_default());
        let search = place.read(
            context,
            Last::Follow,
            Work::Long,
            move |Place { reader, .. }, start, is_wanted| {
                let mut skipped = Skipped::default();
                let found = reader.search(&start, &pattern, is_wanted, &mut |error| skipped.add(&error))?;
                Ok((found, skipped))
            },
        );
        let (found, skipped) = search.await?;
        skipped.warning().into_iter().for_each(|warning| context.warn(warning));
        Ok(Json(found))
    }
}

/// The folders that a search could not list.
#[derive(Default)]
struct Skipped {
    count: usize,
    /// Why not, for the first few.
    reasons: Vec<String>,
}

impl Skipped {
    const MOST_NAMED: usize = 10;

    fn add(&mut self, error: &ToolError) {
        self.count += 1;
        if self.count <= Self::MOST_NAMED {
            self.reasons.push(clip(&error.message, 300).into_owned());
        }
    }

    fn warning(mut self) -> Option<String> {
        self.reasons.sort();
        let reasons = self.reasons.join("; ");
        match self.count {
            0 => None,
            1 => Some(format!("file_search skipped a folder: {reasons}")),
            count @ ..=Self::MOST_NAMED => Some(format!("file_search skipped {count} folders: {reasons}")),
            count => Some(format!(
                "file_search skipped {count} folders, among them these: {reasons}"
            )),
        }
    }
}
