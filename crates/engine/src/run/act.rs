//! Turns a decided step into input. No model takes part here.

use std::sync::LazyLock;
use std::time::Duration;

use clicker_desktop::Error::Covered;
use clicker_desktop::{Button, Input};
use clicker_screen::{Flag, Item, Kind, Node, Point, Rect, Role, Source, State};
use regex::Regex;

use super::{Step, stepper, typing};
use crate::hands::Hands;
use crate::text::words;
use crate::{Perception, Result};

/// What one notch of the wheel usually scrolls by.
const NOTCH: i32 = 120;
const SWAP: Duration = Duration::from_millis(150);
const WAIT: Duration = Duration::from_secs(1);

/// Sends the step's input to the window in `seen`. Returns the problem, if the action did not take.
pub fn perform(hands: &Hands, seen: &Perception, state: &State, step: &Step) -> Result<Option<String>> {
    let scene = &seen.observation.scene;
    let (window, item) = (&scene.window, step.item.as_ref());
    let Some(placement) = scene.placement else { return Ok(Some("a picture cannot be acted on".into())) };
    let send = |input| hands.send(window, &input);
    let aim = |item: &Item| hands.aim_at(seen, item).map(|point| placement.to_desk(point));
    let click = |item, button, count, extend| send(Input::Click { at: aim(item)?, button, count, extend });
    let scroll = |direction: i32| {
        let list = dropped_list(state).filter(|_| scene.popups.is_empty());
        let (at, height) = list.map_or_else(|| scroll_point(seen), |list| (list.centre(), list.height));
        let notches = (f64::from(height) * 0.75 / placement.scale) as i32 / NOTCH;
        send(Input::Scroll { at: placement.to_desk(at), down: direction * notches.max(1), right: 0 })
    };
    let is_option = |node: &Node| node.role == Role::MenuItem && node.attribute("tag") == Some("option");
    let press = |node: &Node| -> Result<()> {
        send(Input::Press(node.handle.clone()))?;
        // An option that is pressed through the tree may leave its list open.
        if is_option(node) {
            hands.settle(window, None)?;
            if !hands.desktop.capture(window)?.popups.is_empty() {
                hands.press(window, "escape")?;
            }
        }
        Ok(())
    };
    match (step.kind, item, item.and_then(|item| seen.node_of(item)), &step.text) {
        // Where a browser had to move a dropdown's list, its tree still says the old places. OCR has not seen this one there.
        (Kind::ClickItem, Some(Item { role: Role::MenuItem, source: Source::Ax, .. }), Some(node), _)
            if is_option(node) =>
        {
            press(node)?
        }
        // The last entry that a list shows may be cut off by its edge.
        (Kind::ClickItem, Some(item), Some(node), _)
            if item.source == Source::Ax
                && !item.is(Flag::Multiselect)
                && dropped_list(state).is_some_and(|list| list.bottom() == item.bounds.bottom()) =>
        {
            send(Input::Reveal(node.handle.clone()))?;
            press(node)?;
        }
        (Kind::ClickItem, Some(item), ..) => {
            // An icon that swaps its picture under the pointer takes no click until the new one is there.
            if item.role == Role::Image {
                send(Input::Move(aim(item)?))?;
                hands.kill.sleep(SWAP)?;
            }
            click(item, Button::Left, 1, adds_to_selection(item, state))?
        }
        (Kind::DoubleClickItem, Some(item), ..) => {
            // Straight after another on the same spot, it would count as a third and a fourth click.
            if state.history.last().is_some_and(|last| last.kind == Kind::DoubleClickItem) {
                hands.kill.sleep(WAIT)?;
            }
            click(item, Button::Left, 2, false)?
        }
        (Kind::RightClickItem, Some(item), ..) => click(item, Button::Right, 1, false)?,
        (Kind::HoverItem, Some(item), ..) => send(Input::Move(aim(item)?))?,
        (Kind::PressOffscreen, _, Some(node), _) => {
            send(Input::Reveal(node.handle.clone()))?;
            press(node)?;
        }
        (Kind::TypeText, Some(Item { role: Role::Slider, value: Some(held), .. }), Some(node), Some(text))
            if node.role != Role::Slider =>
        {
            return stepper::step_unseen(hands, window, held, text);
        }
        (Kind::TypeText, Some(Item { role: Role::Slider, .. }), Some(node), Some(text)) => {
            return stepper::step_to(hands, window, &node.handle, text);
        }
        (Kind::TypeText | Kind::TypeEmail, Some(field), Some(node), Some(text)) => {
            // The parts of a date say by their placeholders that they take typing. Other spin buttons say so outright.
            let takes_keys = field.is(Flag::Editable) || field.placeholder.is_some();
            if field.role == Role::SpinButton && !takes_keys {
                return stepper::step_to(hands, window, &node.handle, text);
            }
            return match typing::fill(hands, seen, state, field, node, text)? {
                Some(_) if field.role == Role::SpinButton && field.is(Flag::Editable) => {
                    stepper::step_to(hands, window, &node.handle, text)
                }
                problem => Ok(problem),
            };
        }
        (Kind::PressEnter, ..) => hands.press(window, "enter")?,
        (Kind::PressEscape, ..) => hands.press(window, "escape")?,
        (Kind::GoBack, ..) => hands.press(window, if cfg!(target_os = "macos") { "mod+[" } else { "alt+left" })?,
        (Kind::ScrollDown, ..) => scroll(1)?,
        (Kind::ScrollUp, ..) => scroll(-1)?,
        (Kind::Wait, ..) => hands.kill.sleep(WAIT)?,
        (kind, ..) => return Ok(Some(format!("{kind} has nothing to act on"))),
    }
    Ok(None)
}

