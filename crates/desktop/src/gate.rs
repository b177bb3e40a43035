//! The one way to send input: in turn with other processes, to the target alone, and only while the switch is armed.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use clicker_screen::{Desk, Handle, Point, Rect, Window};

use crate::chord::PRIMARY;
use crate::desktop::Hands;
use crate::mouse::{Mouse, drag_path};
use crate::queue::Ticket;
use crate::stack::{Kind, Surface};
use crate::{Button, Chord, Desktop, Error, KillSwitch, Result, Stop, in_stop_corner};

/// How long a window may take to come forward, or one of Clicker's to get out of the way.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, PartialEq)]
pub enum Input {
    Activate,
    Move(Point<Desk>),
    /// With `extend`, Ctrl or Cmd is held.
    Click {
        at: Point<Desk>,
        button: Button,
        count: u8,
        extend: bool,
    },
    Drag {
        from: Point<Desk>,
        to: Point<Desk>,
    },
    /// In notches of the wheel.
    Scroll {
        at: Point<Desk>,
        down: i32,
        right: i32,
    },
    Keys(Chord),
    Type(String),
    /// Presses a control through the tree.
    Press(Handle),
    /// Scrolls a control's pane to it, through the tree.
    Reveal(Handle),
}

impl Input {
    fn points(&self) -> Vec<Point<Desk>> {
        match *self {
            Self::Move(at) | Self::Click { at, .. } | Self::Scroll { at, .. } => vec![at],
            Self::Drag { from, to } => vec![from, to],
            _ => Vec::new(),
        }
    }
}

/// Shows a back end that the gate is asking.
pub struct Pass(());

pub struct Gate {
    desktop: Arc<dyn Desktop>,
    kill: KillSwitch,
    queue: PathBuf,
    step_aside: Box<dyn Fn(Rect<Desk>) + Send + Sync>,
}

impl Gate {
    pub fn new(desktop: Arc<dyn Desktop>, kill: KillSwitch) -> Result<Self> {
        desktop.can_act()?;
        Ok(Self { queue: desktop.address().queue_folder()?, desktop, kill, step_aside: Box::new(|_| {}) })
    }

    /// `step_aside` is told the area to clear when one of Clicker's own windows covers a point that is aimed at.
    #[must_use]
    pub fn with_step_aside(self, step_aside: impl Fn(Rect<Desk>) + Send + Sync + 'static) -> Self {
        Self { step_aside: Box::new(step_aside), ..self }
    }

    /// Takes one turn: brings `window` to the front, and sends the input if it would reach that window.
    pub fn send(&self, window: &Window, input: &Input) -> Result<()> {
        self.kill.check()?;
        self.vet(input)?;
        let _turn = Ticket::take(&self.queue)?.wait(&self.kill)?;
        let mut hands = self.desktop.hands(Pass(()))?;
        let (kill, proceed) = (&self.kill, &|| self.kill.check());
        hands.await_app(window, proceed)?;
        self.bring_forward(&*hands, window, &input.points())?;
        // Moving the pointer must not snatch it from the corner before the watch has seen it there.
        if in_stop_corner(&self.desktop.monitors()?, self.desktop.pointer()?) {
            kill.trip(Stop::Corner);
        }
        proceed()?;
        if let Input::Click { extend: true, .. } = input {
            hands.hold(PRIMARY)?;
        }
        let mut mouse = Mouse { swapped: hands.swaps_buttons(), enigo: hands.enigo(), kill };
        match input {
            Input::Activate => Ok(()),
            &Input::Move(to) => mouse.go(to),
            &Input::Click { at, button, count, .. } => mouse.click(at, button, count),
            &Input::Drag { from, to } => mouse.drag(from, to),
            &Input::Scroll { at, down, right } => mouse.scroll(at, down, right),
            Input::Keys(chord) => hands.chord(chord, proceed),
            Input::Type(text) => hands.write(&text.replace("\r\n", "\n").replace('\r', "\n"), proceed),
            Input::Press(node) => hands.press(node),
            Input::Reveal(node) => hands.reveal(node),
        }
    }

    /// Refuses what is wrong whatever is on the screen, before any of it is sent.
    fn vet(&self, input: &Input) -> Result<()> {
        let mut path = input.points();
        match input {
            Input::Type(text) => {
                let control = text.chars().find(|c| c.is_control() && !matches!(c, '\n' | '\r' | '\t'));
                return control.map_or(Ok(()), |c| Err(Error::Untypable(c)));
            }
            &Input::Drag { from, to } => path.extend(drag_path(from, to)),
            _ => {}
        }
        let monitors = self.desktop.monitors()?;
        if path.iter().any(|&point| in_stop_corner(&monitors, point)) {
            return Err(Error::AimsAtCorner);
        }
        if !input.points().iter().all(|&point| monitors.iter().any(|monitor| monitor.contains(point))) {
            return Err(Error::Covered("it is off the screen".into()));
        }
        Ok(())
    }

    /// Returns once the window has the keyboard and each point is on it or on a popup of it.
    fn bring_forward(&self, hands: &dyn Hands, window: &Window, points: &[Point<Desk>]) -> Result<()> {
        let deadline = Instant::now() + PATIENCE;
        let (mut activated, mut stepped_aside) = (false, false);
        loop {
            let stack = self.desktop.stack()?;
            let family = stack.family(window.id)?;
            let in_family = |id: Option<u32>| family.iter().any(|surface| Some(surface.window.id) == id);
            if !points.iter().all(|&point| family.iter().any(|surface| surface.window.bounds.contains(point))) {
                return Err(Error::Covered("it is outside it".into()));
            }
            let mut cover = None;
            for &point in points {
                let top = hands.surface_at(&stack, point)?;
                if !in_family(top) {
                    cover = Some((point, top.and_then(|id| stack.get(id))));
                }
            }
            let focused = in_family(hands.focus()?);
            // An open menu holds the pointer, and activating its window would close it.
            let menu_open = family.iter().any(|surface| surface.kind == Kind::Menu);
            let late = Instant::now() > deadline;
            match cover {
                // Some windows never take the keyboard, and the mouse does not need it.
                None if focused || (!points.is_empty() && (menu_open || late)) => return Ok(()),
                None if late => return Err(Error::FocusLost),
                Some((_, cover)) if late => return Err(covered_by(cover)),
                _ if !(activated || menu_open && focused) => {
                    hands.activate(window)?;
                    activated = true;
                }
                Some((point, Some(cover))) if cover.kind == Kind::Clicker && focused && !stepped_aside => {
                    (self.step_aside)(Rect::new(point.x, point.y, 1, 1).inflate(8, 8));
                    stepped_aside = true;
                }
                _ => {}
            }
            self.kill.sleep(Duration::from_millis(4))?;
        }
    }
}

fn covered_by(cover: Option<&Surface>) -> Error {
    // Another window's title is not the target's to tell.
    Error::Covered(match cover.map(|surface| surface.kind) {
        Some(Kind::Clicker) => "one of Clicker's own windows covers it".into(),
        _ => "another window covers it".into(),
    })
}
