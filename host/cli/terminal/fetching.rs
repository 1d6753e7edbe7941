//! Shows how far the fetch of a source has got.

use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressStyle};
use nocturn_packages::source::Progress;
use nocturn_support::lock;

use super::{say, warn};

/// It is drawn only on a terminal, and only once bytes have come, so it never covers git's question for a password.
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

pub fn show_fetching(progress: Progress<'_>) {
    let mut bar = lock(&BAR);
    match progress {
        Progress::Started(source) => say(&format!("Fetching {}", source.url)),
        Progress::Received { done: 0, .. } => {}
        Progress::Received { done, total } => bar.get_or_insert_with(|| new_bar(total)).set_position(done),
        Progress::Warning(text) => warn(text),
        Progress::Ended => bar.take().iter().for_each(ProgressBar::finish_and_clear),
    }
}

fn new_bar(total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{wide_bar} {bytes} of {total_bytes}"),
        None => (ProgressBar::no_length(), "{spinner} {bytes}"),
    };
    bar.with_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()))
}
