//! Turns a decided step into input. No model takes part here.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use clicker_desktop::{Button, Input};
use clicker_screen::{Flag, Item, Kind, Point, Rect, Role, State};
use regex::Regex;

use super::{Step, stepper};
use crate::hands::Hands;
use crate::text::tidy;
use crate::{Perception, Result};

/// What one notch of the wheel usually scrolls by.
const NOTCH: i32 = 120;
const WAIT: Duration = Duration::from_secs(1);
const READ_BACK_LIMIT: Duration = Duration::from_secs(3);

/// Sends the step's input to the window in `seen`. Returns the problem, if the action did not take.
pub fn perform(hands: &Hands, seen: &Perception, state: &State, step: &Step) -> Result<Option<String>> {
    let scene = &seen.observation.scene;
    let (window, item) = (&scene.window, step.item.as_ref());
    let Some(placement) = scene.placement else { return Ok(Some("a picture cannot be acted on".into())) };
    let send = |input| hands.send(window, &input);
    let aim = |item: &Item| placement.to_desk(item.bounds.centre());
    let click = |item, button, count, extend| send(Input::Click { at: aim(item), button, count, extend });
    let scroll = |direction: i32| {
        let (at, height) = scroll_point(seen);
        let notches = (f64::from(height) * 0.75 / placement.scale) as i32 / NOTCH;
        send(Input::Scroll { at: placement.to_desk(at), down: direction * notches.max(1), right: 0 })
    };
    match (step.kind, item, item.and_then(|item| seen.node_of(item)), &step.text) {
        (Kind::ClickItem, Some(item), ..) => click(item, Button::Left, 1, adds_to_selection(item, state))?,
        (Kind::DoubleClickItem, Some(item), ..) => click(item, Button::Left, 2, false)?,
        (Kind::RightClickItem, Some(item), ..) => click(item, Button::Right, 1, false)?,
        (Kind::HoverItem, Some(item), ..) => send(Input::Move(aim(item)))?,
        (Kind::PressOffscreen, _, Some(node), _) => {
            send(Input::Reveal(node.handle.clone()))?;
            send(Input::Press(node.handle.clone()))?;
        }
        (Kind::TypeText, Some(Item { role: Role::Slider, .. }), Some(node), Some(text)) => {
            return stepper::step_to(hands, window, &node.handle, text);
        }
        (Kind::TypeText | Kind::TypeEmail, Some(field), Some(node), Some(text)) => {
            // A document is added to, never replaced. In a one-line field a line break would submit the form.
            let is_document = field.is(Flag::Multiline);
            let text = if is_document { text.replace(|c: char| c.is_control() && c != '\n', " ") } else { tidy(text) };
            if !is_document {
                hands.press(window, "mod+a")?;
            }
            send(Input::Type(text.clone()))?;
            return match read_back(hands, &node.handle, &text)? {
                Some(_) if field.role == Role::SpinButton => stepper::step_to(hands, window, &node.handle, &text),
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

fn read_back(hands: &Hands, field: &clicker_screen::Handle, typed: &str) -> Result<Option<String>> {
    let deadline = Instant::now() + READ_BACK_LIMIT;
    // Fields add their own punctuation, as to a phone number.
    let holds =
        |value: &str| tidy(value).contains(&tidy(typed)) || crate::text::squash(value) == crate::text::squash(typed);
    loop {
        match hands.desktop.value(field).ok().flatten() {
            Some(value) if holds(&value) => return Ok(None),
            Some(value) if Instant::now() > deadline => {
                return Ok(Some(format!("the field holds '{}' instead", crate::text::shorten(&value, 80))));
            }
            None if Instant::now() > deadline => return Ok(Some("the field could not be read back".into())),
            _ => hands.kill.sleep(Duration::from_millis(20))?,
        }
    }
}

/// In a list that allows several, a click adds to the selection. In a file manager, though, what somebody else had
/// selected would share the fate of the run's pick, so there the run's first click starts afresh.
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
    item.is(Flag::Multiselect) && (state.url.is_some() || selection.any(is_own))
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
        .filter(|item| !item.bounds.is_empty())
        .filter_map(|item| pane_hiding(item.node? as usize));
    let panes = tree.nodes.iter().filter(|node| matches!(node.role, Role::Document | Role::ScrollPane));
    let panes = panes.filter_map(|node| node.bounds.intersection(frame));
    let popup = scene.popups.last().copied().filter(|popup| popup.height > NOTCH);
    let pane =
        popup.or(hiding.max_by_key(|pane| pane.area())).or(panes.max_by_key(|pane| pane.area())).unwrap_or(frame);

    let turns = |item: &Item| matches!(item.role, Role::Dropdown | Role::Slider | Role::SpinButton | Role::Tab);
    let spots = [4, 6, 2, 7, 1].map(|eighths| Point::new(pane.x + pane.width * eighths / 8, pane.centre().y));
    let is_free = |spot: &Point| !seen.items.iter().any(|item| turns(item) && item.bounds.contains(*spot));
    (spots.into_iter().find(is_free).unwrap_or(Point::new(pane.x + 2, pane.centre().y)), pane.height)
}

/// The step's target in a newer look at the window, if it is still the same thing in the same place.
pub fn find_again(step: &Step, then: &Perception, now: &Perception) -> Result<Option<Item>, &'static str> {
    static CLOCK: LazyLock<Regex> = LazyLock::new(|| Regex::new("[0-9]+:[0-9:]+").expect("the pattern is valid"));
    let (before, after) = (&then.observation.scene, &now.observation.scene);
    if (&before.url, before.window.id) != (&after.url, after.window.id) {
        return Err("the page changed before the action");
    }
    let identity =
        |item: &Item| (CLOCK.replace_all(&item.option_text(), "").into_owned(), item.bounds, item.is(Flag::Covered));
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
