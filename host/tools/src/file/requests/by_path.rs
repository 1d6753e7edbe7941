//! The requests that name a path. Each is a call, with a context of its own.

use std::io::{self, ErrorKind};

use nocturn_fs::{Access, Last, Metadata, Missing, OpenFile, Opening, PAGE, Work, blocking, refusal};
use nocturn_gate::{Permit, ReadTarget, RelativePath};
use nocturn_tool::{Cause, ToolError};
use serde_json::{Value, json};

use super::open_files::Opened;
use super::reply::kind_name;
use super::{FileRequest, OpenFiles, Operation, Reply, required};
use crate::Context;
use crate::file::list::sorted_entries;
use crate::file::mkdir::make_folder;
use crate::file::r#move::rename;
use crate::file::remove::{ensure_removable, permit_removing_tree, remove, remove_tree};
use crate::file::write::{permit_writing, write_whole};
use crate::file::{Place, copy};

impl FileRequest {
    /// Serves it as a call. `bytes` came after its line, and `open` are its guest's open files.
    pub async fn call(&self, bytes: &[u8], context: &Context, open: &OpenFiles) -> Result<Reply, ToolError> {
        let place = |path: &Option<String>, name| Place::of_program(context, required(path.as_deref(), name)?);
        if let Operation::Move | Operation::Copy = self.op {
            let [from, to] = [place(&self.from, "from")?, place(&self.to, "to")?];
            return self.transfer(context, &from, &to).await.map(|()| Reply::done());
        }
        let place = match self.op {
            Operation::SetFileTimes => Place::of_program(context, &open.path_of(self)?)?,
            _ => place(&self.path, "path")?,
        };
        // A slash after a link asks for the folder behind it.
        let follows = self.follow != Some(false) || place.names_folder();
        let last = if follows { Last::Follow } else { Last::Keep };
        match self.op {
            Operation::Open => self.open(context, &place, last, open).await,
            Operation::ReadFile => read_file(context, &place, open).await,
            Operation::Stat => Reply::describing(&look(context, &place, last).await?.1),
            Operation::RealPath => {
                let (permit, _) = look(context, &place, Last::Follow).await?;
                Reply::of(&json!({ "path": place.absolute(&permit.path) }))
            }
            Operation::Locate => {
                let (permit, found) = look(context, &place, Last::Follow).await?;
                Reply::of(&json!({ "kind": kind_name(found.kind), "path": place.absolute(&permit.path) }))
            }
            Operation::ReadLink => Reply::of(&json!({ "target": read_link(context, &place).await? })),
            Operation::List => list(context, &place, self.inodes).await,
            Operation::MakeFolder => {
                let (_, first) = make_folder(context, &place, Missing::create_if(self.parents), self.mode).await?;
                Reply::of(&json!({ "first": first.map(|first| place.absolute(&first)) }))
            }
            _ => self.act(bytes, context, &place, last).await.map(|()| Reply::done()),
        }
    }

    /// Serves one of those that have nothing to say.
    async fn act(&self, bytes: &[u8], context: &Context, place: &Place, last: Last) -> Result<(), ToolError> {
        match self.op {
            Operation::WriteFile => write_whole(context, place, self.whole_opening(), bytes.to_owned())
                .await
                .map(drop),
            Operation::Access => self.access(context, place).await,
            Operation::Remove => {
                let only = self.only;
                place.ensure_named()?;
                let checked = place
                    .before_asking(context, Last::Keep, move |place| ensure_removable(place, only))
                    .await?;
                remove(context, place, only.filter(|_| checked.is_none()))
                    .await
                    .map(drop)
            }
            Operation::RemoveTree => {
                place.ensure_named()?;
                remove_tree(context, place, permit_removing_tree(context, place).await?).await
            }
            _ => {
                let times = self.times()?;
                place
                    .before_asking(context, last, move |place| place.look(last))
                    .await?;
                let permit = context.call.check(place.target(context, last).await?).await?;
                // A preview takes the whole file into memory.
                place
                    .reader
                    .run(move |reader, _| reader.root().set_times(&permit, times))
                    .await
            }
        }
    }

    async fn transfer(&self, context: &Context, from: &Place, to: &Place) -> Result<(), ToolError> {
        if self.op == Operation::Copy {
            return copy::copy(context, from, to, self.whole_opening()).await.map(drop);
        }
        let parents = self.parents;
        from.ensure_named().and_then(|()| to.ensure_named())?;
        let (source, moved) = look(context, from, Last::Keep).await?;
        let to = &to.as_destination();
        let look = to.before_asking(context, Last::Keep, move |to| {
            let path = to.resolve(Last::Keep)?;
            if let Some((folder, _)) = path.split().filter(|_| !parents) {
                to.reader.look(&folder)?;
            }
            if to.names_folder() && !moved.kind.is_dir() {
                return Err(refusal("replace", &path, ErrorKind::NotADirectory));
            }
            Ok(())
        });
        look.await?;
        rename(context, from, &source, to).await.map(drop)
    }

    fn whole_opening(&self) -> Opening {
        let appends = self.append == Some(true);
        Opening {
            appends,
            truncates: !appends,
            is_exclusive: self.exclusive,
            folders: Missing::create_if(self.parents),
            mode: self.mode,
            ..Opening::REPLACE
        }
    }

