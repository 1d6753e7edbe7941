//! Seccomp: every system call that a worker may make, on any of its threads.
//!
//! Any other fails with `ENOSYS`. That makes libc fall back from `clone3`, whose flags a filter cannot read, to `clone`.
//! Killing would not do: wasmtime's cache has a thread that may still be writing statistics when it loses the files.

use std::collections::BTreeMap;

use libc::{c_int, c_long};
use seccompiler::SeccompAction::{self, Allow, Errno};
use seccompiler::SeccompCmpOp::MaskedEq;
use seccompiler::{BackendError, BpfProgram, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule};

const REFUSE: SeccompAction = Errno(libc::ENOSYS.cast_unsigned());

/// A system call, with the forms in which it is allowed.
#[derive(Clone, Copy)]
enum Call<'a> {
    /// With any arguments.
    Any(c_long),
    /// If the argument at this index, under this mask, has one of these values.
    If(c_long, u8, c_int, &'a [c_int]),
}
use Call::{Any, If};

const ALL_BITS: c_int = !0;

/// What running a guest takes. None of these can reach a file or an address, or act on another process.
const RUNNING: &[Call<'_>] = &[
    // The descriptors that it has. `fcntl` could otherwise aim SIGIO at any process, and `ioctl` is left out.
    Any(libc::SYS_read),
    Any(libc::SYS_write),
    Any(libc::SYS_writev),
    Any(libc::SYS_close),
    Any(libc::SYS_fstat),
    Any(libc::SYS_ppoll),
    #[cfg(target_arch = "x86_64")]
    Any(libc::SYS_poll),
    If(
        libc::SYS_fcntl,
        1,
        ALL_BITS,
        &[libc::F_GETFD, libc::F_GETFL, libc::F_ADD_SEALS],
    ),
    // Memory. Shared and stack mappings would not count against its limit. A memfd holds a module's initial memory.
    If(libc::SYS_mmap, 3, libc::MAP_SHARED | libc::MAP_GROWSDOWN, &[0]),
    Any(libc::SYS_mprotect),
    Any(libc::SYS_mremap),
    Any(libc::SYS_munmap),
    Any(libc::SYS_madvise),
    Any(libc::SYS_brk),
    Any(libc::SYS_memfd_create),
    Any(libc::SYS_membarrier),
    // Its threads, some of which are still starting when loading ends.
    Any(libc::SYS_futex),
    Any(libc::SYS_sched_yield),
    Any(libc::SYS_set_robust_list),
    Any(libc::SYS_rseq),
    Any(libc::SYS_getpid),
    Any(libc::SYS_gettid),
    Any(libc::SYS_exit),
    Any(libc::SYS_exit_group),
    Any(libc::SYS_sched_getaffinity),
    If(
        libc::SYS_prctl,
        0,
        ALL_BITS,
        &[libc::PR_SET_NAME, libc::PR_SET_NO_NEW_PRIVS],
    ),
    // A trap is a signal.
    Any(libc::SYS_rt_sigaction),
    Any(libc::SYS_rt_sigprocmask),
    Any(libc::SYS_rt_sigreturn),
    Any(libc::SYS_sigaltstack),
    Any(libc::SYS_restart_syscall),
    // WASI's clocks and randomness.
    Any(libc::SYS_clock_gettime),
    Any(libc::SYS_clock_getres),
    Any(libc::SYS_clock_nanosleep),
    Any(libc::SYS_nanosleep),
    Any(libc::SYS_getrandom),
];

/// What libc may add to `CLONE_THREAD`. No namespace is among them.
const THREAD_FLAGS: c_int = libc::CLONE_VM
    | libc::CLONE_FS
    | libc::CLONE_FILES
    | libc::CLONE_SIGHAND
    | libc::CLONE_SYSVSEM
    | libc::CLONE_SETTLS
    | libc::CLONE_PARENT_SETTID
    | libc::CLONE_CHILD_CLEARTID
    | 0x0040_0000; // CLONE_DETACHED, which musl passes and the kernel ignores.

