//! Shows how far `knowledge_search` has got with its index.

use std::sync::Mutex;

use indicatif::ProgressBar;
use nocturn_knowledge::Indexing;
use nocturn_support::lock;

use super::{count, say, warn};

/// It is drawn only on a terminal, and only when it moves, so a search that is cancelled leaves nothing running.
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

pub fn show_indexing(indexing: Indexing<'_>) {
    let mut bar = lock(&BAR);
    match indexing {
        Indexing::Warning(text) => warn(text),
        Indexing::Embedded { done: 0, total } => {
            *bar = Some(ProgressBar::new(total as u64));
            say(&format!(
                "Indexing {}; later searches reuse this work.",
                count(total, "passage")
            ));
        }
        Indexing::Embedded { done, total } if done == total => {
            bar.take().iter().for_each(ProgressBar::finish_and_clear)
        }
        Indexing::Embedded { done, .. } => bar.iter().for_each(|bar| bar.set_position(done as u64)),
    }
}
