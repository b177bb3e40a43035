//! What lies on the desktop, front first, and the rules for which of it is the target and belongs to it.

use clicker_screen::{Desk, Rect, Window};

use crate::{Error, Result};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    App,
    /// A menu or dropdown, which closes if its window is activated.
    Menu,
    Tooltip,
    /// On macOS, the part of the menu bar that is over the active window.
    #[cfg_attr(not(target_os = "macos"), allow(dead_code))]
    MenuBar,
    /// A dock, the wallpaper or a notification.
    Shell,
    Clicker,
    /// The terminal that Clicker was started from.
    Terminal,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Surface {
    pub window: Window,
    pub kind: Kind,
    /// The window that it is a dialog or popup of.
    pub owner: Option<u32>,
    pub modal: bool,
    /// The top-level window that holds it: its decorations, or else itself.
    pub frame: u32,
    pub frame_bounds: Rect<Desk>,
    /// Its bounds with the shadow that it draws itself.
    pub drawn_bounds: Rect<Desk>,
}

#[derive(Debug, Clone, Default)]
pub struct Stack(pub(crate) Vec<Surface>);

impl Stack {
    pub(crate) fn get(&self, id: u32) -> Option<&Surface> {
        self.0.iter().find(|surface| surface.window.id == id)
    }

    fn apps(&self) -> impl Iterator<Item = &Surface> {
        self.0.iter().filter(|surface| surface.kind == Kind::App)
    }

    pub(crate) fn windows(&self) -> impl Iterator<Item = &Window> {
        self.apps().map(|surface| &surface.window)
    }

    /// The frontmost of the best matches: the whole title, then a part of it, then the app's name.
    pub(crate) fn target(&self, title: Option<&str>) -> Result<&Window> {
        let Some(title) = title else { return self.windows().next().ok_or(Error::NoWindow) };
        let wanted = title.to_lowercase();
        let find = |matches: &dyn Fn(&Window) -> bool| self.windows().find(|window| matches(window));
        find(&|window| window.title.to_lowercase() == wanted)
            .or_else(|| find(&|window| window.title.to_lowercase().contains(&wanted)))
            .or_else(|| find(&|window| window.app.to_lowercase() == wanted))
            .ok_or_else(|| Error::NoSuchWindow {
                wanted: title.to_owned(),
                titles: self.windows().map(|window| window.title.clone()).collect(),
            })
    }

    pub(crate) fn follow(&self, current: &Window, known: &[u32], descends: fn(u32, u32) -> bool) -> Result<&Window> {
        let pids = |surface: &Surface| surface.window.pid.zip(current.pid);
        let same_app = |surface: &Surface| pids(surface).is_some_and(|(a, b)| a == b);
        let is_new = |surface: &Surface| surface.window.id != current.id && !known.contains(&surface.window.id);
        let brought_up = |surface: &&Surface| {
            let owned = surface.owner == Some(current.id);
            is_new(surface) && (owned || same_app(surface) || pids(surface).is_some_and(|(a, b)| descends(a, b)))
        };
        // A dialog lies just over its owner, so once it has closed the owner is its app's front window.
        let base = (self.apps().find(brought_up))
            .or_else(|| self.apps().find(|surface| surface.window.id == current.id))
            .or_else(|| self.apps().find(|surface| same_app(surface)))
            .ok_or(Error::WindowGone)?;
        let family = self.family(base.window.id)?;
        Ok(&family.into_iter().rfind(|surface| surface.kind == Kind::App && surface.modal).unwrap_or(base).window)
    }