impl Hands {
    /// A point of the item where a click would reach it: its middle, or an edge that a fixed bar leaves free.
    pub fn aim_at(&self, seen: &Perception, item: &Item) -> Result<Point> {
        let (centre, reach) = (item.bounds.centre(), item.bounds.height * 3 / 8);
        // The list of a dropdown is a window of its own, of which the page's hit test knows nothing.
        let in_popup = |point: &Point| {
            item.role == Role::MenuItem && seen.observation.scene.popups.iter().any(|popup| popup.contains(*point))
        };
        let is_free = |point: &Point| {
            in_popup(point)
                || seen.node_of(item).filter(|node| node.bounds.contains(*point)).is_none_or(|node| {
                    let Rect { x, y, width, height, .. } = node.bounds;
                    let spot = (f64::from(point.x - x) / f64::from(width), f64::from(point.y - y) / f64::from(height));
                    self.desktop.is_covered(&node.handle, spot) != Some(true)
                })
        };
        let free = [0, reach, -reach].into_iter().map(|down| Point::new(centre.x, centre.y + down)).find(is_free);
        Ok(free.ok_or_else(|| Covered("something on the page lies over the target, and has to go first".into()))?)
    }
}

/// In a list that allows several, a click adds to the selection. In a file manager, though, what somebody else had
/// selected would share the fate of the run's pick, so there the run's first click starts afresh, as it does when
/// the goal wants only its picks.
fn adds_to_selection(item: &Item, state: &State) -> bool {
    let is_own = |selected: &Item| {
        state
            .history
            .iter()
            .any(|past| past.kind == Kind::ClickItem && past.item.as_ref().is_some_and(|was| was.text == selected.text))
    };
    let mut selection = state
        .items
        .iter()
        .chain(&state.offscreen)
        .filter(|other| other.is(Flag::Selected) && other.is(Flag::Multiselect));
    let is_exclusive = words(&state.goal).iter().any(|word| word == "only" || word == "just");
    item.is(Flag::Multiselect) && ((state.url.is_some() && !is_exclusive) || selection.any(is_own))
}

/// The list that the last click dropped down inside the page, if it did.
fn dropped_list(state: &State) -> Option<Rect> {
    let last =
        state.history.iter().rfind(|past| !matches!(past.kind, Kind::ScrollDown | Kind::ScrollUp | Kind::Wait))?;
    let opener = last.item.as_ref().filter(|_| last.kind == Kind::ClickItem && last.changed)?.bounds;
    let is_entry = |item: &&Item| {
        let is_under = item.bounds.y >= opener.bottom() && (item.bounds.x - opener.x).abs() <= 2 * opener.height;
        is_under && (item.is(Flag::Pressable) || item.is(Flag::Selectable)) && !item.role.is_control()
    };
    let entries: Vec<_> = state.items.iter().filter(is_entry).map(|item| item.bounds).collect();
    let list = entries.iter().copied().reduce(Rect::union)?;
    (entries.len() >= 3 && list.y - opener.bottom() <= 2 * opener.height).then_some(list)
}

