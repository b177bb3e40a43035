//! Copying and pasting without disturbing what the user has copied.

use std::time::Duration;

use crate::system::{Saved, Selection};
use crate::{Address, Result};

/// A desktop's clipboard. What it has put there stays for as long as it lives.
pub struct Clipboard(Selection);

impl Clipboard {
    pub fn connect(address: &Address) -> Result<Self> {
        Selection::connect(address).map(Self)
    }

    /// Runs `action`, and takes the text that it copies within `patience`. The user's clipboard is as it was
    /// afterwards, and is not touched at all if nothing was copied.
    pub fn catch<T>(&self, patience: Duration, action: impl FnOnce() -> T) -> Result<(T, Option<String>)> {
        let (saved, before) = (self.save()?, self.0.changes());
        let outcome = action();
        if !wait(patience, || self.0.changes() != before) {
            return Ok((outcome, None));
        }
        let text = self.text();
        self.restore(saved)?;
        Ok((outcome, text?))
    }

    /// Offers `text` while `paste` runs, and for up to `patience` more until an app has taken it. Then puts the
    /// user's clipboard back.
    pub fn lend<T>(&self, text: &str, patience: Duration, paste: impl FnOnce() -> T) -> Result<T> {
        let saved = self.save()?;
        self.offer(text)?;
        let outcome = paste();
        wait(patience, || self.0.was_taken());
        self.restore(saved)?;
        Ok(outcome)
    }

    /// What is on the clipboard now, in every format.
    pub fn save(&self) -> Result<Saved> {
        self.0.save()
    }

    pub fn restore(&self, saved: Saved) -> Result<()> {
        self.0.restore(saved)
    }

    pub fn text(&self) -> Result<Option<String>> {
        self.0.text()
    }

    pub fn offer(&self, text: &str) -> Result<()> {
        self.0.offer(text)
    }
}

fn wait(patience: Duration, done: impl Fn() -> bool) -> bool {
    let start = std::time::Instant::now();
    while !done() {
        if start.elapsed() >= patience {
            return false;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    true
}
