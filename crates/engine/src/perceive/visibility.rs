//! Which part of a node a person can see and click: not what a pane clips, and not what a popup covers.

use clicker_screen::{Flag, Item, Node, Pixels, Rect, Role, Scene};
use image::{GenericImageView, RgbImage};

use super::draft::Drafts;

/// A sliver thinner than this is too risky to aim at.
const MIN_VISIBLE: i32 = 4;

pub struct View<'a> {
    scene: &'a Scene,
    /// Back to front.
    overlays: Vec<Overlay>,
}

/// Something that lies over the rest: a popup window, or a dialog or menu drawn inside the window.
struct Overlay {
    area: Rect,
    /// The nodes whose subtrees are drawn in it.
    roots: Vec<usize>,
    /// It also blocks what is out of view.
    is_modal: bool,
}

impl<'a> View<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let tree = &scene.tree;
        let shown = || tree.nodes.iter().enumerate().filter(|(_, node)| !node.is(Flag::Offscreen));
        let drawn = shown().filter(|(_, node)| node.parent.is_some() && matches!(node.role, Role::Dialog | Role::Menu));
        let drawn = drawn.map(|(at, node)| {
            let page = tree.ancestors(at).find(|&up| tree.nodes[up].role == Role::Document);
            let blocked = page.filter(|_| node.is(Flag::Modal)).map(|page| tree.nodes[page].bounds);
            Overlay { area: blocked.unwrap_or(node.bounds), roots: vec![at], is_modal: node.is(Flag::Modal) }
        });
        let windows = scene.popups.iter().map(|&area| {
            let fills_it = |bounds: Rect| bounds.share_in(area) > 0.5 && area.share_in(bounds) > 0.3;
            let floats = |role| matches!(role, Role::Menu | Role::MenuItem | Role::Tooltip);
            let roots =
                shown().filter(|(_, n)| fills_it(n.bounds) || (floats(n.role) && n.bounds.share_in(area) > 0.5));
            Overlay { area, roots: roots.map(|(at, _)| at).collect(), is_modal: false }
        });
        Self { scene, overlays: drawn.chain(windows).collect() }
    }

    /// The area of the web page, if this is a browser.
    pub fn page(&self) -> Option<Rect> {
        self.scene.url.as_ref()?;
        let pages = self.scene.tree.nodes.iter().filter(|node| node.role == Role::Document);
        pages.map(|node| node.bounds).max_by_key(|bounds| bounds.area())
    }

    /// Shrinks the item of node `at` to its visible part, or marks it off-screen or covered.
    pub fn place(&self, at: usize, item: &mut Item) {
        let tree = &self.scene.tree;
        let line: Vec<_> = tree.ancestors(at).chain([at]).collect();
        let is_in = |overlay: &Overlay| overlay.roots.iter().any(|root| line.contains(root));
        let above = self.overlays.iter().rposition(is_in).map_or(0, |own| own + 1);
        let Some(mut visible) = self.unclipped(at).filter(|_| !item.is(Flag::Offscreen)) else {
            let is_blocked = self.overlays[above..].iter().any(|overlay| overlay.is_modal);
            item.flags.extend([Flag::Offscreen].into_iter().chain(is_blocked.then_some(Flag::Covered)));
            return;
        };
        item.bounds = visible;
        for overlay in &self.overlays[above..] {
            match largest_part_outside(visible, overlay.area) {
                Some(part) => visible = part,
                None => {
                    item.flags.insert(Flag::Covered);
                    return;
                }
            }
        }
        item.bounds = visible;
    }

    fn unclipped(&self, at: usize) -> Option<Rect> {
        let (tree, size) = (&self.scene.tree, self.scene.size);
        let mut visible = tree.nodes[at].bounds.intersection(Rect::of((size.width, size.height)))?;
        for node in tree.ancestors(at).map(|up| &tree.nodes[up]).filter(|node| !node.bounds.is_empty()) {
            match node.role {
                Role::Menu | Role::Dialog | Role::Window => break,
                Role::Document | Role::ScrollPane => visible = visible.intersection(node.bounds)?,
                // A web list may clip its items, or let them float free of it.
                Role::List | Role::Tree => visible = visible.intersection(node.bounds).unwrap_or(visible),
                _ => {}
            }
        }
        Some(visible).filter(is_aimable)
    }
}

fn is_aimable(rect: &Rect) -> bool {
    rect.width.min(rect.height) >= MIN_VISIBLE
}

pub fn largest_part_outside(rect: Rect, cover: Rect) -> Option<Rect> {
    let Some(hidden) = rect.intersection(cover) else { return Some(rect) };
    let parts = [
        Rect::from_edges(rect.x, rect.y, hidden.x, rect.bottom()),
        Rect::from_edges(hidden.right(), rect.y, rect.right(), rect.bottom()),
        Rect::from_edges(rect.x, rect.y, rect.right(), hidden.y),
        Rect::from_edges(rect.x, hidden.bottom(), rect.right(), rect.bottom()),
    ];
    // Twice the usual margin, since popups cast shadows that take clicks.
    parts.into_iter().filter(|part| is_aimable(&part.inflate(-2, -2))).max_by_key(|part| part.area())
}

/// A browser leaves what is behind a modal dialog out of the tree, but OCR still reads it through the backdrop.
pub fn cover_backdrop(drafts: &mut Drafts, scene: &Scene) {
    let is_modal = |node: &&Node| node.role == Role::Dialog && node.is(Flag::Modal) && !node.is(Flag::Offscreen);
    let Some(dialog) = scene.tree.nodes.iter().rfind(is_modal).filter(|dialog| !dialog.bounds.is_empty()) else {
        return;
    };
    for item in drafts.all.iter_mut().map(|draft| &mut draft.item).filter(|item| item.node.is_none() && item.in_content)
    {
        if !scene.popups.iter().chain([&dialog.bounds]).any(|front| front.contains(item.bounds.centre())) {
            item.flags.insert(Flag::Covered);
        }
    }
}

/// The tree calls many things showing that are transparent or painted over. An empty field may well be blank.
pub fn hide_blank(drafts: &mut Drafts, frame: &RgbImage) {
    for draft in drafts.all.iter_mut().filter(|draft| draft.is_shown()) {
        let item = &mut draft.item;
        if item.source == clicker_screen::Source::Ax && !item.takes_text() && !item.is(Flag::Covered) {
            // With a margin, so that a plain swatch on a different ground has pixels.
            if is_one_colour(frame, item.bounds.inflate(1, 1)) {
                item.flags.insert(Flag::Offscreen);
            }
        }
    }
}

pub fn is_one_colour(frame: &RgbImage, area: Rect<Pixels>) -> bool {
    let Some(area) = area.intersection(Rect::of(frame.dimensions())) else { return true };
    let view = frame.view(area.x as u32, area.y as u32, area.width as u32, area.height as u32);
    let first = view.get_pixel(0, 0);
    view.pixels().all(|(_, _, pixel)| pixel == first)
}
