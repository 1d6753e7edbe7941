//! A move between the root, an added folder and `/tmp`. They may be on different disks, so it copies and then removes.

use std::io::{self, ErrorKind};

use nocturn_fs::{Last, Missing, Opening, Reader, Times, refusal};
use nocturn_gate::{FolderTarget, PathRule, Permit, RelativePath, WriteTarget};
use nocturn_tool::{Code, ToolError};

use crate::Context;
use crate::file::Place;
use crate::file::copy::write_copy;
use crate::file::remove::{permit_removing_tree, remove_tree};

/// Nothing changes until all of it has been permitted, and nothing is removed until all of it has been copied.
pub(super) async fn move_across(context: &Context, from: &Place, to: &Place) -> Result<(), ToolError> {
    let rules = context.call.path_rules(to.reader.root().id());
    let ends = (from.clone(), to.clone());
    let Plan { folders, files } = to.reader.run(move |_, _| plan(&ends.0, &ends.1, &rules)).await?;
    for target in folders.iter().chain(&files).map(|(_, target)| target) {
        context.call.check_not_denied(target)?;
    }
    let removal = permit_removing_tree(context, from).await?;
    let planned = folders.iter().chain(&files).map(|(old, _)| old);
    let planned: std::collections::HashSet<_> = planned.collect();
    if !removal.subtree.leaves.iter().all(|leaf| planned.contains(leaf)) {
        return Err(Code::Failed.because("the folder's contents changed while the move was being ruled on"));
    }
    let mut permitted = Permitted::default();
    for (old, target) in folders {
        permitted
            .folders
            .push((old, context.call.check(FolderTarget(target)).await?));
    }
    for (old, target) in files {
        permitted.files.push((old, context.call.check(target).await?));
    }
    let guard = to.mark_guard(context)?;
    let source = from.reader.clone();
    let copy = to.reader.run(move |reader, is_wanted| {
        for ((old, permit), guard) in permitted.files.iter().flat_map(|file| Some(file).zip(guard.as_ref())) {
            guard.before_copy(&source, old, reader, &permit.path)?;
        }
        permitted.copy(&source, reader, is_wanted)
    });
    copy.await?;
    remove_tree(context, from, removal).await
}

/// Each path that moves, with where it goes. A folder comes before what is in it.
#[derive(Default)]
struct Plan {
    folders: Vec<(RelativePath, WriteTarget)>,
    files: Vec<(RelativePath, WriteTarget)>,
}

fn plan(from: &Place, to: &Place, rules: &[PathRule]) -> Result<Plan, ToolError> {
    let (top, found) = from.look(Last::Keep)?;
    let (new_top, links) = to.reader.resolve_to_change(&to.written, Last::Keep, rules)?;
    if to.names_folder() && !found.kind.is_dir() {
        return Err(refusal("replace", &new_top, ErrorKind::NotADirectory));
    }
    to.reader.ensure_replaceable(&new_top, found.kind.is_dir())?;
    from.reader.root().ensure_closed_under(&top)?;
    let subtree = from.reader.subtree_to_move(&top)?;
    let mut plan = Plan::default();
    for old in subtree.folders.into_iter().chain(subtree.leaves) {
        let new = old.moved(&top, &new_top).unwrap_or_default();
        let list = match from.reader.look(&old)?.kind {
            kind if kind.is_dir() => &mut plan.folders,
            kind if kind.is_file() => &mut plan.files,
            _ => {
                let why = "a link or a special file cannot be moved between the root, an added folder and /tmp";
                return Err(refusal("move", &old, io::Error::new(ErrorKind::Unsupported, why)));
            }
        };
        list.push((old, to.reader.target(new, &links)));
    }
    Ok(plan)
}

#[derive(Default)]
struct Permitted {
    folders: Vec<(RelativePath, Permit<FolderTarget>)>,
    files: Vec<(RelativePath, Permit<WriteTarget>)>,
}

impl Permitted {
    fn copy(&self, source: &Reader, reader: &Reader, is_wanted: &dyn Fn() -> bool) -> Result<(), ToolError> {
        for (old, permit) in &self.folders {
            let FolderTarget(target) = &**permit;
            if reader.metadata(&target.path)?.is_none() {
                // Its owner has to be able to fill it.
                let mode = source.look(old)?.mode | 0o700;
                reader.charge_for_making(&target.path)?;
                reader.root().make_folder(permit, Missing::Create, Some(mode))?;
            }
        }
        for (old, permit) in self.files.iter().take_while(|_| is_wanted()) {
            let file = source.open(old)?;
            let original = file.metadata()?;
            let times = Times {
                accessed: Some(original.accessed),
                modified: Some(original.modified),
            };
            let opening = Opening {
                displaces: true,
                ..Opening::REPLACE
            };
            write_copy(&file, reader, permit, opening, Some(times), is_wanted)?;
        }
        Ok(())
    }
}
