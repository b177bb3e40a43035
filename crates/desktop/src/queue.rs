//! A lock between processes that serves them in order of arrival.
//!
//! Each takes a numbered ticket, a file that it keeps locked, and waits for the locks on all earlier ones. The system
//! frees the lock of a process that dies, so nobody waits for the dead.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::{KillSwitch, Result};

pub struct Ticket {
    path: PathBuf,
    _lock: File,
    earlier: Vec<(PathBuf, File)>,
}

impl Ticket {
    pub fn take(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder)?;
        let dispenser = File::create(folder.join("dispenser"))?;
        dispenser.lock()?;
        let numbers: Vec<u64> =
            fs::read_dir(folder)?.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()).collect();
        let path_of = |number: u64| folder.join(number.to_string());
        let earlier = numbers.iter().filter_map(|&n| Some((path_of(n), File::open(path_of(n)).ok()?))).collect();
        let path = path_of(numbers.iter().max().map_or(0, |last| last + 1));
        let lock = File::create(&path)?;
        lock.lock()?;
        Ok(Self { path, _lock: lock, earlier })
    }

    /// Returns when it is this ticket's turn, which lasts until it is dropped.
    pub fn wait(mut self, kill: &KillSwitch) -> Result<Self> {
        while let Some((path, file)) = self.earlier.last() {
            match file.try_lock_shared() {
                Ok(()) => {
                    // Only a holder that died has left its ticket behind.
                    fs::remove_file(path).ok();
                    self.earlier.pop();
                }
                Err(TryLockError::WouldBlock) => kill.sleep(Duration::from_millis(2))?,
                Err(TryLockError::Error(error)) => return Err(error.into()),
            }
        }
        Ok(self)
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;
    use crate::Stop;

    #[test]
    fn turns_come_in_order_of_arrival() {
        let (folder, served) = (tempfile::tempdir().unwrap(), &Mutex::new(Vec::new()));
        let tickets: Vec<_> = (0..12).map(|_| Ticket::take(folder.path()).unwrap()).collect();
        std::thread::scope(|scope| {
            for (place, ticket) in tickets.into_iter().enumerate().rev() {
                scope.spawn(move || {
                    let _turn = ticket.wait(&KillSwitch::new()).unwrap();
                    served.lock().unwrap().push(place);
                });
            }
        });
        assert_eq!(*served.lock().unwrap(), (0..12).collect::<Vec<_>>());
    }

    #[test]
    fn a_dead_holder_blocks_nobody_and_a_waiter_that_leaves_lets_nobody_jump_ahead() {
        let (folder, stopped) = (tempfile::tempdir().unwrap(), KillSwitch::new());
        stopped.trip(Stop::Button);
        let take = || Ticket::take(folder.path()).unwrap();
        File::create(folder.path().join("7")).unwrap();
        let _holder = take().wait(&stopped).expect("it has no need to wait");
        let (leaver, last) = (take(), take());
        drop(leaver);
        assert!(last.wait(&stopped).is_err());
    }
}
