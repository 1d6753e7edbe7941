//! What calling a tool can do, at worst. It describes a tool to whoever chooses one, and enforces nothing.

/// What a call can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effects {
    /// Whether it can change anything.
    pub changes: bool,
    /// Whether a change can replace or remove something.
    pub destroys: bool,
    /// Whether it can reach a party of the caller's choosing.
    pub reaches_out: bool,
}

impl Effects {
    /// It only looks at what is here.
    pub const READS: Self = Self {
        changes: false,
        destroys: false,
        reaches_out: false,
    };
    /// It only looks, over the network.
    pub const FETCHES: Self = Self {
        reaches_out: true,
        ..Self::READS
    };
    /// It adds to what is here.
    pub const ADDS: Self = Self {
        changes: true,
        ..Self::READS
    };
    /// It replaces or removes what is here.
    pub const REPLACES: Self = Self {
        destroys: true,
        ..Self::ADDS
    };
    /// Nothing is ruled out.
    pub const ANY: Self = Self {
        reaches_out: true,
        ..Self::REPLACES
    };

    /// The effects of something that can do all of these.
    pub fn of_all(all: impl IntoIterator<Item = Self>) -> Self {
        all.into_iter().fold(Self::READS, |a, b| Self {
            changes: a.changes || b.changes,
            destroys: a.destroys || b.destroys,
            reaches_out: a.reaches_out || b.reaches_out,
        })
    }
}
