//! One turn of input on X11.

use clicker_screen::{Desk, Handle, Point, Window};
use enigo::{Enigo, Key, Settings};
use x11rb::CURRENT_TIME;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConfigureWindowAux, ConnectionExt as _, EventMask, InputFocus, StackMode,
};

use super::keyboard::{self, Keyboard};
use super::x11::X11;
use super::{Session, atspi, ping};
use crate::desktop::{Hands, Proceed};
use crate::stack::Stack;
use crate::{Chord, Error, Result};

pub struct XHands<'a> {
    session: &'a Session,
    enigo: Enigo,
}

impl<'a> XHands<'a> {
    pub fn new(session: &'a Session) -> Result<Self> {
        let settings = Settings { x11_display: session.address.display.clone(), linux_delay: 0, ..Settings::default() };
        Ok(Self { session, enigo: Enigo::new(&settings).map_err(Error::system)? })
    }
}

impl Hands for XHands<'_> {
    fn enigo(&mut self) -> &mut Enigo {
        &mut self.enigo
    }

    fn activate(&self, window: &Window) -> Result<()> {
        let x = &self.session.x;
        if x.numbers(window.id, x.atoms.WM_STATE)?.is_empty() {
            // There is no window manager to ask.
            x.conn.configure_window(window.id, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))?.check()?;
            return Ok(x.conn.set_input_focus(InputFocus::PARENT, window.id, CURRENT_TIME)?.check()?);
        }
        // A request on the user's behalf, as from a pager, is exempt from focus-stealing prevention.
        let from_pager = 2;
        let request = ClientMessageEvent::new(32, window.id, x.atoms._NET_ACTIVE_WINDOW, [from_pager, 0, 0, 0, 0]);
        let manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        Ok(x.conn.send_event(false, x.root, manager, request)?.check()?)
    }

    fn await_app(&self, window: &Window, proceed: Proceed) -> Result<()> {
        // One that takes no ping may be busy for ever and still take input, as a game does.
        match ping::is_answered_by(&self.session.x, window.id) {
            true => ping::catch_up(&X11::connect(&self.session.address)?, window.id, proceed),
            false => Ok(()),
        }
    }

    fn swaps_buttons(&self) -> bool {
        let map = self.session.x.conn.get_pointer_mapping().ok().and_then(|asked| asked.reply().ok());
        map.is_some_and(|reply| reply.map.first() == Some(&3))
    }

    fn focus(&self) -> Result<Option<u32>> {
        keyboard::focused_window(&self.session.x)
    }

    fn surface_at(&self, stack: &Stack, point: Point<Desk>) -> Result<Option<u32>> {
        // The server knows the windows' shapes, and which of them let clicks through.
        let x = &self.session.x;
        let frame = x.conn.translate_coordinates(x.root, x.root, point.x as i16, point.y as i16)?.reply()?.child;
        Ok(stack.0.iter().find(|surface| surface.frame == frame).map(|surface| surface.window.id))
    }

    fn hold(&mut self, modifier: Key) -> Result<()> {
        Ok(enigo::Keyboard::key(&mut self.enigo, modifier, enigo::Direction::Press)?)
    }

    fn chord(&mut self, chord: &Chord, proceed: Proceed) -> Result<()> {
        Keyboard::borrow(&self.session.address, &mut self.enigo, proceed)?.chord(chord)
    }

    fn write(&mut self, text: &str, proceed: Proceed) -> Result<()> {
        Keyboard::borrow(&self.session.address, &mut self.enigo, proceed)?.write(text)
    }

    fn press(&self, node: &Handle) -> Result<()> {
        atspi::press(self.session.bus(), node)
    }

    fn reveal(&self, node: &Handle) -> Result<()> {
        atspi::reveal(self.session.bus(), node)
    }
}
