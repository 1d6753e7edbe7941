//! How much an overlay may hold, since all of it is in the host's memory.

use std::io;
use std::sync::{Arc, LazyLock};

use nocturn_support::units::Size;

use crate::limits::{Quota, Share};

const MOST_CONTENT: Size = Size::mib(256);
const MOST_PATHS: u64 = 50_000;
const MOST_NAMES: Size = Size::mib(8);

/// For the content of all the overlays of one host.
const MOST_IN_ALL: Size = Size::mib(2048);

static ALL_CONTENT: LazyLock<Arc<Quota>> = LazyLock::new(|| {
    let refusal = format!("previews and /tmp hold {MOST_IN_ALL} in this process, which is the limit; try again later");
    Quota::new(MOST_IN_ALL.0, refusal, None)
});

#[derive(Debug)]
pub(super) struct Room {
    pub content: Arc<Quota>,
    /// For the changed paths, for their length, and for the content that `undo` will need of the disk's files.
    shares: [Share; 3],
}

impl Room {
    pub(super) fn for_preview() -> Self {
        Self::new(
            |limit| format!("a preview holds at most {limit}; split the work"),
            "of new and old content",
        )
    }

    pub(super) fn for_scratch() -> Self {
        Self::new(|limit| format!("/tmp holds at most {limit}"), "of content")
    }

    fn new(refusal: fn(String) -> String, content: &str) -> Self {
        let whole = Some(ALL_CONTENT.clone());
        let content = Quota::new(MOST_CONTENT.0, refusal(format!("{MOST_CONTENT} {content}")), whole);
        let of_paths = |most| {
            let refusal = refusal(format!("{MOST_PATHS} paths, of {MOST_NAMES} in all"));
            Share::of(&Quota::new(most, refusal, None))
        };
        Self {
            shares: [of_paths(MOST_PATHS), of_paths(MOST_NAMES.0), Share::of(&content)],
            content,
        }
    }

    /// Takes more of each of its shares, or of none.
    pub(super) fn grow(&mut self, amounts: [u64; 3]) -> io::Result<()> {
        let mut taken = [0; 3];
        let mut steps = self.shares.iter_mut().zip(amounts).zip(&mut taken);
        let grown = steps.try_for_each(|((share, more), taken)| {
            share
                .resize(share.amount().saturating_add(more))
                .map(|()| *taken = more)
        });
        grown.inspect_err(|_| self.shrink(taken))
    }

    pub(super) fn shrink(&mut self, amounts: [u64; 3]) {
        for (share, less) in self.shares.iter_mut().zip(amounts) {
            // Giving back cannot fail.
            let _ = share.resize(share.amount().saturating_sub(less));
        }
    }
}
