//! A recording as a case: the plugin must make the same calls, and end the same way.

use std::path::Path;
use std::sync::Arc;

use nocturn_gate::Nobody;
use nocturn_runtime::{Observer, Recording, Replayer, Session};
use nocturn_tool::ToolError;
use serde_json::Value;

use super::expectation::difference;
use super::{inside, scratch_workspace};
use crate::plugin::{Open, Package, Plugin};

/// Whether a case file's name says that it is a recording.
pub(in crate::plugin) fn is_recording(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("jsonl"))
}

/// Reads a recording in the tests of the plugin in `folder`.
pub(in crate::plugin) fn read(path: &Path, folder: &Path) -> Result<Recording, ToolError> {
    Recording::read(&inside(folder, path).map_err(ToolError::usage)?)
}

pub(super) async fn run(
    recording: Arc<Recording>,
    package: &Package,
    open: Open<'_>,
    observer: Arc<dyn Observer>,
) -> Result<Vec<String>, ToolError> {
    let call = recording.call_of(&package.manifest.name)?;
    let plugin = Arc::new(Plugin::local(package.clone()).with_config(call.config));
    let (_scratch, runtime) = scratch_workspace(open)?;
    let session = Session::new(&runtime, Arc::new(Nobody), observer);
    let session = session
        .clone()
        .with(Arc::new(Replayer::new(recording.clone(), &session)));
    // What follows an error's first line is a stack, which any edit moves.
    let headline = |error: &ToolError| (error.code, error.message.lines().next().unwrap_or_default().to_owned());
    let complaint = match (plugin.call(&session, call.tool, call.args).await, recording.ending()) {
        (Ok(result), Ok(recorded)) if result == *recorded => None,
        (Ok(result), Ok(recorded)) => {
            let structure = recorded
                .parse()
                .ok()
                .filter(|json: &Value| json.is_object() || json.is_array());
            difference(
                "the result",
                &result,
                &structure.unwrap_or_else(|| recorded.as_str().into()),
            )
        }
        (Ok(_), Err(recorded)) => Some(format!("it succeeded, and the recorded run failed: {recorded}")),
        (Err(error), Ok(_)) => Some(error.message),
        (Err(error), Err(recorded)) => (headline(&error) != headline(recorded)).then(|| {
            let [code, recorded_code] = [&error, recorded].map(|error| error.code.as_str());
            format!("it failed with `{code}`: {error}\nthe recorded run failed with `{recorded_code}`: {recorded}")
        }),
    };
    Ok(Vec::from_iter(complaint))
}
