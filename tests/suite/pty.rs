//! A pseudo-terminal with an emulated screen, to sit in front of as a player would.
#![allow(unsafe_code)]

use std::ffi::CStr;
use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::Mutex;

use crate::support::eventually;

pub struct Pty {
    near: File,
    far: File,
    child: Child,
    emulator: vt100::Parser,
    /// Every byte that the program wrote.
    written: Vec<u8>,
    first_modes: Modes,
}

type Modes = (libc::tcflag_t, libc::tcflag_t, [libc::cc_t; libc::NCCS]);

impl Pty {
    pub fn start(command: &mut Command) -> Self {
        // `ptsname` has one buffer for all threads, and `libc` lacks `ptsname_r` on macOS.
        static NAMING: Mutex<()> = Mutex::new(());
        // SAFETY: the descriptor is new, and the name is copied under the lock.
        let (near, name) = unsafe {
            let near = libc::posix_openpt(
                libc::O_RDWR | libc::O_NOCTTY | libc::O_CLOEXEC | libc::O_NONBLOCK,
            );
            assert!(near >= 0 && libc::grantpt(near) == 0 && libc::unlockpt(near) == 0);
            let _lock = NAMING.lock().unwrap();
            let name = CStr::from_ptr(libc::ptsname(near)).to_str().unwrap().to_owned();
            (File::from_raw_fd(near), name)
        };
        let far =
            File::options().read(true).write(true).custom_flags(libc::O_NOCTTY).open(name).unwrap();
        set_size(&far, 24, 80);
        let first_modes = modes(&far);
        let stream = || far.try_clone().unwrap();
        // SAFETY: both calls are async-signal-safe.
        unsafe {
            command.pre_exec(|| {
                libc::setsid();
                libc::ioctl(0, libc::TIOCSCTTY as _, 0);
                Ok(())
            });
        }
        let child = command.stdin(stream()).stdout(stream()).stderr(stream()).spawn().unwrap();
        let emulator = vt100::Parser::new(24.try_into().unwrap(), 80.try_into().unwrap(), 0);
        Self { near, far, child, emulator, written: Vec::new(), first_modes }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.near.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn resize(&mut self, rows: u16, columns: u16) -> &mut Self {
        self.emulator.screen_mut().set_size(rows.try_into().unwrap(), columns.try_into().unwrap());
        set_size(&self.far, rows, columns);
        self
    }

    pub fn screen(&mut self) -> &vt100::Screen {
        let mut buffer = [0; 4096];
        while let Ok(count @ 1..) = self.near.read(&mut buffer) {
            self.emulator.process(&buffer[..count]);
            self.written.extend(&buffer[..count]);
        }
        self.emulator.screen()
    }

    pub fn written(&mut self) -> String {
        self.screen();
        String::from_utf8_lossy(&self.written).into()
    }

    #[track_caller]
    pub fn until(&mut self, condition: impl Fn(&mut Self) -> bool) -> &mut Self {
        assert!(eventually(|| condition(self)), "the screen:\n{}", self.screen().contents());
        self
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        self.until(|pty| pty.screen().contents().contains(text))
    }

    pub fn is_restored(&mut self) -> bool {
        let screen = self.screen();
        !screen.alternate_screen() && !screen.hide_cursor() && modes(&self.far) == self.first_modes
    }

    /// Waits for the program to end with the terminal as it found it.
    #[track_caller]
    pub fn ends(&mut self) -> ExitStatus {
        self.until(|pty| pty.is_restored() && pty.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap()
    }

    /// Closes the window.
    pub fn hang_up(mut self) -> ExitStatus {
        self.near = File::open("/dev/null").unwrap();
        assert!(eventually(|| self.child.try_wait().unwrap().is_some()));
        self.child.wait().unwrap()
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn set_size(terminal: &File, rows: u16, columns: u16) {
    let size = libc::winsize { ws_row: rows, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 };
    // SAFETY: this request reads one `winsize`.
    assert_eq!(unsafe { libc::ioctl(terminal.as_raw_fd(), libc::TIOCSWINSZ, &size) }, 0);
}

fn modes(terminal: &File) -> Modes {
    // SAFETY: zeroes are a valid `termios`, and `tcgetattr` writes one.
    unsafe {
        let mut modes: libc::termios = std::mem::zeroed();
        assert_eq!(libc::tcgetattr(terminal.as_raw_fd(), &mut modes), 0);
        (modes.c_iflag, modes.c_lflag, modes.c_cc)
    }
}
