//! Each function of `wasi_snapshot_preview1`. They are `async` only because the generated trait is, and never suspend.

use serde::Deserialize;
use wasi_common::I32Exit;
use wasi_common::snapshots::preview_1::wasi_snapshot_preview1::WasiSnapshotPreview1;
use wiggle::{GuestMemory, GuestPtr};

use super::buffers::{Buffers, copy_what_fits};
use super::descriptors::Descriptor;
use super::folder::{Folder, ROOT_NAME, TOP};
use super::metadata::{Kind, Metadata, Times};
use super::requests::Request;
use super::streams::Stream;
use super::types::{
    Advice, CiovecArray, Clockid, Dircookie, Errno, Event, Exitcode, Fd, Fdflags, Fdstat, Filedelta, Filesize,
    Filestat, Filetype, Fstflags, IovecArray, Lookupflags, Oflags, Prestat, PrestatDir, Riflags, Rights, Roflags,
    Sdflags, Siflags, Signal, Size, Subscription, Timestamp, Whence,
};
use super::{Result, Wasi, poll, strings};

type Memory<'a> = GuestMemory<'a>;
type Bytes = GuestPtr<u8>;
type Path = GuestPtr<str>;

impl Wasi {
    fn describer(&self) -> fn(Metadata) -> Filestat {
        if self.streams.is_interpreted {
            Metadata::with_mode
        } else {
            Metadata::into
        }
    }

    fn path(&self, memory: &Memory<'_>, folder: Fd, path: Path) -> Result<String> {
        self.descriptors.folder(folder)?.join(memory, path)
    }

    /// Fails with `errno`, unless `fd` is not even open.
    fn refuse<T>(&self, fd: Fd, errno: Errno) -> Result<T> {
        self.descriptors.get(fd).and(Err(errno.into()))
    }
}

impl WasiSnapshotPreview1 for Wasi {
    async fn args_get(&mut self, memory: &mut Memory<'_>, addresses: GuestPtr<Bytes>, text: Bytes) -> Result<()> {
        strings::write(memory, &self.argv, addresses, text)
    }

    async fn args_sizes_get(&mut self, _: &mut Memory<'_>) -> Result<(Size, Size)> {
        strings::sizes(&self.argv)
    }

    async fn environ_get(&mut self, memory: &mut Memory<'_>, addresses: GuestPtr<Bytes>, text: Bytes) -> Result<()> {
        strings::write(memory, &self.environment, addresses, text)
    }

    async fn environ_sizes_get(&mut self, _: &mut Memory<'_>) -> Result<(Size, Size)> {
        strings::sizes(&self.environment)
    }

    async fn clock_res_get(&mut self, _: &mut Memory<'_>, clock: Clockid) -> Result<Timestamp> {
        self.surroundings.resolution(clock)
    }

    async fn clock_time_get(&mut self, _: &mut Memory<'_>, clock: Clockid, _: Timestamp) -> Result<Timestamp> {
        self.surroundings.time(clock)
    }

    /// Advice may be ignored.
    async fn fd_advise(&mut self, _: &mut Memory<'_>, fd: Fd, _: Filesize, _: Filesize, _: Advice) -> Result<()> {
        self.descriptors.file(fd).map(drop)
    }

    /// No request reserves space, and a file that was only made longer would not keep the promise.
    async fn fd_allocate(&mut self, _: &mut Memory<'_>, fd: Fd, _: Filesize, _: Filesize) -> Result<()> {
        self.descriptors.file(fd).and(Err(Errno::Notsup.into()))
    }

    async fn fd_close(&mut self, _: &mut Memory<'_>, fd: Fd) -> Result<()> {
        self.descriptors.close(fd)
    }

    async fn fd_datasync(&mut self, memory: &mut Memory<'_>, fd: Fd) -> Result<()> {
        self.fd_sync(memory, fd).await
    }

