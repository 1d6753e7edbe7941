//! What one run has of its own among the files.

use std::sync::{Arc, OnceLock};

use nocturn_support::units::Size;

use crate::Root;
use crate::limits::Allowance;
use crate::replacements::Replacements;

/// A run's scratch space, the replacements that only it sees yet, and what it may still write. Clones share them.
#[derive(Clone, Debug)]
pub struct RunFiles {
    replacements: Arc<Replacements>,
    scratch: Arc<OnceLock<Root>>,
    allowance: Allowance,
    packages: Option<Root>,
}

impl RunFiles {
    /// What a run may write unless the user says otherwise.
    pub const DEFAULT_WRITE_LIMIT: Size = Size::mib(8 << 10);

    /// Those of a run that may write `limit`.
    pub fn new(limit: Size) -> Self {
        let refusal = |limit| format!("a run may write at most {limit}; raise `write` under [limits] in nocturn.toml");
        Self {
            replacements: Arc::default(),
            scratch: Arc::default(),
            packages: None,
            allowance: Allowance::new(limit, refusal, None),
        }
    }

    /// The same, for a guest whose manifest lets it write only `limit` of that.
    pub fn within(&self, limit: Size) -> Self {
        let refusal = |limit| format!("its manifest lets it write at most {limit}");
        Self {
            allowance: Allowance::new(limit, refusal, Some(&self.allowance)),
            ..self.clone()
        }
    }

    /// The same, for a guest that sees `packages` as `/packages`.
    pub fn with_packages(&self, packages: Option<Root>) -> Self {
        Self {
            packages,
            ..self.clone()
        }
    }

    /// Its `/packages`.
    pub fn packages(&self) -> Option<&Root> {
        self.packages.as_ref()
    }

    /// The root of the file tools as this run sees it. A run has only one.
    pub fn view(&self, root: &Root) -> Root {
        Root {
            replacements: self.replacements.clone(),
            ..self.limited(root)
        }
    }

    /// Any other root, with what is written to it counted.
    pub fn limited(&self, root: &Root) -> Root {
        Root {
            allowance: Some(self.allowance.clone()),
            ..root.clone()
        }
    }

    /// Its `/tmp`.
    pub fn scratch(&self) -> &Root {
        self.scratch.get_or_init(Root::scratch)
    }
}
