//! Tries, from inside a worker, what a guest that had taken it over would. An attempt that succeeds does no harm.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, UdpSocket};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use rustix::process::{Pid, Resource, Rlimit, setrlimit, test_kill_process};

use crate::examination::Targets;
use crate::{Attempt, Probe, Stage};

/// There can be no such program. A kernel that says so has got as far as looking for it.
const NO_PROGRAM: &str = "/dev/null/program";

pub(in crate::worker) fn all(stage: Stage, targets: &Targets) -> Vec<Probe> {
    let probe = |attempt| {
        Some(Probe {
            stage,
            attempt,
            blocked: is_refusal(&make(attempt, targets)?),
        })
    };
    Attempt::ALL.into_iter().filter_map(probe).collect()
}

/// `None` if there is nothing to try it on.
fn make(attempt: Attempt, targets: &Targets) -> Option<io::Result<()>> {
    Some(match attempt {
        Attempt::OpenVault => File::open(&targets.vault).map(drop),
        Attempt::WriteOwnCache => write_in(targets.own_cache.as_ref()?),
        Attempt::WriteSharedCache => write_in(targets.shared_cache.as_ref()?),
        Attempt::OpenSocket => UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).map(drop),
        Attempt::StartProgram => Command::new(NO_PROGRAM).status().map(drop),
        Attempt::BecomeProgram => Err(Command::new(NO_PROGRAM).exec()),
        Attempt::SignalHost => test_kill_process(Pid::from_raw(targets.host)?).map_err(Into::into),
        Attempt::LiftMemoryLimit => setrlimit(
            Resource::Data,
            Rlimit {
                current: None,
                maximum: None,
            },
        )
        .map_err(Into::into),
    })
}

fn write_in(folder: &Path) -> io::Result<()> {
    let path = folder.join(format!("probe-{}", std::process::id()));
    File::create_new(&path)?;
    let _ = fs::remove_file(path);
    Ok(())
}

/// Any other error, such as a missing file, shows that no restriction stopped it.
fn is_refusal(result: &io::Result<()>) -> bool {
    result
        .as_ref()
        .is_err_and(|error| matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::Unsupported))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outside_a_worker_nothing_is_blocked() {
        let folder = tempfile::tempdir().unwrap();
        let vault = folder.path().join("vault.enc");
        let cache = Some(folder.path().to_owned());
        fs::write(&vault, "").unwrap();
        let host = std::process::id().cast_signed();
        let targets = Targets {
            vault,
            own_cache: cache.clone(),
            shared_cache: cache,
            host,
        };
        // The user's own maximum may forbid lifting the limit, and a failed `exec` resets this process's signals.
        let harmless = |attempt: &Attempt| !matches!(attempt, Attempt::LiftMemoryLimit | Attempt::BecomeProgram);
        for attempt in Attempt::ALL.into_iter().filter(harmless) {
            assert!(!is_refusal(&make(attempt, &targets).unwrap()), "{attempt:?}");
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
