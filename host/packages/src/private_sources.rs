//! An install copies files to where nothing tracks them, so it takes none that is private.

use std::path::Path;

use nocturn_runtime::Session;
use nocturn_support::text::escape_line;
use nocturn_tool::ToolError;

/// Fails if any of `sources` is private in the workspace of `session`.
pub(crate) fn ensure_none_private<'a>(
    session: &Session,
    sources: impl IntoIterator<Item = &'a Path>,
) -> Result<(), ToolError> {
    for source in sources {
        if let Some(name) = session.name_if_private(source)? {
            return Err(ToolError::usage(format!(
                "{} is private, and an installed copy would not be; read it, and then run `nocturn private forget` on it \
                 or take it out of the rule that names it",
                escape_line(&name)
            )));
        }
    }
    Ok(())
}