/// What loading takes besides: threads but no processes, and the means to drop these again.
const LOADING: &[Call<'_>] = &[
    If(libc::SYS_clone, 0, !THREAD_FLAGS, &[libc::CLONE_THREAD]),
    If(libc::SYS_prlimit64, 0, ALL_BITS, &[0]),
    If(libc::SYS_sched_setscheduler, 0, ALL_BITS, &[0]),
    If(
        libc::SYS_seccomp,
        1,
        ALL_BITS,
        &[libc::SECCOMP_FILTER_FLAG_TSYNC as c_int],
    ),
];

/// What the compile cache takes. Landlock does not rule on truncation before Linux 6.2.
const CACHING: &[Call<'_>] = &[
    If(libc::SYS_openat, 2, libc::O_TRUNC, &[0]),
    Any(libc::SYS_statx),
    Any(libc::SYS_newfstatat),
    Any(libc::SYS_lseek),
    Any(libc::SYS_getdents64),
    Any(libc::SYS_unlinkat),
    Any(libc::SYS_fdatasync),
];

#[cfg(target_arch = "x86_64")]
const CACHING_ON_THIS_ARCH: &[Call<'_>] = &[
    If(libc::SYS_open, 1, libc::O_TRUNC, &[0]),
    Any(libc::SYS_stat),
    Any(libc::SYS_lstat),
    Any(libc::SYS_readlink),
    Any(libc::SYS_mkdir),
    Any(libc::SYS_rename),
    Any(libc::SYS_unlink),
];

/// 38 is `renameat`, for which the libc crate has no name here.
#[cfg(target_arch = "aarch64")]
const CACHING_ON_THIS_ARCH: &[Call<'_>] = &[Any(libc::SYS_readlinkat), Any(libc::SYS_mkdirat), Any(38)];

/// Refuses all but what loading and running a guest take.
pub(super) fn allow_loading(with_cache: bool) -> seccompiler::Result<()> {
    // `abort` signals the process itself.
    let own = [std::process::id().cast_signed()];
    let abort = [If(libc::SYS_tgkill, 0, ALL_BITS, &own)];
    let caching = [CACHING, CACHING_ON_THIS_ARCH].into_iter().filter(|_| with_cache);
    apply(
        [RUNNING, LOADING, &abort].into_iter().chain(caching).flatten().copied(),
        Allow,
        REFUSE,
    )
}

/// Takes back what only loading takes. Filters add up, so this allows nothing that the first refuses.
pub(super) fn end_loading() -> seccompiler::Result<()> {
    let calls = [LOADING, CACHING, CACHING_ON_THIS_ARCH].into_iter().flatten();
    apply(calls.map(|(Any(number) | If(number, ..))| Any(*number)), REFUSE, Allow)
}

fn apply<'a>(
    calls: impl Iterator<Item = Call<'a>>,
    listed: SeccompAction,
    otherwise: SeccompAction,
) -> seccompiler::Result<()> {
    let rules = calls.map(Call::rules).collect::<Result<BTreeMap<_, _>, _>>()?;
    let filter = SeccompFilter::new(rules, otherwise, listed, std::env::consts::ARCH.try_into()?)?;
    seccompiler::apply_filter_all_threads(&BpfProgram::try_from(filter)?)
}

impl Call<'_> {
    fn rules(self) -> Result<(c_long, Vec<SeccompRule>), BackendError> {
        let bits = |value: c_int| u64::from(value.cast_unsigned());
        match self {
            Any(number) => Ok((number, Vec::new())),
            If(number, index, mask, values) => {
                // The kernel heeds only the low half of each of these arguments.
                let test = |value| SeccompCondition::new(index, SeccompCmpArgLen::Dword, MaskedEq(bits(mask)), value);
                let rules = values.iter().map(|value| SeccompRule::new(vec![test(bits(*value))?]));
                Ok((number, rules.collect::<Result<_, _>>()?))
            }
        }
    }
}
