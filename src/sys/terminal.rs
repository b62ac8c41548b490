//! Borrows a terminal for single keys, and gives it back on every way out.

use std::fs::File;
use std::io::{self, Write};
use std::mem::MaybeUninit;
use std::os::fd::AsRawFd;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::checked;

/// What to write on taking the terminal, and on giving it back.
#[derive(Clone, Copy)]
pub struct Switch {
    pub on: &'static str,
    pub off: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub columns: usize,
    pub rows: usize,
}

pub struct Terminal(Arc<Shared>);

/// What both the game and its panic hook need to restore the terminal.
struct Shared {
    keyboard: File,
    display: File,
    original: libc::termios,
    switch: Switch,
    taken: AtomicBool,
}

impl Terminal {
    pub fn new(keyboard: File, display: File, switch: Switch) -> io::Result<Self> {
        let original = modes(&keyboard)?;
        let shared = Arc::new(Shared { keyboard, display, original, switch, taken: false.into() });

        // `Drop` would come after the panic's message.
        let (in_hook, report) = (Arc::downgrade(&shared), std::panic::take_hook());
        std::panic::set_hook(Box::new(move |panic| {
            in_hook.upgrade().inspect(|shared| shared.give_back());
            report(panic);
        }));
        Ok(Self(shared))
    }

    /// Switches to single keys without echo. Ctrl-C and Ctrl-Z still send their signals.
    pub fn take(&self) -> io::Result<()> {
        let mut modes = self.0.original;
        modes.c_lflag &= !(libc::ICANON | libc::ECHO | libc::IEXTEN);
        // Ctrl-S, a slip away from the s key, would freeze the screen.
        modes.c_iflag &= !libc::IXON;
        (modes.c_cc[libc::VMIN], modes.c_cc[libc::VTIME]) = (1, 0);
        set_modes(&self.0.keyboard, &modes)?;
        if !self.0.taken.swap(true, Ordering::SeqCst) {
            self.display().write_all(self.0.switch.on.as_bytes())?;
        }
        Ok(())
    }

    pub fn give_back(&self) {
        self.0.give_back();
    }

    pub fn keyboard(&self) -> &File {
        &self.0.keyboard
    }

    pub fn display(&self) -> &File {
        &self.0.display
    }

    /// The size of the window; 80 by 24 on a line that reports none.
    pub fn size(&self) -> Size {
        let mut size = libc::winsize { ws_row: 0, ws_col: 0, ws_xpixel: 0, ws_ypixel: 0 };
        // SAFETY: this request writes one `winsize`.
        unsafe { libc::ioctl(self.display().as_raw_fd(), libc::TIOCGWINSZ, &raw mut size) };
        match (size.ws_col.into(), size.ws_row.into()) {
            (0, _) | (_, 0) => Size { columns: 80, rows: 24 },
            (columns, rows) => Size { columns, rows },
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.give_back();
    }
}

impl Shared {
    fn give_back(&self) {
        // After a hang-up both fail, and there is nothing left to restore.
        if self.taken.swap(false, Ordering::SeqCst) {
            let _ = (&self.display).write_all(self.switch.off.as_bytes());
            let _ = set_modes(&self.keyboard, &self.original);
        }
    }
}

fn modes(terminal: &File) -> io::Result<libc::termios> {
    let mut modes = MaybeUninit::zeroed();
    // SAFETY: `tcgetattr` writes one `termios`, for which zeroes are valid as well.
    unsafe {
        checked(libc::tcgetattr(terminal.as_raw_fd(), modes.as_mut_ptr()))?;
        Ok(modes.assume_init())
    }
}

fn set_modes(terminal: &File, modes: &libc::termios) -> io::Result<()> {
    // SAFETY: `tcsetattr` reads one `termios`.
    checked(unsafe { libc::tcsetattr(terminal.as_raw_fd(), libc::TCSANOW, modes) }).map(drop)
}

#[cfg(test)]
mod tests {
    use std::io::Read;
    use std::os::fd::FromRawFd;
    use std::ptr::null_mut;

    use super::*;

    #[test]
    fn a_panic_gives_the_terminal_back_without_unwinding() {
        let (mut near, mut far) = (0, 0);
        // SAFETY: `openpty` returns two new descriptors, which nothing else owns.
        let (mut near, far) = unsafe {
            checked(libc::openpty(&mut near, &mut far, null_mut(), null_mut(), null_mut()))
                .unwrap();
            (File::from_raw_fd(near), File::from_raw_fd(far))
        };
        let before = modes(&far).unwrap().c_lflag;
        let switch = Switch { on: "on,", off: "off" };
        let terminal = Terminal::new(far.try_clone().unwrap(), far, switch).unwrap();
        terminal.take().unwrap();
        assert_ne!(modes(terminal.keyboard()).unwrap().c_lflag, before);

        std::panic::catch_unwind(|| panic!("on purpose")).unwrap_err();
        assert_eq!(modes(terminal.keyboard()).unwrap().c_lflag, before);
        let mut written = [0; 6];
        near.read_exact(&mut written).unwrap();
        assert_eq!(&written, b"on,off");
    }
}
