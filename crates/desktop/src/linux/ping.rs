//! Waits for an app to deal with the events that it has been sent.

use std::sync::atomic::{AtomicU32, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt as _, EventMask};

use super::process;
use super::x11::X11;
use crate::desktop::Proceed;
use crate::{Error, Result};

const PATIENCE: Duration = Duration::from_secs(10);
pub const POLL: Duration = Duration::from_millis(1);
/// A process that is asleep this many times in a row has nothing left to do.
pub const IDLE_POLLS: u32 = 10;

pub fn is_answered_by(x: &X11, window: u32) -> bool {
    x.numbers(window, x.atoms.WM_PROTOCOLS).is_ok_and(|protocols| protocols.contains(&x.atoms._NET_WM_PING))
}

/// Returns when the app answers a ping, or else is seen to be idle. `x` gets events from here on, so it should be a
/// connection that lasts one turn.
pub fn catch_up(x: &X11, window: u32, proceed: Proceed) -> Result<()> {
    static PINGS: AtomicU32 = AtomicU32::new(1);
    let (answers, pid) = (is_answered_by(x, window), x.pid(window));
    let ping = [x.atoms._NET_WM_PING, PINGS.fetch_add(1, Ordering::Relaxed), window, 0, 0];
    if answers {
        // The answer goes to the root window, from Qt under another mask than the standard's.
        let masks = EventMask::SUBSTRUCTURE_NOTIFY | EventMask::STRUCTURE_NOTIFY;
        let listening = ChangeWindowAttributesAux::new().event_mask(masks);
        x.conn.change_window_attributes(x.root, &listening)?;
        let message = ClientMessageEvent::new(32, window, x.atoms.WM_PROTOCOLS, ping);
        x.conn.send_event(false, window, EventMask::NO_EVENT, message)?;
    }
    let (deadline, mut idle) = (Instant::now() + PATIENCE, 0);
    // The last key may have closed the window.
    while x.bounds(window).is_ok() && idle < IDLE_POLLS {
        while let Some(event) = x.conn.poll_for_event()? {
            if matches!(event, Event::ClientMessage(answer) if answer.data.as_data32()[..3] == ping[..3]) {
                return Ok(());
            }
        }
        idle = if answers || pid.is_some_and(process::is_busy) { 0 } else { idle + 1 };
        proceed()?;
        if Instant::now() > deadline {
            return Err(Error::NotResponding);
        }
        thread::sleep(POLL);
    }
    Ok(())
}
