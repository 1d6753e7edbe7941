//! Rulings on a folder and all that is in it. A folder that has something in it needs no leave of its own.

use std::sync::Arc;

use super::{Call, Denial};
use crate::{Aliases, FolderTarget, Links, MoveTarget, Permit, RelativePath, RootId, TreeTarget, WriteTarget};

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
        let ends = |path: &RelativePath| {
            [path.clone(), path.moved(from, to).unwrap_or_default()].map(|path| entry(root, path, links))
        };
        // Nobody is asked about the first file if a deny rule would stop the last.
        for end in subtree.folders.iter().chain(&subtree.leaves).flat_map(ends) {
            self.check_not_denied(&end)?;
            tokio::task::consume_budget().await;
        }
        for [source, destination] in subtree.leaves.iter().map(ends) {
            self.check(destination).await?;
            self.check(source).await?;
            tokio::task::consume_budget().await;
        }
        Ok(Permit(target))
    }

    /// Rules on removing everything in a tree.
    pub async fn check_tree(&self, target: TreeTarget) -> Result<Permit<TreeTarget>, Denial> {
        let TreeTarget {
            root, subtree, links, ..
        } = &target;
        for path in subtree.folders.iter().chain(&subtree.leaves) {
            self.check_not_denied(&entry(root, path.clone(), links))?;
            tokio::task::consume_budget().await;
        }
        for path in &subtree.leaves {
            let leaf = entry(root, path.clone(), links);
            if subtree.empty_folders.contains(path) {
                self.check(FolderTarget(leaf)).await?;
            } else {
                self.check(leaf).await?;
            }
            tokio::task::consume_budget().await;
        }
        Ok(Permit(target))
    }
}

fn entry(root: &RootId, path: RelativePath, links: &[Arc<Links>]) -> WriteTarget {
    WriteTarget {
        aliases: Aliases::of(&path, links),
        root: root.clone(),
        path,
    }
}
