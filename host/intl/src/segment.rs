//! The boundaries of graphemes, words and sentences. The dictionaries for scripts without spaces are left out.

use icu_segmenter::{GraphemeClusterSegmenter, SentenceSegmenter, WordSegmenter};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", tag = "granularity")]
pub(crate) enum Args {
    Grapheme,
    Word,
    Sentence,
}

/// Where each segment ends, in UTF-16 units.
pub(crate) fn ends(args: &Args, text: &str) -> Vec<usize> {
    let units: Vec<u16> = text.encode_utf16().collect();
    match args {
        Args::Grapheme => GraphemeClusterSegmenter::new().segment_utf16(&units).skip(1).collect(),
        Args::Word => {
            let segmenter = WordSegmenter::new_for_non_complex_scripts(Default::default());
            segmenter.segment_utf16(&units).skip(1).collect()
        }
        Args::Sentence => {
            let segmenter = SentenceSegmenter::new(Default::default());
            segmenter.segment_utf16(&units).skip(1).collect()
        }
    }
}
