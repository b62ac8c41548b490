//! A program's own time: what it computes, plus what it spends blocked of its own accord.

use std::time::{Duration, Instant};

use crate::sys::activity::{Activity, State};

/// A longer gap between two looks means that the grader was suspended.
const LONGEST_GAP: Duration = Duration::from_millis(250);
/// Time that is not known to be the program's own may reach this many times its limit.
const BACKSTOP_FACTOR: u32 = 5;
const LEAST_BACKSTOP: Duration = Duration::from_secs(2);

pub struct Stopwatch {
    limit: Duration,
    last_look: Instant,
    was_blocked: bool,
    cpu_time: Duration,
    blocked: Duration,
    unknown: Duration,
}

impl Stopwatch {
    pub fn start(limit: Duration, now: Instant) -> Self {
        let [cpu_time, blocked, unknown] = [Duration::ZERO; 3];
        Self { limit, last_look: now, was_blocked: false, cpu_time, blocked, unknown }
    }

    fn interval(&self) -> Duration {
        (self.limit / 20).clamp(Duration::from_millis(2), Duration::from_millis(20))
    }

    pub fn next_look(&self) -> Instant {
        self.last_look + self.interval()
    }

    /// The time since the last look is booked by what the program is doing now.
    pub fn look(&mut self, activity: &Activity, now: Instant) {
        let gap = now - std::mem::replace(&mut self.last_look, now);
        let is_blocked = activity.state == State::Blocked;
        // A look that came late says little about the time before it, unless nothing has changed.
        let is_unchanged = std::mem::replace(&mut self.was_blocked, is_blocked) == is_blocked;
        let gap = if is_unchanged && gap < LONGEST_GAP { gap } else { self.interval() };
        match activity.state {
            State::Blocked => self.blocked += gap,
            State::Unknown => self.unknown += gap,
            State::Runnable => {}
        }
        self.computed(activity.cpu_time);
    }

    pub fn computed(&mut self, cpu_time: Duration) {
        self.cpu_time = self.cpu_time.max(cpu_time);
    }

    pub fn own_time(&self) -> Duration {
        self.cpu_time + self.blocked
    }

    pub fn is_over_limit(&self) -> bool {
        self.own_time() > self.limit
    }

    pub fn is_over_backstop(&self) -> bool {
        self.unknown > LEAST_BACKSTOP.max(self.limit * BACKSTOP_FACTOR)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_computing_and_blocking_count() {
        // A hundred looks at a program with a limit of one second.
        for (state, gap, cpu_time, expected) in [
            (State::Runnable, 200, 900, (false, false)),
            (State::Runnable, 20, 1100, (true, false)),
            (State::Blocked, 20, 0, (true, false)),
            (State::Blocked, 5, 600, (true, false)),
            (State::Blocked, 5, 400, (false, false)),
            (State::Unknown, 20, 0, (false, false)),
            (State::Unknown, 60, 0, (false, true)),
        ] {
            let start = Instant::now();
            let mut watch = Stopwatch::start(Duration::from_secs(1), start);
            let cpu_time = Duration::from_millis(cpu_time);
            let activity = Activity { state, cpu_time, ..Activity::default() };
            (1..=100).for_each(|n| watch.look(&activity, start + n * Duration::from_millis(gap)));
            // The grader is suspended for an hour.
            watch.look(&activity, start + Duration::from_secs(3600));
            assert_eq!((watch.is_over_limit(), watch.is_over_backstop()), expected, "{state:?}");
        }
    }
}
