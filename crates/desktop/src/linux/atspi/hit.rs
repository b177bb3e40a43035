//! Asks a browser what a click would really land on. A page can lay anything over anything without the tree saying so.

use std::time::{Duration, Instant};

use atspi::Role;
use clicker_screen::{Desk, Point, Rect};

use super::bus::*;
use super::read::{Entry, Reader};

/// Chromium answers from a guess at first, and has the page's real answer a moment later.
const ANSWER_DELAY: Duration = Duration::from_millis(25);
const PATIENCE: Duration = Duration::from_millis(300);
const DEEPEST: usize = 256;

impl Reader<'_> {
    /// Whether something else lies over the spot that is these shares of the way across and down the node's box.
    /// None outside a web page, and wherever the app does not say.
    pub fn is_covered(self, node: Object, (across, down): (f64, f64)) -> Option<bool> {
        let lineage = self.lineage(node.clone());
        let page = lineage.iter().rfind(|entry| entry.theirs == Role::DocumentWeb)?;
        let area = self.place(std::slice::from_ref(&node)).pop()?.extents;
        let at = |start: i32, length: i32, share: f64| start + (f64::from(length) * share) as i32;
        let spot = Point::new(at(area.x, area.width, across), at(area.y, area.height, down));

        let give_up = Instant::now() + PATIENCE;
        self.node_at(&page.object, spot)?;
        loop {
            std::thread::sleep(ANSWER_DELAY);
            let hit = self.place(&[self.node_at(&page.object, spot)?]).pop()?;
            // Text is hit as its parent, and a custom control as its label or as a decoration inside its box.
            let is_own = |entry: &Entry| entry.object == node || entry.theirs == Role::Label;
            let is_clear = lineage.iter().any(|above| above.object == hit.object)
                || (!hit.node.role.is_control() && hit.extents.share_in(area.inflate(4, 4)) > 0.9)
                || self.lineage(hit.object).iter().any(is_own);
            if is_clear || Instant::now() > give_up {
                return Some(!is_clear).filter(|_| !self.bus.late.get());
            }
        }
    }

    /// Chromium tells of a scroll up to half a second late, but a hit test makes it tell at once.
    pub fn hasten(self, page: &Object) -> Option<()> {
        let (x, y, width, height): (i32, i32, i32, i32) = self.bus.one(page.call(COMPONENT, "GetExtents", &0u32))?;
        let middle = Rect::<Desk>::new(x, y, width, height).centre();
        self.bus.one::<Object>(page.call(COMPONENT, "GetAccessibleAtPoint", &(middle.x, middle.y, 0u32))).map(drop)
    }

    /// The node, its parent, and so on.
    fn lineage(self, node: Object) -> Vec<Entry> {
        let read = |object: Object| self.outline(&[object]).pop().filter(|entry| entry.theirs != Role::Application);
        std::iter::successors(read(node), |child| read(child.parent.clone()?)).take(DEEPEST).collect()
    }

    /// Some browsers name only the child that is there, so the question is put again to each answer.
    fn node_at(self, root: &Object, spot: Point<Desk>) -> Option<Object> {
        let on_screen = 0u32;
        let inside = |outer: &Object| {
            let found =
                self.bus.one::<Object>(outer.call(COMPONENT, "GetAccessibleAtPoint", &(spot.x, spot.y, on_screen)));
            found.filter(|inner| inner != outer && !inner.handle().0.ends_with("/null"))
        };
        std::iter::successors(inside(root), inside).take(DEEPEST).last()
    }
}
