//! The kill switch, and the watch on the stop corners that trips it.

use std::fmt;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use clicker_screen::{Desk, Point, Rect};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Desktop, Error, Result};

const CORNER: i32 = 4;
/// Shorter than the time between two reports of an ordinary mouse.
const POLL: Duration = Duration::from_millis(4);
const POLLS_PER_LAYOUT: u32 = 50;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    Corner,
    Shortcut,
    Button,
    Interrupt,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Corner => "the stop corner",
            Self::Shortcut => "the stop shortcut",
            Self::Button => "the Stop button",
            Self::Interrupt => "an interrupt",
        })
    }
}

/// Latches at the first trip. A person re-arms it by starting anew, with a new switch.
#[derive(Debug, Clone, Default)]
pub struct KillSwitch(Arc<(Mutex<Option<Stop>>, Condvar)>);

/// Watches until it is dropped.
#[derive(Debug)]
#[must_use]
pub struct CornerWatch {
    _alive: mpsc::Sender<()>,
}

pub fn in_stop_corner(monitors: &[Rect<Desk>], point: Point<Desk>) -> bool {
    monitors.iter().any(|monitor| Rect::new(monitor.x, monitor.y, CORNER, CORNER).contains(point))
}

impl KillSwitch {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn trip(&self, stop: Stop) {
        let (state, tripped) = &*self.0;
        state.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(stop);
        tripped.notify_all();
    }

    pub fn tripped(&self) -> Option<Stop> {
        *self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn check(&self) -> Result<()> {
        self.tripped().map_or(Ok(()), |stop| Err(Error::Stopped(stop)))
    }

    /// Wakes at once on a trip.
    pub fn sleep(&self, time: Duration) -> Result<()> {
        let (state, tripped) = &*self.0;
        let state = state.lock().unwrap_or_else(PoisonError::into_inner);
        drop(tripped.wait_timeout_while(state, time, |stop| stop.is_none()));
        self.check()
    }

    /// Trips the switch when the pointer touches the top left of any monitor, or can no longer be seen.
    pub fn watch_corners(&self, desktop: Arc<dyn Desktop>) -> Result<CornerWatch> {
        desktop.can_act()?;
        let mut monitors = desktop.monitors()?;
        if in_stop_corner(&monitors, desktop.pointer()?) {
            return Err(Error::PointerInCorner);
        }
        let (alive, dropped) = mpsc::channel();
        let switch = self.clone();
        thread::spawn(move || {
            let mut polls = 0;
            while dropped.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) && switch.tripped().is_none() {
                polls = (polls + 1) % POLLS_PER_LAYOUT;
                if polls == 0 {
                    monitors = desktop.monitors().unwrap_or(monitors);
                }
                match desktop.pointer() {
                    Ok(pointer) if in_stop_corner(&monitors, pointer) => switch.trip(Stop::Corner),
                    Ok(_) => {}
                    Err(_) => switch.trip(Stop::Interrupt),
                }
            }
        });
        Ok(CornerWatch { _alive: alive })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_trip_latches_and_wakes_a_sleeper() {
        let switch = KillSwitch::new();
        let other = switch.clone();
        let sleeper = thread::spawn(move || other.sleep(Duration::from_secs(3600)));
        switch.trip(Stop::Button);
        switch.trip(Stop::Corner);
        assert!(matches!(sleeper.join().unwrap(), Err(Error::Stopped(Stop::Button))));
    }

    #[test]
    fn every_monitor_has_a_corner_of_four_units() {
        let monitors = [Rect::new(0, 0, 800, 600), Rect::new(800, 100, 800, 600)];
        let hits = [(3, 3), (4, 3), (803, 100), (799, 100)].map(|(x, y)| in_stop_corner(&monitors, Point::new(x, y)));
        assert_eq!(hits, [true, false, true, false]);
    }
}
