//! Mouse gestures, the same on every system. The kill switch is checked between any two events.

use std::time::{Duration, Instant};

use clicker_screen::{Desk, Point};
use enigo::{Axis, Direction, Enigo, Mouse as _};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Error, KillSwitch, Result};

/// Chromium takes two presses with one timestamp for the same press.
const CLICK_PAUSE: Duration = Duration::from_millis(10);
const DRAG_STEPS: i32 = 10;
/// Apps tell a drag from a jump by seeing the pointer on its way, a frame at a time.
const DRAG_PAUSE: Duration = Duration::from_millis(16);
const ARRIVAL_LIMIT: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Button {
    #[default]
    Left,
    Right,
    Middle,
}

pub struct Mouse<'a> {
    pub enigo: &'a mut Enigo,
    pub kill: &'a KillSwitch,
    pub swapped: bool,
}

/// The points after `from` that a drag passes through.
pub fn drag_path(from: Point<Desk>, to: Point<Desk>) -> impl Iterator<Item = Point<Desk>> {
    let between = |a: i32, b: i32, step| a.saturating_add(b.saturating_sub(a).saturating_mul(step) / DRAG_STEPS);
    (1..=DRAG_STEPS).map(move |step| Point::new(between(from.x, to.x, step), between(from.y, to.y, step)))
}

impl Mouse<'_> {
    pub fn go(&mut self, to: Point<Desk>) -> Result<()> {
        self.kill.check()?;
        #[cfg(windows)]
        crate::system::place_pointer(to)?;
        #[cfg(not(windows))]
        self.enigo.move_mouse(to.x, to.y, enigo::Coordinate::Abs)?;
        self.kill.check()
    }

    /// A button is pressed wherever the pointer is. On macOS a move takes time, and anywhere an app may hold it back.
    fn arrive(&mut self, at: Point<Desk>) -> Result<()> {
        let deadline = Instant::now() + ARRIVAL_LIMIT;
        self.go(at)?;
        loop {
            let (x, y) = self.enigo.location()?;
            if x.abs_diff(at.x).max(y.abs_diff(at.y)) <= 1 {
                return self.kill.check();
            }
            if Instant::now() > deadline {
                return Err(Error::Covered("the pointer was kept from it, by an app or by the mouse".into()));
            }
            self.kill.sleep(Duration::from_millis(2))?;
        }
    }

    fn physical(&self, button: Button) -> enigo::Button {
        match (button, self.swapped) {
            (Button::Left, false) | (Button::Right, true) => enigo::Button::Left,
            (Button::Right, false) | (Button::Left, true) => enigo::Button::Right,
            (Button::Middle, _) => enigo::Button::Middle,
        }
    }

    pub fn click(&mut self, at: Point<Desk>, button: Button, count: u8) -> Result<()> {
        let button = self.physical(button);
        self.arrive(at)?;
        (0..count).try_for_each(|click| {
            self.kill.sleep(if click == 0 { Duration::ZERO } else { CLICK_PAUSE })?;
            Ok(self.enigo.button(button, Direction::Click)?)
        })
    }

    pub fn drag(&mut self, from: Point<Desk>, to: Point<Desk>) -> Result<()> {
        self.arrive(from)?;
        self.enigo.button(self.physical(Button::Left), Direction::Press)?;
        let moved = drag_path(from, to).chain([to]).try_for_each(|point| {
            self.kill.sleep(DRAG_PAUSE)?;
            self.go(point)
        });
        self.enigo.button(self.physical(Button::Left), Direction::Release)?;
        moved
    }

    pub fn scroll(&mut self, at: Point<Desk>, down: i32, right: i32) -> Result<()> {
        self.arrive(at)?;
        for (notches, axis) in [(down, Axis::Vertical), (right, Axis::Horizontal)] {
            for _ in 0..notches.unsigned_abs() {
                self.kill.check()?;
                self.enigo.scroll(notches.signum(), axis)?;
            }
        }
        Ok(())
    }
}