/// Where to turn the wheel, and the height of what scrolls there: an open popup, else the largest pane that has
/// something out of view, else the page. Never over a control whose value the wheel would change.
pub fn scroll_point(seen: &Perception) -> (Point, i32) {
    let scene = &seen.observation.scene;
    let (tree, frame) = (&scene.tree, Rect::of(seen.observation.frame.dimensions()));
    let pane_hiding = |at: usize| {
        let hidden = tree.nodes[at].bounds.centre();
        let panes = tree.ancestors(at).map(|up| &tree.nodes[up]).filter(|up| !up.is(Flag::Offscreen));
        panes.filter(|up| !up.bounds.contains(hidden)).find_map(|up| up.bounds.intersection(frame))
    };
    let hiding = seen
        .offscreen
        .iter()
        .filter(|item| item.in_content && !item.bounds.is_empty())
        .filter_map(|item| pane_hiding(item.node? as usize));
    let panes = tree.nodes.iter().filter(|node| matches!(node.role, Role::Document | Role::ScrollPane));
    let panes = panes.filter_map(|node| node.bounds.intersection(frame));
    let popup = scene.popups.last().copied().filter(|popup| popup.height > NOTCH);
    let known = popup.or(hiding.max_by_key(|pane| pane.area()));
    let whole = known.or(panes.max_by_key(|pane| pane.area())).unwrap_or(frame);
    // A page that fills only a corner of its pane scrolls there, if at all.
    let content = seen.items.iter().filter(|item| item.in_content && item.node.is_some()).map(|item| item.bounds);
    let pane = popup.or_else(|| content.reduce(Rect::union)?.intersection(whole)).unwrap_or(whole);

    let turns = |item: &Item| matches!(item.role, Role::Dropdown | Role::Slider | Role::SpinButton | Role::Tab);
    let spots = [4, 6, 2, 7, 1].map(|eighths| Point::new(pane.x + pane.width * eighths / 8, pane.centre().y));
    let is_free = |spot: &Point| !seen.items.iter().any(|item| turns(item) && item.bounds.contains(*spot));
    (
        spots.into_iter().find(is_free).unwrap_or(Point::new(pane.x + 2, pane.centre().y)),
        if 2 * pane.height < whole.height { pane.height } else { whole.height },
    )
}

/// The step's target in a newer look at the window, if it is still the same thing in the same place.
pub fn find_again(step: &Step, then: &Perception, now: &Perception) -> Result<Option<Item>, &'static str> {
    static CLOCK: LazyLock<Regex> = LazyLock::new(|| Regex::new("[0-9]+:[0-9:]+").expect("the pattern is valid"));
    let (before, after) = (&then.observation.scene, &now.observation.scene);
    if (&before.url, before.window.id) != (&after.url, after.window.id) {
        return Err("the page changed before the action");
    }
    // A row may hold a countdown. Its name, its date and its words tell it from the others well enough.
    let identity = |item: &Item| {
        let name =
            format!("{} {:?}", item.label(), item.row.first().filter(|_| item.facts.concat().contains("in the row")));
        let facts = item.facts.concat().replace(|c: char| c.is_ascii_digit(), "");
        (CLOCK.replace_all(&name, "").into_owned(), facts, item.date, item.bounds)
    };
    let focus = |seen: &Perception| {
        seen.items.iter().find(|item| item.is(Flag::Focused)).map(|item| (item.label(), item.bounds))
    };
    let needs_focus = matches!(step.kind, Kind::TypeText | Kind::TypeEmail | Kind::PressEnter);
    if needs_focus && (focus(then) != focus(now) || before.popups != after.popups) {
        return Err("the focus moved before the action");
    }
    let Some(target) = &step.item else { return Ok(None) };
    // The same field has the focus. What OCR reads beside it changes with every blink of the caret.
    if let Some(field) =
        now.items.iter().find(|item| needs_focus && item.is(Flag::Focused) && item.value == target.value)
    {
        return Ok(Some(field.clone()));
    }
    let found = now
        .items
        .iter()
        .chain(&now.offscreen)
        .find(|item| item.role == target.role && identity(item) == identity(target));
    found.cloned().map(Some).ok_or("the target moved or changed before the action")
}
