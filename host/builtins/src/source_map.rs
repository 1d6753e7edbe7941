//! Source maps, as the table in which the guest looks up a frame of a stack.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use oxc_sourcemap::SourceMap;
use serde_json::json;

use crate::Answer;
use crate::position::ByteColumns;

const INLINE: &str = "\n//# sourceMappingURL=data:application/json;base64,";

/// The sources and the [`table`] of the map at the end of `code`. Both are empty if it has none that can be read.
pub(crate) fn inline(code: &str) -> Result<Answer, String> {
    let json = code
        .rsplit_once(INLINE)
        .and_then(|(_, rest)| STANDARD.decode(rest.trim_end()).ok());
    let map = json
        .as_deref()
        .and_then(|json| SourceMap::from_json_string(str::from_utf8(json).ok()?).ok());
    let sources: Vec<_> = map.iter().flat_map(SourceMap::get_sources).collect();
    let table = map.as_ref().map(|map| table(map, code));
    Ok(Answer::of(&json!({ "sources": sources }))?.with(table.unwrap_or_default()))
}

/// Five little-endian 32-bit numbers for each mapping, all from 0: the line and the byte of `code`, the number of the
/// source, and the line and the UTF-16 unit in that.
pub(crate) fn table(map: &SourceMap<'_>, code: &str) -> Vec<u8> {
    let mut columns = ByteColumns::new(code);
    let rows = map.get_tokens().filter_map(|token| {
        let line = token.get_dst_line();
        let column = columns.at(line, token.get_dst_col());
        Some([
            line,
            column,
            token.get_source_id()?,
            token.get_src_line(),
            token.get_src_col(),
        ])
    });
    rows.flatten().flat_map(u32::to_le_bytes).collect()
}
