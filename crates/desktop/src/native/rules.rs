//! What macOS and Windows leave to be worked out. Nothing here calls a system, so it is tested on all of them.
#![cfg_attr(not(target_os = "macos"), allow(dead_code))]

use std::sync::Arc;

use clicker_screen::{Capture, Desk, Flag, Node, Placement, Point, Rect, Role, Tree, Window};
use image::buffer::ConvertBuffer;
use image::{RgbaImage, imageops};

use crate::stack::{Kind, Surface};

/// macOS names no owners. A window with no title that lies over a titled one of its app is a popup of it: a sheet,
/// a popover, or a browser's list of suggestions.
pub fn adopt_popups(surfaces: &mut [Surface]) {
    for place in 0..surfaces.len() {
        let Surface { window, kind: Kind::App, modal: false, .. } = &surfaces[place] else { continue };
        let owns = |behind: &&Surface| {
            let Window { pid, title, bounds, .. } = &behind.window;
            behind.kind == Kind::App && *pid == window.pid && !title.is_empty() && window.bounds.share_in(*bounds) > 0.5
        };
        if let Some(owner) = surfaces[place + 1..].iter().find(owns).filter(|_| window.title.is_empty()) {
            (surfaces[place].owner, surfaces[place].kind) = (Some(owner.window.id), Kind::Menu);
        }
    }
}

/// Gives the active window the menu bar over its own columns, short of other apps' status items.
pub fn share_menu_bar(surfaces: &mut [Surface], active: Option<&Window>) {
    let status_items: Vec<_> = surfaces.iter().filter(|it| it.kind == Kind::Shell).map(|it| it.window.bounds).collect();
    for bar in surfaces.iter_mut().filter(|surface| surface.kind == Kind::MenuBar) {
        let whole = bar.window.bounds;
        let on_it = status_items.iter().filter(|item| item.share_in(whole) > 0.5);
        let end = on_it.map(|item| item.x).fold(whole.right(), i32::min);
        let share = active.filter(|window| window.bounds.y >= whole.y).and_then(|window| {
            let columns = Rect::from_edges(window.bounds.x, whole.y, window.bounds.right().min(end), whole.bottom());
            Some((columns.intersection(whole)?, window))
        });
        match share {
            Some((bounds, window)) => (bar.window.bounds, bar.owner) = (bounds, Some(window.id)),
            None => bar.kind = Kind::Shell,
        }
    }
}

/// Lays each part's pixels in its place. The window's own give the scale: two to the unit on a Retina display, and
/// one on Windows, which counts in pixels. A part on another monitor may come at another.
pub fn compose(window: Window, pixels: RgbaImage, parts: Vec<(&Surface, RgbaImage)>) -> Capture {
    let scale = (f64::from(pixels.width()) / f64::from(window.bounds.width)).round().max(1.0);
    let whole = parts.iter().fold(window.bounds, |whole, (part, _)| whole.union(part.window.bounds));
    let placement = Placement { origin: Point::new(whole.x, whole.y), scale };
    let size = placement.to_pixels(whole);
    let mut canvas = RgbaImage::new(size.width as u32, size.height as u32);
    let mut lay = |bounds: Rect<Desk>, image: &RgbaImage| {
        let Rect { x, y, width, height, .. } = placement.to_pixels(bounds);
        let is_at_scale = (f64::from(image.width()) / f64::from(bounds.width)).round() == scale;
        let rescaled = (!is_at_scale).then(|| imageops::resize(image, width as u32, height as u32, imageops::Triangle));
        imageops::replace(&mut canvas, rescaled.as_ref().unwrap_or(image), x.into(), y.into());
    };
    lay(window.bounds, &pixels);
    parts.iter().for_each(|(part, image)| lay(part.window.bounds, image));
    let popups = parts.iter().filter(|(part, _)| part.kind != Kind::MenuBar);
    let popups = popups.map(|(part, _)| placement.to_pixels(part.window.bounds)).collect();
    Capture { frame: Arc::new(canvas.convert()), window, placement, popups }
}

