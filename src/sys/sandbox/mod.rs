//! What Linux offers for containing a program without root.

mod landlock;
mod seccomp;

pub use landlock::{Ruleset, landlock_version};
pub use seccomp::{deny_calls, own_process_group, set_mode};

const DAC_OVERRIDE: u32 = 1;

/// Prepares a new child for `execve`. What an older kernel refuses is done without.
pub fn detach() {
    const CLOSE_ON_EXEC: libc::c_uint = 1 << 2;
    // SAFETY: these calls touch no memory.
    unsafe {
        // Should we be killed outright, the program goes with us.
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
        // Its orphans stay its own, where they can be counted.
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1);
        libc::syscall(libc::SYS_close_range, 3, libc::c_uint::MAX, CLOSE_ON_EXEC);
    }
}

/// With fixed addresses, a bad memory access does the same in every run. It holds for all that this
/// thread starts. False if the system refuses, as a container may.
pub fn fix_addresses() -> bool {
    // SAFETY: it touches no memory.
    unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as _) != -1 }
}

/// Keeps root's programs from regaining at `execve` what [`drop_privileges`] takes. The mere attempt
/// would turn random addresses back on. It binds this thread and all that it starts.
pub fn bound_privileges() {
    for capability in (0..64).filter(|&capability| capability != DAC_OVERRIDE) {
        // SAFETY: it touches no memory. It fails for other users, who have nothing to regain.
        unsafe { libc::prctl(libc::PR_CAPBSET_DROP, capability as libc::c_ulong, 0, 0, 0) };
    }
}

/// Leaves root no privilege but that of opening other users' files, which Landlock governs.
pub fn drop_privileges() -> std::io::Result<()> {
    const VERSION_3: u32 = 0x2008_0522;
    let (mut header, mut sets) = ([VERSION_3, 0], [0_u32; 6]);
    // SAFETY: both calls take a header of two words, and two triples of capability sets.
    unsafe {
        libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
        libc::syscall(libc::SYS_capget, &raw mut header, &raw mut sets);
        let kept = [sets[0] & 1 << DAC_OVERRIDE, sets[1] & 1 << DAC_OVERRIDE, 0, 0, 0, 0];
        if kept != sets {
            super::checked(libc::syscall(libc::SYS_capset, &raw mut header, &raw const kept) as _)?;
        }
    }
    Ok(())
}
