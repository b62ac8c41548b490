//! A seccomp filter that makes the system calls which Landlock does not govern fail with `EPERM`.
//!
//! Loading a filter takes a good part of the time of a race. So the grading thread loads it once,
//! and every program inherits it. The grader needs two of the denied calls itself, and passes a
//! random key, which no program can learn, in an argument that those calls ignore.

use std::ffi::CString;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::LazyLock;

use libc::*;

use crate::sys::checked;

static KEY: LazyLock<u64> = LazyLock::new(|| RandomState::new().hash_one(()));
const KEY_ARGUMENT: u32 = 5;

/// Calls so new that they have one number everywhere, and no name in `libc`.
const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;
const FILE_SETATTR: c_long = 469;

#[rustfmt::skip]
const DENIED: &[c_long] = &[
    // A file's mode, owner and attributes, and its size without writing.
    SYS_fchmod, FCHMODAT2, SYS_fchown, SYS_fchownat, SYS_truncate, SYS_fallocate, FILE_SETATTR,
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SETXATTRAT,
    SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr, REMOVEXATTRAT,
    // The network, and ways to make calls whose arguments no filter sees.
    SYS_socket, SYS_connect, SYS_io_uring_setup, SYS_openat2,
    // Leaving the process group that will be killed, and reaching into other processes.
    SYS_setsid, SYS_unshare, SYS_setns, SYS_setpriority, SYS_sched_setaffinity, SYS_sched_setattr,
    SYS_sched_setscheduler, SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev,
    // Things that would outlive the program.
    SYS_shmget, SYS_shmat, SYS_shmctl, SYS_msgget, SYS_msgctl, SYS_semget, SYS_semctl, SYS_mq_open,
    SYS_add_key, SYS_keyctl,
];
const DENIED_WITHOUT_KEY: [c_long; 2] = [SYS_setpgid, SYS_fchmodat];
/// Each with the argument that must be 0: own limits only, and times of an open file only.
const DENIED_FOR_OTHERS: [(c_long, u32); 2] = [(SYS_prlimit64, 0), (SYS_utimensat, 1)];
/// Typing into a terminal, and setting a file's flags (`FS_IOC_SETFLAGS`, `FS_IOC_FSSETXATTR`).
const DENIED_IOCTLS: [u32; 3] = [TIOCSTI as u32, 0x4008_6602, 0x401c_5820];

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: (u32, &[c_long]) =
    (0xc000_003e, &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat]);
/// Its number for auditing, and older calls that it has besides.
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: (u32, &[c_long]) = (0xc000_00b7, &[]);

/// The calls that open a file, each with the argument that holds its flags.
const OPENS: &[(c_long, u32)] = &[
    (SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (SYS_open, 1),
];

/// Binds this thread, and the threads and programs that it starts. False if the kernel cannot.
pub fn deny_calls() -> bool {
    let mut filter = filter();
    let program = sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
    // SAFETY: `program` describes `filter`, which the kernel copies.
    unsafe {
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0
            && syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &raw const program) == 0
    }
}

fn filter() -> Vec<sock_filter> {
    const X32_CALLS: u32 = 1 << 30;
    let step = |code: u32, k, jt, jf| sock_filter { code: code as u16, jt, jf, k };
    let load = |offset| step(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0);
    let skip_unless = |value, steps| step(BPF_JMP | BPF_JEQ, value, 0, steps);
    let allow = step(BPF_RET, SECCOMP_RET_ALLOW, 0, 0);
    let deny = step(BPF_RET, SECCOMP_RET_ERRNO | EPERM as u32, 0, 0);
    let [number, architecture] = [load(0), load(4)];
    let argument = |index: u32, half: u32| load(16 + 8 * index + 4 * half);
    let allow_only_with = |call: c_long, index, value: u64| {
        let [low, high] = [skip_unless(value as u32, 3), skip_unless((value >> 32) as u32, 1)];
        [
            skip_unless(call as u32, 6),
            argument(index, 0),
            low,
            argument(index, 1),
            high,
            allow,
            deny,
        ]
    };

    // Another architecture numbers its calls differently.
    let mut filter = vec![architecture, step(BPF_JMP | BPF_JEQ, ARCHITECTURE.0, 1, 0), deny];
    filter.extend([number, step(BPF_JMP | BPF_JGE, X32_CALLS, 0, 1), deny]);
    for &call in DENIED.iter().chain(ARCHITECTURE.1) {
        filter.extend([skip_unless(call as u32, 1), deny]);
    }
    for call in DENIED_WITHOUT_KEY {
        filter.extend(allow_only_with(call, KEY_ARGUMENT, *KEY));
    }
    for (call, index) in DENIED_FOR_OTHERS {
        filter.extend(allow_only_with(call, index, 0));
    }
    let masked = |index, mask: c_int| {
        [argument(index, 0), step(BPF_ALU | BPF_AND | BPF_K, mask as u32, 0, 0)]
    };
    // Landlock governs truncation only from version 3, and never an open in access mode 3, which is
    // for neither reading nor writing. So only an open for writing may truncate.
    for &(call, flags) in OPENS {
        filter.push(skip_unless(call as u32, 9));
        filter.extend(masked(flags, O_TRUNC | 3));
        for value in [3, O_TRUNC | 3, O_TRUNC | O_RDONLY] {
            filter.extend([skip_unless(value as u32, 1), deny]);
        }
        filter.push(allow);
    }
    // A pair of datagram sockets can still send to any address, so only a pair of streams is allowed.
    filter.extend([
        skip_unless(SYS_socketpair as u32, 7),
        argument(0, 0),
        skip_unless(AF_UNIX as u32, 4),
    ]);
    filter.extend(masked(1, !(SOCK_CLOEXEC | SOCK_NONBLOCK)));
    filter.extend([skip_unless(SOCK_STREAM as u32, 1), allow, deny]);
    filter
        .extend([skip_unless(SYS_ioctl as u32, 1 + 2 * DENIED_IOCTLS.len() as u8), argument(1, 0)]);
    filter.extend(DENIED_IOCTLS.into_iter().flat_map(|request| [skip_unless(request, 1), deny]));
    filter.push(allow);
    filter
}

/// `setpgid(0, 0)`, with the key.
pub fn own_process_group() -> io::Result<()> {
    // SAFETY: it touches no memory.
    checked(unsafe { syscall(SYS_setpgid, 0, 0, 0, 0, 0, *KEY) } as _).map(drop)
}

/// `chmod`, with the key.
pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    // SAFETY: the string outlives the call.
    checked(unsafe { syscall(SYS_fchmodat, AT_FDCWD, path.as_ptr(), mode, 0, 0, *KEY) } as _)
        .map(drop)
}