/// Windows gives a page's address as its value. On macOS it is read from the address bar, which leaves out the
/// scheme, and holds something else while it is being typed in.
pub fn url(tree: &Tree) -> Option<String> {
    let page = tree.nodes.iter().find(|node| node.role == Role::Document)?;
    let is_bar = |&(index, node): &(usize, &Node)| {
        let above: Vec<_> = tree.ancestors(index).map(|above| tree.nodes[above].role).collect();
        node.role == Role::TextField && above.contains(&Role::Toolbar) && !above.contains(&Role::Document)
    };
    let bar = || tree.nodes.iter().enumerate().find(is_bar).filter(|(_, bar)| !bar.is(Flag::Focused))?.1.value.as_ref();
    let shown = page.value.as_ref().filter(|url| url.contains("://")).or_else(bar)?;
    match shown.split(['/', ':']).next()? {
        _ if shown.contains(char::is_whitespace) => None,
        _ if shown.contains("://") => Some(shown.clone()),
        "localhost" | "127.0.0.1" => Some(format!("http://{shown}")),
        host => host.contains('.').then(|| format!("https://{shown}")),
    }
}

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;
    use crate::stack::Stack;

    fn surface(id: u32, pid: u32, kind: Kind, title: &str, bounds: Rect<Desk>) -> Surface {
        let window = Window { id, pid: Some(pid), title: title.into(), bounds, ..Window::default() };
        Surface { window, kind, ..Surface::default() }
    }

    fn family(surfaces: &[Surface], id: u32) -> Vec<(u32, Rect<Desk>)> {
        Stack(surfaces.into()).family(id).unwrap().iter().map(|it| (it.window.id, it.window.bounds)).collect()
    }

    #[test]
    fn an_untitled_window_over_its_apps_own_is_a_popup_and_never_the_target() {
        let (small, large) = (Rect::new(20, 20, 50, 50), Rect::new(0, 0, 400, 300));
        let mut surfaces = [
            surface(3, 1, Kind::App, "", small),
            surface(2, 9, Kind::App, "", small),
            surface(1, 1, Kind::App, "Notes", large),
        ];
        adopt_popups(&mut surfaces);
        assert_eq!(family(&surfaces, 1), [(1, large), (3, small)]);
        assert_eq!(Stack(surfaces.into()).windows().map(|window| window.id).collect::<Vec<_>>(), [2, 1]);
    }

    #[test]
    fn only_the_active_window_has_the_menu_bar_and_only_over_its_columns() {
        let page = Rect::new(100, 60, 900, 500);
        let screen = [
            surface(5, 7, Kind::Shell, "Clock", Rect::new(800, 0, 200, 24)),
            surface(4, 8, Kind::MenuBar, "", Rect::new(0, 0, 1000, 24)),
            surface(3, 8, Kind::MenuBar, "", Rect::new(1000, 0, 1000, 24)),
            surface(2, 1, Kind::App, "Active", page),
            surface(1, 2, Kind::App, "Behind", page),
        ];
        let mut surfaces = screen.clone();
        share_menu_bar(&mut surfaces, Some(&screen[3].window));
        assert_eq!(family(&surfaces, 2), [(2, page), (4, Rect::new(100, 0, 700, 24))]);
        assert_eq!(family(&surfaces, 1), [(1, page)]);
    }

    #[test]
    fn a_retina_capture_has_each_part_in_its_place_at_the_windows_scale() {
        let filled = |width, height, shade| RgbaImage::from_pixel(width, height, Rgba([shade; 4]));
        let window = surface(1, 1, Kind::App, "", Rect::new(100, 50, 40, 30)).window;
        let bar = surface(2, 1, Kind::MenuBar, "", Rect::new(100, 0, 40, 10));
        let menu = surface(3, 1, Kind::Menu, "", Rect::new(130, 60, 20, 10));
        let capture = compose(window, filled(80, 60, 1), vec![(&bar, filled(80, 20, 2)), (&menu, filled(20, 10, 3))]);
        assert_eq!((capture.frame.dimensions(), &capture.popups), ((100, 160), &vec![Rect::new(60, 120, 40, 20)]));
        assert_eq!([(0, 100), (79, 19), (99, 139), (0, 50)].map(|at| capture.frame[at][0]), [1, 2, 3, 0]);
        assert_eq!(capture.placement.to_desk(Point::new(20, 110)), Point::new(110, 55));
    }

    #[test]
    fn the_address_is_the_pages_own_or_else_what_a_resting_address_bar_shows() {
        let read = |page: &str, bar: &str, flags: &[Flag]| {
            let node = |parent, role, value: &str| Node { parent, role, value: Some(value.into()), ..Node::default() };
            let bar = Node { flags: flags.iter().copied().collect(), ..node(Some(0), Role::TextField, bar) };
            url(&Tree {
                nodes: vec![node(None, Role::Toolbar, ""), bar, node(None, Role::Document, page)],
                ..Tree::default()
            })
        };
        assert_eq!(read("https://a.example/b", "other.example", &[]).unwrap(), "https://a.example/b");
        assert_eq!(read("", "a.example/b", &[]).unwrap(), "https://a.example/b");
        assert_eq!(read("", "localhost:3000/b", &[]).unwrap(), "http://localhost:3000/b");
        assert_eq!([read("", "a.exam", &[Flag::Focused]), read("", "cheap flights.", &[])], [None, None]);
    }
}