    async fn open(&self, context: &Context, place: &Place, last: Last, open: &OpenFiles) -> Result<Reply, ToolError> {
        let slot = open.slot()?;
        let only_folder = self.folder;
        let opened = if self.opens_for_writing() && !only_folder {
            self.open_for_writing(context, place, last).await?
        } else {
            let open = place.read(context, last, Work::Brief, move |place, permit, _| {
                open_for_reading(place, &permit, only_folder)
            });
            open.await?
        };
        let kind = if let Opened::Folder(path) = &opened {
            if self.opens_for_writing() {
                return Err(refusal("write", path, ErrorKind::IsADirectory));
            }
            "folder"
        } else {
            "file"
        };
        let path = opened.path().to_string();
        Reply::of(&json!({ "file": open.add(place, opened, slot)?, "kind": kind, "path": path }))
    }

    async fn open_for_writing(&self, context: &Context, place: &Place, last: Last) -> Result<Opened, ToolError> {
        let opening = Opening {
            truncates: self.truncate,
            file: Missing::create_if(self.create),
            is_exclusive: self.exclusive && self.create,
            ..self.whole_opening()
        };
        if !self.create {
            // Nobody is asked about a file that is not there.
            place
                .before_asking(context, last, move |place| place.look(last))
                .await?;
        }
        let mut reading = None;
        if self.read {
            let last = if opening.is_exclusive { Last::Keep } else { last };
            let permit = place.permit_reading(context, last).await?;
            if !opening.truncates {
                context.call.note_read(&place.logged_name(&permit.path));
            }
            reading = Some(permit);
        }
        let permit = permit_writing(context, place, &opening, last).await?;
        let guard = place.mark_guard(context)?;
        let only_reads = self.read && !(self.write || opening.appends || opening.truncates);
        let open = place.reader.run(move |reader, _| {
            let watch = guard.map(|guard| guard.watch(reader, &permit.path, opening.appends && !opening.truncates));
            let file = reader.open_to_write(&permit, reading.as_ref(), &opening)?;
            let file = if only_reads { file.only_for_reading() } else { file };
            Ok(Opened::File(file.into(), watch))
        });
        open.await
    }

    async fn access(&self, context: &Context, place: &Place) -> Result<(), ToolError> {
        let mut access = Access::EXISTS;
        access.set(Access::READ_OK, self.read);
        access.set(Access::WRITE_OK, self.write);
        access.set(Access::EXEC_OK, self.execute);
        let look = place.read(context, Last::Follow, Work::Brief, move |place, permit, _| {
            let path = &permit.path;
            place.look_at(path)?;
            if access.contains(Access::WRITE_OK) && place.ensure_changeable().is_err() {
                return Err(refusal("write", path, ErrorKind::ReadOnlyFilesystem));
            }
            place.reader.ensure_access(path, access)
        });
        look.await
    }
}

/// What is at `place`, with the permit to know that.
async fn look(context: &Context, place: &Place, last: Last) -> Result<(Permit<ReadTarget>, Metadata), ToolError> {
    let look = place.read(context, last, Work::Brief, |place, permit, _| {
        place.look_at(&permit.path).map(|found| (permit, found))
    });
    look.await
}

fn open_for_reading(place: &Place, permit: &Permit<ReadTarget>, only_folder: bool) -> Result<Opened, ToolError> {
    let path = permit.path.clone();
    if only_folder || place.names_folder() {
        return match place.reader.look(&path)?.kind {
            kind if kind.is_dir() => Ok(Opened::Folder(path)),
            _ => Err(refusal("open", &path, ErrorKind::NotADirectory)),
        };
    }
    match place.reader.open(permit) {
        Err(error) if error.cause == Some(Cause::IsFolder) => Ok(Opened::Folder(path)),
        opened => Ok(Opened::File(opened?.into(), None)),
    }
}

async fn read_file(context: &Context, place: &Place, open: &OpenFiles) -> Result<Reply, ToolError> {
    let start = place.read(
        context,
        Last::Follow,
        Work::Brief,
        |place, permit, _| match open_for_reading(place, &permit, false)? {
            Opened::Folder(path) => Err(refusal("read", &path, ErrorKind::IsADirectory)),
            Opened::File(file, _) => Ok((file.metadata()?.length, file)),
        },
    );
    let (size, mut file): (u64, Box<OpenFile>) = start.await?;
    if size > PAGE.0 {
        let number = open.add(place, Opened::File(file, None), open.slot()?)?;
        return Reply::of(&json!({ "size": size, "file": number }));
    }
    // What has been added since then is left out, as it would be a moment later.
    let bytes = blocking(Work::on(size), move |_| file.read(None, size as usize)).await?;
    Ok(Reply::whole_file(bytes))
}

async fn read_link(context: &Context, place: &Place) -> Result<String, ToolError> {
    let last = if place.names_folder() { Last::Follow } else { Last::Keep };
    let read = place.read(context, last, Work::Brief, |place, permit, _| {
        let path = &permit.path;
        place.look_at(path)?;
        let no_link = || {
            refusal(
                "read the link",
                path,
                io::Error::new(ErrorKind::InvalidInput, "it is no symlink"),
            )
        };
        let target = place.reader.read_link(path).ok_or_else(no_link)?;
        Ok(target.to_string_lossy().into_owned())
    });
    read.await
}

async fn list(context: &Context, place: &Place, with_inodes: bool) -> Result<Reply, ToolError> {
    let list = place.read(context, Last::Follow, Work::Long, move |place, folder, _| {
        let entries = sorted_entries(&place.reader, &folder)?;
        let describe = |(path, kind): &(RelativePath, _)| {
            let name = path.parts().last().unwrap_or_default();
            if with_inodes {
                json!([
                    name,
                    kind_name(*kind),
                    place.reader.look(path).map_or(0, |found| found.inode)
                ])
            } else {
                json!([name, kind_name(*kind)])
            }
        };
        Reply::of(&json!({ "entries": entries.iter().map(describe).collect::<Value>() }))
    });
    list.await
}
