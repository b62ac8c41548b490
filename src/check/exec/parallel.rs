//! A parallel `map` that keeps the order. Maps may nest, and share one number of jobs.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;

pub struct Jobs {
    /// How many more threads may work.
    spare: AtomicUsize,
    is_serial: bool,
    is_alone: AtomicBool,
}

impl Jobs {
    pub fn new(count: usize) -> Self {
        Self { spare: AtomicUsize::new(count - 1), is_serial: count == 1, is_alone: false.into() }
    }

    /// From now on there is one job, so what load could have caused is taken as meant. No map may be
    /// under way.
    pub fn go_alone(&self) {
        self.spare.store(0, Relaxed);
        self.is_alone.store(true, Relaxed);
    }

    pub fn is_alone(&self) -> bool {
        self.is_alone.load(Relaxed)
    }

    /// Items are started in order, and none after the first error. A job that another map no
    /// longer needs joins this one before the next item.
    pub fn map<T: Sync, U: Send, E: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<U, E> + Sync,
    ) -> Result<Vec<U>, E> {
        let (next, done) = (AtomicUsize::new(0), Mutex::new(Vec::with_capacity(items.len())));
        let work_through = |before_each: &dyn Fn(usize)| {
            loop {
                let index = next.fetch_add(1, Relaxed);
                let Some(item) = items.get(index) else { break };
                before_each(items.len() - index - 1);
                // A panic waits until every job is handed back, since other maps go on.
                let result = panic::catch_unwind(AssertUnwindSafe(|| work(item)));
                if !matches!(result, Ok(Ok(_))) {
                    next.store(items.len(), Relaxed);
                }
                done.lock().expect("nothing panics while holding it").push((index, result));
            }
        };
        // The caller's job is spare while it waits, and the last one to finish hands it back.
        let working = AtomicUsize::new(1);
        let leave = || {
            if working.fetch_sub(1, Relaxed) > 1 {
                self.spare.fetch_add(1, Relaxed);
            }
        };
        let help = || {
            work_through(&|_| ());
            leave();
        };
        thread::scope(|scope| {
            work_through(&|waiting| {
                for _ in 0..waiting {
                    if !self.take_spare() {
                        return;
                    }
                    working.fetch_add(1, Relaxed);
                    // Where the system refuses more threads, fewer do the work.
                    if thread::Builder::new().spawn_scoped(scope, help).is_err() {
                        return leave();
                    }
                }
            });
            leave();
        });
        let mut done = done.into_inner().expect("nothing panics while holding it");
        done.sort_by_key(|&(index, _)| index);
        done.into_iter()
            .map(|(_, result)| result.unwrap_or_else(|panic| panic::resume_unwind(panic)))
            .collect()
    }

    /// For a few items that may each wait long. All start at once, unless there is only one job.
    pub fn map_at_once<T: Sync, U: Send, E: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<U, E> + Sync,
    ) -> Result<Vec<U>, E> {
        Self::new(if self.is_serial || self.is_alone() { 1 } else { items.len().max(1) })
            .map(items, work)
    }

    /// Does both, side by side if a job is spare.
    pub fn join<A: Send, B: Send, E: Send>(
        &self,
        first: impl Fn() -> Result<A, E> + Sync,
        second: impl Fn() -> Result<B, E> + Sync,
    ) -> Result<(A, B), E> {
        let either = |&is_first: &bool| {
            Ok(if is_first { (Some(first()?), None) } else { (None, Some(second()?)) })
        };
        let mut both = self.map(&[true, false], either)?;
        Ok(both[0].0.take().zip(both[1].1.take()).expect("both were done"))
    }

    fn take_spare(&self) -> bool {
        self.spare.fetch_update(Relaxed, Relaxed, |spare| spare.checked_sub(1)).is_ok()
    }
}
