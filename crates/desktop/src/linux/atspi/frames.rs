//! Pairs each surface with the top-level node that describes it, and learns from the pair how boxes map to the screen.

use atspi::State;
use clicker_screen::{Desk, Rect};

use super::read::Entry;
use crate::stack::Surface;

/// From a toolkit's boxes to the desktop. GTK 3 counts in scaled units, and GTK 4 from the window's corner.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fit {
    scale: f64,
    shift: (i32, i32),
}

impl Fit {
    pub const SAME: Self = Self { scale: 1.0, shift: (0, 0) };

    /// The mapping that lays `extents` on the surface, with or without its decorations or shadow.
    fn between(extents: Rect<Desk>, surface: &Surface) -> Option<Self> {
        let onto = |bounds: Rect<Desk>| {
            // Desktops scale in steps of a twenty-fourth at the finest.
            let scale = (f64::from(bounds.width) / f64::from(extents.width) * 24.0).round() / 24.0;
            let scaled: Rect<Desk> = extents.scale(scale);
            let error = scaled.width.abs_diff(bounds.width).max(scaled.height.abs_diff(bounds.height));
            let shift = (bounds.x.saturating_sub(scaled.x), bounds.y.saturating_sub(scaled.y));
            ((1.0..=4.0).contains(&scale) && f64::from(error) <= 2.0 * scale).then_some(Self { scale, shift })
        };
        let candidates = [surface.window.bounds, surface.drawn_bounds, surface.frame_bounds];
        candidates.into_iter().filter_map(onto).min_by_key(|fit| fit.distance())
    }

    fn distance(self) -> u32 {
        self.shift.0.unsigned_abs().max(self.shift.1.unsigned_abs())
    }

    pub fn apply(self, extents: Rect<Desk>) -> Rect<Desk> {
        extents.scale(self.scale).translate(self.shift.0, self.shift.1)
    }
}

/// Which of an app's top-level nodes is this surface. A wrong guess would read another window, so it takes the same
/// title, or the same box.
pub fn pair<'a>(
    surface: &Surface,
    is_front: bool,
    frames: impl Iterator<Item = &'a Entry>,
) -> Option<(&'a Entry, Fit)> {
    let title = surface.window.title.split_whitespace().collect::<Vec<_>>().join(" ");
    let ranked = frames.filter_map(|frame| {
        let (name, fit) = (&frame.node.name, Fit::between(frame.extents, surface));
        let titled = !title.is_empty() && name.starts_with(&title);
        let placed = fit.is_some_and(|fit| fit.distance() <= 4 || (frame.extents.x, frame.extents.y) == (0, 0));
        let rank = (titled, placed, *name == title, frame.states.has(State::Active) == is_front);
        (titled || placed).then_some((rank, frame, fit.unwrap_or(Fit::SAME)))
    });
    ranked.max_by_key(|(rank, ..)| *rank).map(|(_, frame, fit)| (frame, fit))
}

#[cfg(test)]
mod tests {
    use clicker_screen::Window;

    use super::*;

    #[test]
    fn boxes_land_on_the_window_whatever_the_toolkit_counts_in() {
        let bounds = Rect::new(200, 140, 800, 600);
        let window = Window { bounds, ..Window::default() };
        let surface =
            Surface { window, drawn_bounds: bounds, frame_bounds: Rect::new(200, 100, 800, 640), ..Surface::default() };
        let button = |frame, button| Fit::between(frame, &surface).unwrap().apply(button);
        let expected = Rect::new(220, 160, 40, 20);
        assert_eq!(button(bounds, expected), expected);
        assert_eq!(button(Rect::new(100, 50, 400, 320), Rect::new(110, 80, 20, 10)), expected);
        assert_eq!(button(Rect::new(0, 0, 640, 480), Rect::new(16, 16, 32, 16)), expected);
        assert_eq!(Fit::between(Rect::default(), &surface), None);
    }
}