    async fn fd_fdstat_get(&mut self, _: &mut Memory<'_>, fd: Fd) -> Result<Fdstat> {
        Ok(match self.descriptors.get(fd)? {
            Descriptor::Stream(stream) => self.streams.status(*stream),
            Descriptor::File(file) => file.status(),
            Descriptor::Folder(_) => Folder::status(),
        })
    }

    async fn fd_fdstat_set_flags(&mut self, _: &mut Memory<'_>, fd: Fd, flags: Fdflags) -> Result<()> {
        match self.descriptors.get_mut(fd)? {
            Descriptor::File(file) => file.flags = flags,
            _ if flags.is_empty() => {}
            _ => return Err(Errno::Notsup.into()),
        }
        Ok(())
    }

    async fn fd_fdstat_set_rights(&mut self, _: &mut Memory<'_>, fd: Fd, _: Rights, _: Rights) -> Result<()> {
        self.refuse(fd, Errno::Notsup)
    }

    async fn fd_filestat_get(&mut self, _: &mut Memory<'_>, fd: Fd) -> Result<Filestat> {
        let describe = self.describer();
        Ok(match self.descriptors.get(fd)? {
            Descriptor::Stream(stream) => self.streams.metadata(*stream),
            Descriptor::File(file) => describe(Request::FileStat { file: file.handle }.ask()?),
            Descriptor::Folder(folder) => describe(folder.metadata()?),
        })
    }

    async fn fd_filestat_set_size(&mut self, _: &mut Memory<'_>, fd: Fd, length: Filesize) -> Result<()> {
        let file = self.descriptors.file(fd)?.handle;
        Request::Resize { file, length }.send()
    }

    async fn fd_filestat_set_times(
        &mut self,
        _: &mut Memory<'_>,
        fd: Fd,
        accessed: Timestamp,
        modified: Timestamp,
        flags: Fstflags,
    ) -> Result<()> {
        let times = Times::new(accessed, modified, flags, &self.surroundings)?;
        match self.descriptors.get(fd)? {
            Descriptor::Stream(_) => Err(Errno::Notsup.into()),
            Descriptor::File(file) => {
                let file = file.handle;
                Request::SetFileTimes { file, times }.send()
            }
            Descriptor::Folder(folder) => folder.set_times(times),
        }
    }

    async fn fd_read(&mut self, memory: &mut Memory<'_>, fd: Fd, iovecs: IovecArray) -> Result<Size> {
        let buffers = Buffers::to_fill(memory, iovecs)?;
        match self.descriptors.get(fd)? {
            Descriptor::Stream(stream) => self.streams.read(*stream, memory, buffers),
            _ => self.descriptors.file(fd)?.read(memory, buffers, None),
        }
    }

    async fn fd_pread(&mut self, memory: &mut Memory<'_>, fd: Fd, iovecs: IovecArray, at: Filesize) -> Result<Size> {
        let buffers = Buffers::to_fill(memory, iovecs)?;
        self.descriptors.file(fd)?.read(memory, buffers, Some(at))
    }

    async fn fd_write(&mut self, memory: &mut Memory<'_>, fd: Fd, iovecs: CiovecArray) -> Result<Size> {
        let buffers = Buffers::to_drain(memory, iovecs)?;
        match self.descriptors.get(fd)? {
            Descriptor::Stream(stream) => self.streams.write(*stream, memory, buffers),
            Descriptor::File(file) => file.write(memory, buffers, None),
            Descriptor::Folder(_) => Err(Errno::Badf.into()),
        }
    }

    async fn fd_pwrite(&mut self, memory: &mut Memory<'_>, fd: Fd, iovecs: CiovecArray, at: Filesize) -> Result<Size> {
        let buffers = Buffers::to_drain(memory, iovecs)?;
        self.descriptors.file(fd)?.write(memory, buffers, Some(at))
    }

