//! What a program and its descendants are doing at this moment, according to `/proc`.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

/// `USER_HZ`, the unit of times in `/proc`.
const CLOCK_TICK: Duration = Duration::from_millis(10);

/// Of several threads, the greatest counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    /// Sleeping, stopped, or waiting for input or for a child.
    #[default]
    Blocked,
    /// Waiting for the disk, or in a state that this system does not tell.
    Unknown,
    /// On a core, or waiting for one.
    Runnable,
}

#[derive(Default)]
pub struct Activity {
    pub state: State,
    pub cpu_time: Duration,
    pub threads: usize,
    /// The size of the files that are open but have no name, and so are in no folder.
    pub nameless_bytes: u64,
}

impl Activity {
    /// Stops counting beyond `most_threads`.
    pub fn of(leader: u32, most_threads: usize) -> Self {
        let mut activity = Self::default();
        let mut pending = vec![leader];
        while activity.threads <= most_threads
            && let Some(pid) = pending.pop()
        {
            if activity.add(Path::new(&format!("/proc/{pid}")), &mut pending).is_none() {
                activity.state = activity.state.max(State::Unknown);
            }
        }
        activity
    }

    /// How many threads this process has; 0 on a system that does not tell.
    pub fn threads_here() -> usize {
        fs::read_dir("/proc/self/task").map_or(0, Iterator::count)
    }

    fn add(&mut self, process: &Path, children: &mut Vec<u32>) -> Option<()> {
        // User and system time, its own and that of the children that it has waited for.
        let times = status(process)?;
        let ticks = times.split(' ').skip(11).take(4).filter_map(|field| field.parse::<u32>().ok());
        self.cpu_time += CLOCK_TICK * ticks.sum();

        for file in fs::read_dir(process.join("fd")).into_iter().flatten().flatten() {
            let file = fs::metadata(file.path()).ok();
            let nameless = file.filter(|file| file.is_file() && file.nlink() == 0);
            self.nameless_bytes += nameless.map_or(0, |file| file.len());
        }
        for thread in fs::read_dir(process.join("task")).ok()?.flatten() {
            self.threads += 1;
            self.state = self.state.max(match status(&thread.path())?.as_bytes().first()? {
                b'R' => State::Runnable,
                b'D' => State::Unknown,
                _ => State::Blocked,
            });
            let ids = fs::read_to_string(thread.path().join("children")).ok()?;
            children.extend(ids.split_whitespace().filter_map(|id| id.parse::<u32>().ok()));
        }
        Some(())
    }
}

/// The fields of `stat` after the program's name, which may hold anything.
fn status(task: &Path) -> Option<String> {
    let bytes = fs::read(task.join("stat")).ok()?;
    Some(String::from_utf8_lossy(&bytes).rsplit_once(") ")?.1.into())
}
