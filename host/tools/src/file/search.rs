use nocturn_gate::{PathPattern, RelativePath};
use nocturn_tool::{Code, Effects, ToolError};
use schemars::JsonSchema;
use serde::Deserialize;

use super::resolve::Last;
use crate::Context;
use crate::definition::{BaseTool, Json};

const MOST_RESULTS: usize = 10_000;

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
    const EFFECTS: Effects = Effects::READS;
    type Output = Json<Vec<String>>;

    async fn run(self, context: &Context) -> Result<Self::Output, ToolError> {
        let by_name = !self.pattern.contains('/') && !self.pattern.is_empty();
        let pattern = if by_name { format!("**/{}", self.pattern) } else { self.pattern };
        let pattern: PathPattern = pattern.parse().map_err(|reason| Code::InvalidArgs.because(reason))?;
        let search = context.world.files.run(move |root, is_wanted| {
            let start = root.resolve(self.path.as_deref().unwrap_or_default(), Last::Follow)?;
            let (mut folders, mut found) = (vec![start.clone()], Vec::new());
            while let Some(folder) = folders.pop().filter(|_| is_wanted()) {
                for entry in root.entries(&folder)? {
                    let (path, kind) = entry?;
                    let below = path.moved(&start, &RelativePath::default()).unwrap_or_default();
                    // A symlink to a folder is not entered: it could only repeat files, perhaps without end.
                    let is_file =
                        || kind.is_file() || root.metadata_behind(&path, kind).is_some_and(|it| it.kind.is_file());
                    if kind.is_dir() {
                        folders.extend(could_hold_a_match(&below, &pattern).then_some(path));
                    } else if pattern.contains(&below) && is_file() {
                        found.push(path.to_string());
                    }
                    if found.len() > MOST_RESULTS {
                        return Err(
                            Code::TooLarge.because(format!("more than {MOST_RESULTS} files match; narrow the search"))
                        );
                    }
                }
            }
            found.sort_unstable();
            Ok(Json(found))
        });
        search.await
    }
}

fn could_hold_a_match(folder: &RelativePath, pattern: &PathPattern) -> bool {
    let fixed = pattern.anchor().split('/').filter(|part| !part.is_empty());
    folder.parts().zip(fixed).all(|(part, fixed)| part == fixed)
        && pattern.depth().is_none_or(|depth| folder.parts().count() < depth)
}
