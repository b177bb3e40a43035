//! A desktop that may be acted on. There is no way to get one without a working kill switch.

use std::sync::{Arc, Mutex};

use clicker_desktop::{Address, CornerWatch, Desktop, Gate, Input, KillSwitch, connect};
use clicker_screen::{Desk, Rect, Window};

use crate::Result;
use crate::settle::Restless;

pub struct Hands {
    pub desktop: Arc<dyn Desktop>,
    pub address: Address,
    pub kill: KillSwitch,
    pub(crate) restless: Mutex<Restless>,
    gate: Gate,
    _corners: Option<CornerWatch>,
}

impl Hands {
    /// `step_aside` is asked to move Clicker's own windows off an area that is about to be clicked.
    pub fn new(
        address: Address,
        kill: KillSwitch,
        step_aside: impl Fn(Rect<Desk>) + Send + Sync + 'static,
    ) -> Result<Self> {
        let desktop = connect(&address)?;
        let users = Address::current();
        let corners = if address == users {
            Some(kill.watch_corners(desktop.clone())?)
        } else {
            // The corner is the user's own. Their mouse is free here, so where it cannot be watched Stop suffices.
            connect(&users).and_then(|users| kill.watch_corners(users)).ok()
        };
        let gate = Gate::new(desktop.clone(), kill.clone())?.with_step_aside(step_aside);
        Ok(Self { desktop, address, kill, restless: Mutex::default(), gate, _corners: corners })
    }

    pub fn send(&self, window: &Window, input: &Input) -> Result<()> {
        Ok(self.gate.send(window, input)?)
    }

    pub fn press(&self, window: &Window, chord: &str) -> Result<()> {
        self.send(window, &Input::Keys(chord.parse()?))
    }
}