    async fn fd_prestat_get(&mut self, _: &mut Memory<'_>, fd: Fd) -> Result<Prestat> {
        self.descriptors.ensure_preopened(fd)?;
        let pr_name_len = ROOT_NAME.len().try_into()?;
        Ok(Prestat::Dir(PrestatDir { pr_name_len }))
    }

    async fn fd_prestat_dir_name(&mut self, memory: &mut Memory<'_>, fd: Fd, place: Bytes, room: Size) -> Result<()> {
        self.descriptors.ensure_preopened(fd)?;
        if (room as usize) < ROOT_NAME.len() {
            return Err(Errno::Nametoolong.into());
        }
        copy_what_fits(memory, ROOT_NAME.as_bytes(), place, room).map(drop)
    }

    async fn fd_readdir(
        &mut self,
        memory: &mut Memory<'_>,
        fd: Fd,
        place: Bytes,
        room: Size,
        cookie: Dircookie,
    ) -> Result<Size> {
        copy_what_fits(memory, self.descriptors.entries(fd, cookie, self.access)?, place, room)
    }

    async fn fd_renumber(&mut self, _: &mut Memory<'_>, from: Fd, to: Fd) -> Result<()> {
        self.descriptors.renumber(from, to)
    }

    async fn fd_seek(&mut self, _: &mut Memory<'_>, fd: Fd, offset: Filedelta, whence: Whence) -> Result<Filesize> {
        self.descriptors.file(fd)?.seek(offset, whence)
    }

    async fn fd_tell(&mut self, _: &mut Memory<'_>, fd: Fd) -> Result<Filesize> {
        self.descriptors.file(fd)?.seek(0, Whence::Cur)
    }

    async fn fd_sync(&mut self, _: &mut Memory<'_>, fd: Fd) -> Result<()> {
        let file = self.descriptors.get(fd)?.handle().ok_or(Errno::Inval)?;
        Request::Sync { file }.send()
    }

    async fn path_create_directory(&mut self, memory: &mut Memory<'_>, folder: Fd, path: Path) -> Result<()> {
        let path = &self.path(memory, folder, path)?;
        Request::MakeFolder { path }.send()
    }

    async fn path_filestat_get(
        &mut self,
        memory: &mut Memory<'_>,
        folder: Fd,
        lookup: Lookupflags,
        path: Path,
    ) -> Result<Filestat> {
        let path = &self.path(memory, folder, path)?;
        let follow = lookup.contains(Lookupflags::SYMLINK_FOLLOW);
        let filetype = match path.as_str() {
            TOP => Filetype::Directory,
            _ if Stream::at(path).is_some() => Filetype::CharacterDevice,
            _ => return Request::Stat { path, follow }.ask().map(self.describer()),
        };
        Ok(Filestat {
            filetype,
            ..self.streams.metadata(Stream::Null)
        })
    }

    async fn path_filestat_set_times(
        &mut self,
        memory: &mut Memory<'_>,
        folder: Fd,
        lookup: Lookupflags,
        path: Path,
        accessed: Timestamp,
        modified: Timestamp,
        flags: Fstflags,
    ) -> Result<()> {
        let times = Times::new(accessed, modified, flags, &self.surroundings)?;
        let path = &self.path(memory, folder, path)?;
        let follow = lookup.contains(Lookupflags::SYMLINK_FOLLOW);
        Request::SetTimes { path, follow, times }.send()
    }

    async fn path_link(&mut self, _: &mut Memory<'_>, fd: Fd, _: Lookupflags, _: Path, _: Fd, _: Path) -> Result<()> {
        self.refuse(fd, Errno::Notsup)
    }

    async fn path_symlink(&mut self, _: &mut Memory<'_>, _: Path, fd: Fd, _: Path) -> Result<()> {
        self.refuse(fd, Errno::Notsup)
    }

