//! `hof.h`.

use std::mem::MaybeUninit;
use std::path::Path;

use libc::c_int;

use crate::failure;
use crate::game::hof::name::MOST_BYTES;
use crate::game::hof::{self, CAPACITY, HOF_FILE, Player};

/// `struct player`. After `strcpy`, the bytes past the name's end are uninitialised.
#[repr(C)]
struct CPlayer {
    name: [MaybeUninit<u8>; MOST_BYTES + 1],
    score: c_int,
}

impl CPlayer {
    /// # Safety
    /// The name is initialised up to its terminator, or else in full.
    unsafe fn to_player(&self) -> Player {
        // SAFETY: reading stops at the terminator.
        let bytes = self.name[..MOST_BYTES].iter().map(|byte| unsafe { byte.assume_init() });
        Player { name: bytes.take_while(|&byte| byte != 0).collect(), score: self.score }
    }
}

impl From<&Player> for CPlayer {
    fn from(player: &Player) -> Self {
        let byte = |index| MaybeUninit::new(player.name.get(index).copied().unwrap_or(0));
        Self { name: std::array::from_fn(byte), score: player.score }
    }
}

/// None for a null list, or for a size that no list can have.
///
/// # Safety
/// `list` is null, or its first `size` players are initialised.
unsafe fn read_list(list: *const CPlayer, size: c_int) -> Option<Vec<Player>> {
    let size = usize::try_from(size).ok().filter(|&size| size <= CAPACITY && !list.is_null())?;
    // SAFETY: the caller vouches for these players, and no others are touched.
    Some((0..size).map(|index| unsafe { (*list.add(index)).to_player() }).collect())
}

/// Returns the new size.
///
/// # Safety
/// `list` has room for the `players`. It need not be initialised.
unsafe fn write_list(list: *mut CPlayer, players: &[Player]) -> c_int {
    for (index, player) in players.iter().enumerate() {
        // SAFETY: the caller vouches for the room, and `write` reads nothing.
        unsafe { list.add(index).write(player.into()) };
    }
    players.len() as c_int
}

/// # Safety
/// `list` is null, or has room for ten players.
#[unsafe(no_mangle)]
unsafe extern "C" fn load(list: *mut CPlayer) -> c_int {
    match hof::load(Path::new(HOF_FILE)) {
        // SAFETY: `hof::load` returns at most ten.
        Ok(players) if !list.is_null() => unsafe { write_list(list, &players) },
        _ => -1,
    }
}

/// # Safety
/// As for [`read_list`].
#[unsafe(no_mangle)]
unsafe extern "C" fn save(list: *const CPlayer, size: c_int) -> bool {
    // SAFETY: the contract is the same.
    let Some(players) = (unsafe { read_list(list, size) }) else { return false };
    let saved = hof::save(Path::new(HOF_FILE), &players);
    if let Ok(Some(backup)) = &saved {
        failure::warn("hof", backup);
    }
    saved.is_ok()
}

/// # Safety
/// As for both [`read_list`] and [`load`]; `player` as for [`CPlayer::to_player`].
#[unsafe(no_mangle)]
unsafe extern "C" fn add_player(
    list: *mut CPlayer,
    size: Option<&mut c_int>,
    player: CPlayer,
) -> bool {
    let Some(size) = size else { return false };
    // SAFETY: the contracts are the same, and `hof::add_player` leaves at most ten.
    unsafe {
        let Some(mut players) = read_list(list, *size) else { return false };
        let added = hof::add_player(&mut players, player.to_player());
        if added {
            *size = write_list(list, &players);
        }
        added
    }
}
