//! The seam between Clicker and an operating system. A back end reports what is there; choices are made elsewhere.

use std::sync::Arc;

use clicker_screen::{Capture, Desk, Frame, Handle, Point, Rect, Tree, Window};
use enigo::{Enigo, Key};

use crate::gate::Pass;
use crate::stack::Stack;
use crate::{Address, Chord, Error, Result, system};

pub fn connect(address: &Address) -> Result<Arc<dyn Desktop>> {
    Ok(Arc::new(system::Session::connect(address)?))
}

pub trait Desktop: Send + Sync {
    fn address(&self) -> &Address;

    /// The visible windows, front first. Never Clicker's own or the terminal that it was started from.
    fn windows(&self) -> Result<Vec<Window>> {
        Ok(self.stack()?.windows().cloned().collect())
    }

    /// The window with this title, or else the front one.
    fn target(&self, title: Option<&str>) -> Result<Window> {
        self.stack()?.target(title).cloned().map_err(|error| match error {
            Error::NoWindow if self.address().wayland => Error::WaylandWindows,
            other => other,
        })
    }

    /// Where to go on after an action on `current`: a window not in `known` that it brought up, or a modal dialog
    /// over it, or itself; if it closed, its owner or another window of its app. Never an unrelated window.
    fn follow(&self, current: &Window, known: &[u32]) -> Result<Window> {
        self.stack()?.follow(current, known, system::descends_from).cloned()
    }

    fn monitors(&self) -> Result<Vec<Rect<Desk>>>;

    fn pointer(&self) -> Result<Point<Desk>>;

    /// The window and its popups, with no pixel of any other window. Cheap enough to poll.
    fn capture(&self, window: &Window) -> Result<Capture>;

    /// Everything on a private desktop, for watching it. The user's own desktop is refused.
    fn capture_screen(&self) -> Result<Frame>;

    /// The tree of what was captured, with boxes in its pixels. Problems are in [`Tree::notes`].
    fn tree(&self, capture: &Capture) -> Tree;

    /// Asks the app that was walked last to bring its tree up to date with its pixels, which takes it a moment.
    fn hasten_tree(&self) {}

    /// Why apps may have no tree here, with the fix.
    fn tree_trouble(&self) -> Option<String> {
        None
    }

    /// What a field holds now. Nothing for a password field.
    fn value(&self, node: &Handle) -> Result<Option<String>>;

    /// Whether a node has the keyboard now. None if the system does not say.
    fn has_focus(&self, _node: &Handle) -> Option<bool> {
        None
    }

    /// Whether something else would take a click at these shares of the way across and down a node's box. None if the
    /// system does not say.
    fn is_covered(&self, _node: &Handle, _spot: (f64, f64)) -> Option<bool> {
        None
    }

    /// Why acting is refused here, if it is.
    fn can_act(&self) -> Result<()>;

    #[doc(hidden)]
    fn stack(&self) -> Result<Stack>;

    /// Raw input, for which only the gate has a pass.
    #[doc(hidden)]
    fn hands(&self, pass: Pass) -> Result<Box<dyn Hands + '_>>;
}

/// Asked before each key, and while waiting; an error ends the input.
pub type Proceed<'a> = &'a dyn Fn() -> Result<()>;

/// One turn of input. Dropping it releases every key and puts the keyboard back as it was.
pub trait Hands {
    fn enigo(&mut self) -> &mut Enigo;

    /// Asks for the window to come to the front, without waiting.
    fn activate(&self, window: &Window) -> Result<()>;

    /// Fails if the window's app is frozen. Input would pile up there, and land whenever it woke.
    fn await_app(&self, window: &Window, proceed: Proceed) -> Result<()>;

    /// Whether the left and right buttons have changed places, as for a left-handed user.
    fn swaps_buttons(&self) -> bool;

    /// The surface that keys would go to.
    fn focus(&self) -> Result<Option<u32>>;

    /// The surface that a click here would go to.
    fn surface_at(&self, stack: &Stack, point: Point<Desk>) -> Result<Option<u32>>;

    /// Keeps a modifier down for the rest of the turn.
    fn hold(&mut self, modifier: Key) -> Result<()>;

    fn chord(&mut self, chord: &Chord, proceed: Proceed) -> Result<()>;

    /// Types exactly this into the surface that has the focus, and stops if it loses it.
    fn write(&mut self, text: &str, proceed: Proceed) -> Result<()>;

    fn press(&self, node: &Handle) -> Result<()>;

    fn reveal(&self, node: &Handle) -> Result<()>;
}
