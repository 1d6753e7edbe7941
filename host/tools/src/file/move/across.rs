//! A move between the root, an added folder and `/tmp`. They may be on different disks, so it copies and then removes.

use std::io::{self, ErrorKind};
use std::sync::Arc;

use nocturn_fs::{Last, Missing, Opening, Reader, Times, refusal};
use nocturn_gate::{Change, FolderTarget, Permit, ReadTarget, RelativePath, WriteTarget};
use nocturn_tool::{Code, ToolError};

use crate::Context;
use crate::file::Place;
use crate::file::copy::write_copy;
use crate::file::remove::{permit_contents, remove_tree, tree_target};

/// Nothing changes until all of it has been permitted, and nothing is removed until all of it has been copied.
pub(super) async fn move_across(
    context: &Context,
    from: &Place,
    top: &Permit<ReadTarget>,
    to: &Place,
) -> Result<(), ToolError> {
    let start = top.path.clone();
    let subtree = from.reader.run(move |reader, _| reader.subtree_to_move(&start)).await?;
    let sources = permit_contents(context, from, top, &subtree).await?;
    let ends = (from.clone(), to.clone());
    let plan = to.reader.run(move |_, _| Plan::of(&ends.0, sources, &ends.1)).await?;

    let call = &context.call;
    let removal = tree_target(from).await?;
    if removal.subtree.leaves != subtree.leaves {
        return Err(Code::Failed.because("the folder's contents changed while the move was being ruled on"));
    }
    plan.folders
        .iter()
        .try_for_each(|(_, target)| call.check_not_denied(target))?;
    plan.files
        .iter()
        .try_for_each(|(_, target)| call.check_not_denied(target))?;
    plan.folders.iter().for_each(|(_, target)| call.will_need(target));
    plan.files.iter().for_each(|(_, target)| call.will_need(target));
    let removal = call.check_tree(removal, &plan.change).await?;
    let mut permitted = Permitted::default();
    for (old, target) in plan.folders {
        permitted.folders.push((old, call.check(target).await?));
    }
    for (old, target) in plan.files {
        permitted.files.push((old, call.check(target).await?));
    }

    let guard = to.mark_guard(context)?;
    let (source, new_top, is_folder) = (from.reader.clone(), plan.new_top, plan.is_folder);
    let copy = to.reader.run(move |reader, is_wanted| {
        reader.ensure_replaceable(&new_top, is_folder)?;
        for ((old, permit), guard) in permitted.files.iter().flat_map(|file| Some(file).zip(guard.as_ref())) {
            guard.before_copy(&source, &old.path, reader, &permit.path)?;
        }
        permitted.copy(&source, reader, is_wanted)
    });
    copy.await?;
    remove_tree(context, from, removal).await
}

/// Each path that moves, with where it goes. A folder comes before what is in it.
struct Plan {
    new_top: RelativePath,
    is_folder: bool,
    change: Change,
    folders: Vec<(Permit<ReadTarget>, FolderTarget)>,
    files: Vec<(Permit<ReadTarget>, WriteTarget)>,
}

impl Plan {
    fn of(from: &Place, sources: Vec<Permit<ReadTarget>>, to: &Place) -> Result<Self, ToolError> {
        let (top, found) = from.look(Last::Keep)?;
        let (new_top, links) = to.reader.resolve_to_change(&to.written, Last::Keep)?;
        if to.names_folder() && !found.kind.is_dir() {
            return Err(refusal("replace", &new_top, ErrorKind::NotADirectory));
        }
        from.reader.root().ensure_closed_under(&top)?;
        let change = Change::Move(Arc::new([from.logged_name(&top), to.logged_name(&new_top)]));
        let (mut folders, mut files) = (Vec::new(), Vec::new());
        for old in sources {
            let target = WriteTarget {
                change: change.clone(),
                ..to.reader
                    .target(old.path.moved(&top, &new_top).unwrap_or_default(), &links)
            };
            match from.reader.look(&old.path)?.kind {
                kind if kind.is_dir() => folders.push((old, FolderTarget(target))),
                kind if kind.is_file() => files.push((old, target)),
                _ => {
                    let why = "a link or a special file cannot be moved between the root, an added folder and /tmp";
                    return Err(refusal("move", &old.path, io::Error::new(ErrorKind::Unsupported, why)));
                }
            }
        }
        Ok(Self {
            new_top,
            is_folder: found.kind.is_dir(),
            change,
            folders,
            files,
        })
    }
}

#[derive(Default)]
struct Permitted {
    folders: Vec<(Permit<ReadTarget>, Permit<FolderTarget>)>,
    files: Vec<(Permit<ReadTarget>, Permit<WriteTarget>)>,
}

impl Permitted {
    fn copy(&self, source: &Reader, reader: &Reader, is_wanted: &dyn Fn() -> bool) -> Result<(), ToolError> {
        for (old, permit) in &self.folders {
            source.note_seen(&old.path);
            let FolderTarget(target) = &**permit;
            if reader.metadata(&target.path)?.is_none() {
                // Its owner has to be able to fill it.
                let mode = source.look(&old.path)?.mode | 0o700;
                reader.charge_for_making(&target.path)?;
                reader.root().make_folder(permit, Missing::Create, Some(mode))?;
            }
        }
        let opening = Opening {
            displaces: true,
            ..Opening::REPLACE
        };
        for (old, permit) in self.files.iter().take_while(|_| is_wanted()) {
            source.note_seen(&old.path);
            let file = source.open(old)?;
            let original = file.metadata()?;
            let times = Times {
                accessed: Some(original.accessed),
                modified: Some(original.modified),
            };
            write_copy(&file, reader, permit, opening, Some(times), is_wanted)?;
        }
        Ok(())
    }
}
