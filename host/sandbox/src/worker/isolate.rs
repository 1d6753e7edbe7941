//! Detaches a new worker from what it inherited, and makes it end when the host does.

use std::fs;
use std::io;
use std::os::fd::RawFd;

use rustix::process::{Resource, Rlimit, setrlimit};

/// Runs before the worker has a second thread.
pub(super) fn detach() -> io::Result<()> {
    // With no controlling terminal, a worker can neither read the user's answers nor be hit by their Ctrl-C.
    rustix::process::setsid()?;
    #[cfg(target_os = "linux")]
    rustix::thread::set_name(c"nocturn-worker")?;
    close_inherited_files()?;
    Ok(setrlimit(
        Resource::Core,
        Rlimit {
            current: Some(0),
            maximum: Some(0),
        },
    )?)
}

/// The host never writes to the socket behind stdout, so a read ends only when the host does, however that happens.
pub(super) fn wait_for_host_exit() {
    let _ = rustix::io::retry_on_intr(|| rustix::io::read(io::stdout(), &mut [0]));
}

/// Closes what the host was given by its own parent without close-on-exec.
#[expect(unsafe_code, reason = "a descriptor that no value owns can only be closed by number")]
fn close_inherited_files() -> io::Result<()> {
    let names: Vec<_> = fs::read_dir("/dev/fd")?.flatten().map(|entry| entry.path()).collect();
    // The listing's own descriptor is among the names, and is closed by now.
    let open = names.iter().filter(|path| path.metadata().is_ok());
    for fd in open
        .filter_map(|path| path.file_name()?.to_str()?.parse::<RawFd>().ok())
        .filter(|fd| *fd > 2)
    {
        // SAFETY: it is open, and this runs first in `main` on the only thread, so nothing in this program owns it.
        unsafe { rustix::io::close(fd) };
    }
    Ok(())
}
