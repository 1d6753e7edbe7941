//! What keeps a guest's files from using up the disk, the host's memory or its descriptors.

use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

use nocturn_support::units::Size;
use nocturn_tool::{Cause, Code, ToolError};
use rustix::process::{Resource, getrlimit};

/// An amount that can be drawn on, which may be a part of a larger one.
#[derive(Debug)]
pub(crate) struct Quota {
    left: AtomicU64,
    /// Why no more can be had.
    refusal: String,
    whole: Option<Arc<Self>>,
}

impl Quota {
    pub(crate) fn new(amount: u64, refusal: String, whole: Option<Arc<Self>>) -> Arc<Self> {
        Arc::new(Self {
            left: amount.into(),
            refusal,
            whole,
        })
    }

    /// Takes all of `amount`, or none.
    pub(crate) fn take(&self, amount: u64) -> io::Result<()> {
        self.left
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(amount))
            .map_err(|_| io::Error::new(ErrorKind::QuotaExceeded, self.refusal.clone()))?;
        let taken = self.whole.as_ref().map_or(Ok(()), |whole| whole.take(amount));
        taken.inspect_err(|_| {
            self.left.fetch_add(amount, Ordering::Relaxed);
        })
    }

    pub(crate) fn give_back(&self, amount: u64) {
        self.left.fetch_add(amount, Ordering::Relaxed);
        self.whole.iter().for_each(|whole| whole.give_back(amount));
    }
}

/// What a run may still add to the disk.
#[derive(Clone, Debug)]
pub(crate) struct Allowance {
    pub bytes: Arc<Quota>,
    /// New files and folders, each of which takes a block however small it is.
    pub entries: Arc<Quota>,
}

impl Allowance {
    const BLOCK: u64 = 4096;
    const FEWEST_ENTRIES: u64 = 256;

    /// `limit`, as a part of `whole`. `refusal` says why no more than some amount can be had.
    pub(crate) fn new(limit: Size, refusal: fn(String) -> String, whole: Option<&Self>) -> Self {
        let entries = (limit.0 / Self::BLOCK).max(Self::FEWEST_ENTRIES);
        let of_entries = refusal(format!("{limit}, which has room for {entries} new files and folders"));
        Self {
            bytes: Quota::new(limit.0, refusal(limit.to_string()), whole.map(|it| it.bytes.clone())),
            entries: Quota::new(entries, of_entries, whole.map(|it| it.entries.clone())),
        }
    }
}

/// A part of a quota, which goes back when this is dropped.
#[derive(Debug)]
pub(crate) struct Share {
    quota: Arc<Quota>,
    amount: u64,
}

impl Share {
    pub(crate) fn of(quota: &Arc<Quota>) -> Self {
        Self {
            quota: quota.clone(),
            amount: 0,
        }
    }

    pub(crate) fn amount(&self) -> u64 {
        self.amount
    }

    pub(crate) fn resize(&mut self, amount: u64) -> io::Result<()> {
        match amount.checked_sub(self.amount) {
            Some(more) => self.quota.take(more)?,
            None => self.quota.give_back(self.amount - amount),
        }
        self.amount = amount;
        Ok(())
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.quota.give_back(self.amount);
    }
}

/// An open file takes up to two descriptors, so all guests together get at most half of the host's.
static OPEN_FILES: LazyLock<Arc<Quota>> = LazyLock::new(|| {
    let most = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX) / 4;
    let refusal = format!("{most} files are open, which is all that this process has room for; close some");
    Quota::new(most, refusal, None)
});

/// The room for one file that a guest keeps open.
#[derive(Debug)]
pub struct OpenFileSlot {
    _share: Share,
}

impl OpenFileSlot {
    /// How many one guest may have.
    pub const MOST: usize = 1024;

    /// One more, for a guest that has `held` of them.
    pub fn take(held: usize) -> Result<Self, ToolError> {
        let refused = |why: &dyn std::fmt::Display| Code::TooLarge.because(why).caused_by(Cause::TooManyOpen);
        if held >= Self::MOST {
            let most = Self::MOST;
            return Err(refused(&format!(
                "{most} files are open, which is the limit; close some"
            )));
        }
        let mut share = Share::of(&OPEN_FILES);
        share.resize(1).map_err(|error| refused(&error))?;
        Ok(Self { _share: share })
    }
}