    async fn path_open(
        &mut self,
        memory: &mut Memory<'_>,
        folder: Fd,
        lookup: Lookupflags,
        path: Path,
        how: Oflags,
        rights: Rights,
        _: Rights,
        flags: Fdflags,
    ) -> Result<Fd> {
        let path = self.path(memory, folder, path)?;
        let follow = lookup.contains(Lookupflags::SYMLINK_FOLLOW);
        let descriptor = Descriptor::open(&path, follow, how, rights, flags, self.access)?;
        self.descriptors.insert(descriptor)
    }

    async fn path_readlink(
        &mut self,
        memory: &mut Memory<'_>,
        folder: Fd,
        path: Path,
        place: Bytes,
        room: Size,
    ) -> Result<Size> {
        #[derive(Deserialize)]
        struct Response {
            target: String,
        }
        let path = &self.path(memory, folder, path)?;
        let Response { target } = Request::ReadLink { path }.ask()?;
        copy_what_fits(memory, target.as_bytes(), place, room)
    }

    async fn path_remove_directory(&mut self, memory: &mut Memory<'_>, folder: Fd, path: Path) -> Result<()> {
        let path = &self.path(memory, folder, path)?;
        let only = Kind::Folder;
        Request::Remove { path, only }.send()
    }

    async fn path_unlink_file(&mut self, memory: &mut Memory<'_>, folder: Fd, path: Path) -> Result<()> {
        let path = &self.path(memory, folder, path)?;
        let only = Kind::File;
        Request::Remove { path, only }.send()
    }

    async fn path_rename(
        &mut self,
        memory: &mut Memory<'_>,
        from_folder: Fd,
        from: Path,
        to_folder: Fd,
        to: Path,
    ) -> Result<()> {
        let from = &self.path(memory, from_folder, from)?;
        let to = &self.path(memory, to_folder, to)?;
        Request::Move { from, to }.send()?;
        self.descriptors.folders().for_each(|it| it.follow_move(from, to));
        Ok(())
    }

    async fn poll_oneoff(
        &mut self,
        memory: &mut Memory<'_>,
        subscriptions: GuestPtr<Subscription>,
        events: GuestPtr<Event>,
        count: Size,
    ) -> Result<Size> {
        poll::poll(self, memory, subscriptions.as_array(count), events)
    }

    async fn proc_exit(&mut self, _: &mut Memory<'_>, status: Exitcode) -> wasmtime::Error {
        I32Exit(status.cast_signed()).into()
    }

    async fn proc_raise(&mut self, _: &mut Memory<'_>, signal: Signal) -> Result<()> {
        let reason = wasmtime::format_err!("it raised the signal {signal:?}");
        Err(wasi_common::Error::trap(reason))
    }

    async fn sched_yield(&mut self, _: &mut Memory<'_>) -> Result<()> {
        std::thread::yield_now();
        Ok(())
    }

    async fn random_get(&mut self, memory: &mut Memory<'_>, place: Bytes, length: Size) -> Result<()> {
        // Only a shared memory has no slice, and a module with one is refused.
        let place = memory.as_slice_mut(place.as_array(length))?.ok_or(Errno::Notsup)?;
        self.surroundings.fill_randomly(place)
    }

    async fn sock_accept(&mut self, _: &mut Memory<'_>, fd: Fd, _: Fdflags) -> Result<Fd> {
        self.refuse(fd, Errno::Notsock)
    }

    async fn sock_recv(&mut self, _: &mut Memory<'_>, fd: Fd, _: IovecArray, _: Riflags) -> Result<(Size, Roflags)> {
        self.refuse(fd, Errno::Notsock)
    }

    async fn sock_send(&mut self, _: &mut Memory<'_>, fd: Fd, _: CiovecArray, _: Siflags) -> Result<Size> {
        self.refuse(fd, Errno::Notsock)
    }

    async fn sock_shutdown(&mut self, _: &mut Memory<'_>, fd: Fd, _: Sdflags) -> Result<()> {
        self.refuse(fd, Errno::Notsock)
    }
}
