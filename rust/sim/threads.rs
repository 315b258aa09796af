//! Jobs on threads, which an interrupt can stop.
//!
//! The threads last for one call: a pool that outlived it would deadlock in a forked child.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// How often a thread that works or waits looks for an interrupt.
pub const POLL_EVERY: Duration = Duration::from_millis(40);

/// The work was given up before its end.
#[derive(Debug, PartialEq, Eq)]
pub struct Stopped;

/// Tells a long loop when to give up: on Ctrl-C, or when another thread has.
pub struct Interrupt<'a> {
    stop: Option<&'a AtomicBool>,
    /// Asks the host for an interrupt. Only the calling thread may, and only now and then.
    interrupted: Option<(&'a mut dyn FnMut() -> bool, Instant)>,
}

impl<'a> Interrupt<'a> {
    pub fn new(interrupted: &'a mut dyn FnMut() -> bool) -> Interrupt<'a> {
        Interrupt { stop: None, interrupted: Some((interrupted, Instant::now())) }
    }

    pub fn never() -> Interrupt<'a> {
        Interrupt { stop: None, interrupted: None }
    }

    pub fn check(&mut self) -> Result<(), Stopped> {
        if let Some((interrupted, asked)) = &mut self.interrupted
            && asked.elapsed() >= POLL_EVERY
        {
            *asked = Instant::now();
            if interrupted() {
                return Err(Stopped);
            }
        }
        if self.stop.is_some_and(|stop| stop.load(Relaxed)) { Err(Stopped) } else { Ok(()) }
    }
}

/// Runs jobs `0..jobs` on up to `threads` threads, the calling one included, and returns their
/// results in order.
pub fn in_parallel<T: Send>(
    jobs: usize,
    threads: usize,
    interrupt: &mut Interrupt,
    work: impl Fn(usize, &mut Interrupt) -> Result<T, Stopped> + Sync,
) -> Result<Vec<T>, Stopped> {
    if threads.min(jobs) <= 1 {
        return (0..jobs)
            .map(|job| interrupt.check().and_then(|()| work(job, interrupt)))
            .collect();
    }
    let (next, stop) = (AtomicUsize::new(0), AtomicBool::new(false));
    let take_jobs = |interrupt: &mut Interrupt| {
        std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
            .take_while(|&job| job < jobs)
            .map(|job| Ok((job, interrupt.check().and_then(|()| work(job, interrupt))?)))
            .collect::<Result<Vec<_>, Stopped>>()
    };
    let mut results = thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for _ in 1..threads.min(jobs) {
            let (sender, stop, take_jobs) = (sender.clone(), &stop, &take_jobs);
            let helper = move || {
                drop(sender.send(take_jobs(&mut Interrupt { stop: Some(stop), interrupted: None })))
            };
            // Where the system allows no more threads, those that exist do all the jobs.
            if thread::Builder::new().spawn_scoped(scope, helper).is_err() {
                break;
            }
        }
        drop(sender);
        let gathered = take_jobs(interrupt).and_then(|mut results| {
            loop {
                match receiver.recv_timeout(POLL_EVERY) {
                    Ok(more) => results.extend(more?),
                    Err(RecvTimeoutError::Timeout) => interrupt.check()?,
                    Err(RecvTimeoutError::Disconnected) => return Ok(results),
                }
            }
        });
        stop.store(true, Relaxed);
        gathered
    })?;
    results.sort_by_key(|&(job, _)| job);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