    /// The window, then its popups and dialogs from back to front.
    pub(crate) fn family(&self, id: u32) -> Result<Vec<&Surface>> {
        let root = self.apps().find(|surface| surface.window.id == id).ok_or(Error::WindowGone)?;
        let mut family = vec![root];
        // A popup that names no owner belongs to the front window of its app that it touches.
        let mut rivals: Vec<&Surface> = Vec::new();
        for surface in self.0.iter().rev().skip_while(|surface| surface.window.id != id).skip(1) {
            let touches = |other: &&Surface| {
                other.window.pid == surface.window.pid
                    && other.window.bounds.inflate(8, 8).intersection(surface.window.bounds).is_some()
            };
            let belongs = match (surface.kind, surface.owner.filter(|&owner| self.get(owner).is_some())) {
                (Kind::App | Kind::Menu | Kind::MenuBar | Kind::Tooltip, Some(owner)) => {
                    family.iter().any(|s| s.window.id == owner)
                }
                (Kind::Menu | Kind::Tooltip, None) => family.iter().any(touches) && !rivals.iter().any(touches),
                _ => false,
            };
            if belongs {
                family.push(surface);
            } else if surface.kind != Kind::Shell {
                rivals.push(surface);
            }
        }
        Ok(family)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn surface(id: u32, pid: u32, kind: Kind, owner: Option<u32>) -> Surface {
        let bounds = Rect::new(0, 0, 100, 100);
        let window = Window { id, pid: Some(pid), app: format!("app{pid}"), title: format!("Title {id}"), bounds };
        Surface { window, kind, owner, ..Default::default() }
    }

    fn follow(stack: Vec<Surface>, known: &[u32]) -> Result<u32> {
        let current = surface(1, 10, Kind::App, None).window;
        Stack(stack).follow(&current, known, |child, parent| child == parent + 1).map(|window| window.id)
    }

    #[test]
    fn the_front_window_is_never_clicker_its_terminal_or_a_dock() {
        let kinds = [Kind::Shell, Kind::Clicker, Kind::Terminal, Kind::Menu, Kind::App];
        let stack = Stack((1..).zip(kinds).map(|(id, kind)| surface(id, id, kind, None)).collect());
        assert_eq!(stack.target(None).unwrap().id, 5);
        assert!(stack.target(Some("Title 2")).unwrap_err().to_string().contains("[\"Title 5\"]"));
        assert!(matches!(stack.family(3), Err(Error::WindowGone)));
    }

    #[test]
    fn a_whole_title_beats_a_part_of_one() {
        let stack = Stack(vec![surface(12, 1, Kind::App, None), surface(1, 1, Kind::App, None)]);
        assert_eq!(stack.target(Some("title 1")).unwrap().id, 1);
        assert_eq!(stack.target(Some("title")).unwrap().id, 12);
    }

    #[test]
    fn a_run_follows_only_what_its_app_brings_up() {
        let app = |id, pid| surface(id, pid, Kind::App, None);
        assert_eq!(follow(vec![app(2, 10), app(1, 10)], &[1]).unwrap(), 2);
        assert_eq!(follow(vec![app(2, 11), app(1, 10)], &[1]).unwrap(), 2);
        assert_eq!(follow(vec![app(2, 10), app(1, 10)], &[1, 2]).unwrap(), 1);
        assert_eq!(follow(vec![app(2, 50), app(1, 10)], &[1]).unwrap(), 1);
        assert_eq!(follow(vec![app(2, 50), app(3, 10)], &[1, 2, 3]).unwrap(), 3);
        assert!(matches!(follow(vec![app(2, 50)], &[1]), Err(Error::WindowGone)));
        let dialog = Surface { modal: true, ..surface(2, 50, Kind::App, Some(1)) };
        assert_eq!(follow(vec![dialog, app(1, 10)], &[1, 2]).unwrap(), 2);
    }

    #[test]
    fn a_popup_belongs_to_one_window_only() {
        let stack = Stack(vec![
            surface(5, 20, Kind::Menu, None),
            surface(4, 10, Kind::Menu, None),
            surface(3, 10, Kind::Menu, Some(1)),
            surface(2, 10, Kind::App, None),
            surface(1, 10, Kind::App, None),
        ]);
        let family = |id| stack.family(id).unwrap().iter().map(|surface| surface.window.id).collect::<Vec<_>>();
        assert_eq!((family(1), family(2)), (vec![1, 3], vec![2]));
    }
}
