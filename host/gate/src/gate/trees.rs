//! Rulings on a folder and all that is in it. A folder that has something in it needs no leave of its own.

use std::sync::Arc;

use super::{Call, Denial};
use crate::{
    Aliases, Change, FolderTarget, Links, MoveTarget, Permit, RelativePath, RootId, Target, TreeTarget, WriteTarget,
};

impl Call {
    /// Rules on both ends of everything that a move carries.
    pub async fn check_move(&self, target: MoveTarget) -> Result<Permit<MoveTarget>, Denial> {
        let MoveTarget {
            root,
            from,
            to,
            subtree,
            links,
        } = &target;
        let change = &Change::Move(Arc::new([from, to].map(RelativePath::to_string)));
        let ends = |path: &RelativePath| {
            [path.moved(from, to).unwrap_or_default(), path.clone()].map(|path| entry(root, path, links, change))
        };
        // Nobody is asked about the first file if a deny rule would stop the last.
        for end in subtree
            .folders
            .iter()
            .chain(&subtree.leaves)
            .flat_map(|path| ends(path).into_iter().rev())
        {
            self.check_not_denied(&end)?;
            tokio::task::consume_budget().await;
        }
        if *root != RootId::Scratch {
            let actions: Vec<_> = subtree.leaves.iter().flat_map(ends).map(|end| end.action()).collect();
            self.check_all(actions.into_iter()).await?;
        }
        Ok(Permit(target))
    }

    /// Rules on removing everything in a tree, which is what `change` does.
    pub async fn check_tree(&self, target: TreeTarget, change: &Change) -> Result<Permit<TreeTarget>, Denial> {
        let TreeTarget {
            root, subtree, links, ..
        } = &target;
        for path in subtree.folders.iter().chain(&subtree.leaves) {
            self.check_not_denied(&entry(root, path.clone(), links, change))?;
            tokio::task::consume_budget().await;
        }
        let action = |path: &RelativePath| match entry(root, path.clone(), links, change) {
            leaf if subtree.empty_folders.contains(path) => FolderTarget(leaf).action(),
            leaf => leaf.action(),
        };
        if *root != RootId::Scratch {
            let actions: Vec<_> = subtree.leaves.iter().map(action).collect();
            self.check_all(actions.into_iter()).await?;
        }
        Ok(Permit(target))
    }

    /// Makes the advice in any later denial cover `target` too, because the same change needs it.
    pub fn will_need(&self, target: &impl Target) {
        if !target.is_exempt() {
            self.hint_unless_covered(&target.action());
        }
    }
}

fn entry(root: &RootId, path: RelativePath, links: &[Arc<Links>], change: &Change) -> WriteTarget {
    WriteTarget {
        aliases: Aliases::of(&path, links),
        root: root.clone(),
        path,
        change: change.clone(),
    }
}
