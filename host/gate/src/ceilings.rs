//! The most that a manifest lets its caller reach, whatever is allowed or granted. A ceiling permits nothing.

use crate::pattern::{Reading, covers_change, covers_read};
use crate::{Action, Aliases, Change, FileTarget, NetPattern, PathPattern, RelativePath, RootId};

/// A caller's ceilings. `None` sets no ceiling.
#[derive(Clone, Debug, Default)]
pub struct Ceilings {
    /// On what it reaches over the network.
    pub hosts: Option<Vec<NetPattern>>,
    /// On what it reads under the root.
    pub reads: Option<Vec<PathPattern>>,
    /// On what it changes there.
    pub writes: Option<Vec<PathPattern>>,
}

impl Ceilings {
    /// Whether `path` could be read within them, as a file or as a folder.
    pub fn admit_reading(&self, path: &RelativePath) -> bool {
        self.admit(path, Action::Read)
    }

    /// The same for changing it.
    pub fn admit_changing(&self, path: &RelativePath) -> bool {
        self.admit(path, Action::File)
    }

    fn admit(&self, path: &RelativePath, action: fn(FileTarget) -> Action) -> bool {
        let folder = RootId::named("").file(path.clone(), Aliases::default(), true, Change::Write);
        self.exceeded_by(&action(folder)).is_none()
    }

    /// The name of the one that `action` goes beyond.
    pub fn exceeded_by(&self, action: &Action) -> Option<&'static str> {
        fn lacks<T>(ceiling: &Option<Vec<T>>, covers: impl Fn(&T) -> bool) -> bool {
            ceiling.as_ref().is_some_and(|patterns| !patterns.iter().any(covers))
        }
        match action {
            Action::Net(net) => lacks(&self.hosts, |it| it.contains(net)).then_some("hosts"),
            Action::Read(file) => lacks(&self.reads, |it| covers_read(it, file, Reading::Narrow)).then_some("reads"),
            Action::File(file) => {
                lacks(&self.writes, |it| covers_change(it, file, Reading::Narrow)).then_some("writes")
            }
            _ => None,
        }
    }
}
