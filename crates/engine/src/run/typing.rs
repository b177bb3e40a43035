//! Fills a field so that nothing else happens: no message sent, no text of the user's lost, no key in a password field.

use std::time::{Duration, Instant};

use clicker_desktop::Input;
use clicker_screen::{Flag, Item, Kind, Node, Role, State, Window};

use crate::hands::Hands;
use crate::text::{shorten, squash, tidy, words};
use crate::{Perception, Result};

const READ_BACK_LIMIT: Duration = Duration::from_secs(3);
const KEY_LIMIT: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(5);
/// How every problem begins that comes after keys were sent.
pub const NOT_TAKEN: &str = "the field";

struct Field<'a> {
    hands: &'a Hands,
    window: &'a Window,
    node: &'a Node,
}

/// Returns the problem, if the text did not arrive.
pub fn fill(
    hands: &Hands,
    seen: &Perception,
    state: &State,
    item: &Item,
    node: &Node,
    text: &str,
) -> Result<Option<String>> {
    let field = Field { hands, window: &seen.observation.scene.window, node };
    let is_document = item.is(Flag::Multiline);
    let clicked_into_it = |past: &clicker_screen::Past| {
        past.kind == Kind::ClickItem && past.item.as_ref().is_some_and(|was| was.bounds == item.bounds)
    };
    let is_part = item.role == Role::SpinButton && !item.is(Flag::Editable);
    if is_part {
        // A part of a date is overwritten by typing, and "select all" there would select the page.
    } else if !is_document || is_to_be_replaced(node, state) {
        hands.press(field.window, "mod+a")?;
    } else if state.history.last().is_some_and(clicked_into_it) {
        // That click left the caret wherever the middle of the box happened to be.
        hands.press(field.window, if cfg!(target_os = "macos") { "mod+down" } else { "mod+end" })?;
    }

    if text.is_empty() {
        if is_document && !is_to_be_replaced(node, state) {
            return Ok(Some("a document is only ever added to".into()));
        }
        hands.press(field.window, "backspace")?;
        let left = field.await_value(READ_BACK_LIMIT, |value| value.as_deref() == Some(""))?;
        return Ok(left.filter(|left| !left.is_empty()).map(|_| format!("{NOT_TAKEN} is not empty")));
    }

    let is_near_private =
        seen.items.iter().chain(&seen.offscreen).any(|other| other.takes_text() && seen.is_private(other));
    let lines: Vec<_> = match is_document {
        true => text.lines().map(|line| line.replace(char::is_control, " ")).collect(),
        false => vec![text.split(char::is_control).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")],
    };
    for (number, line) in lines.iter().enumerate() {
        if number > 0 {
            // In a chat, a plain Enter sends.
            hands.press(field.window, "shift+enter")?;
        }
        if !is_near_private {
            hands.send(field.window, &Input::Type(line.clone()))?;
        } else if !field.type_while_focused(line)? {
            return Ok(Some(format!("{NOT_TAKEN} lost the focus, so no more was typed")));
        }
        // AM and PM are told as numbers.
        if is_part && line.parse::<u32>().is_err() {
            break;
        }
        if let Some(problem) = field.read_back(&lines[..=number].join("\n"))? {
            return Ok(Some(problem));
        }
    }
    Ok(None)
}

/// A document is only ever added to. A form's text area is replaced if the goal says so.
fn is_to_be_replaced(node: &Node, state: &State) -> bool {
    let says_so = words(&state.goal)
        .iter()
        .any(|word| ["set", "change", "replace", "overwrite", "clear"].contains(&word.as_str()));
    says_so && node.attribute("tag") == Some("textarea")
}

impl Field<'_> {
    fn value(&self) -> Option<String> {
        self.hands.desktop.value(&self.node.handle).ok().flatten()
    }

    /// Returns the last value seen, once it is as wanted or time is up.
    fn await_value(&self, limit: Duration, is_wanted: impl Fn(&Option<String>) -> bool) -> Result<Option<String>> {
        let deadline = Instant::now() + limit;
        loop {
            let value = self.value();
            if is_wanted(&value) || Instant::now() > deadline {
                return Ok(value);
            }
            self.hands.kill.sleep(POLL)?;
        }
    }

    /// One key at a time, since a form may move the focus on by itself, and the next field may be a private one.
    fn type_while_focused(&self, text: &str) -> Result<bool> {
        for character in text.chars() {
            if self.hands.desktop.has_focus(&self.node.handle) == Some(false) {
                return Ok(false);
            }
            let before = self.value();
            self.hands.send(self.window, &Input::Type(character.into()))?;
            self.await_value(KEY_LIMIT, |now| *now != before)?;
        }
        Ok(true)
    }

    fn read_back(&self, typed: &str) -> Result<Option<String>> {
        // Fields add their own punctuation, as to a phone number.
        let holds = |value: &str| {
            // A month that was typed as 03 may be told as 3.
            let is_same_number = typed.parse::<u32>().is_ok_and(|number| value.parse() == Ok(number));
            tidy(value).contains(&tidy(typed)) || squash(value) == squash(typed) || is_same_number
        };
        Ok(match self.await_value(READ_BACK_LIMIT, |value| value.as_deref().is_some_and(holds))? {
            Some(value) if holds(&value) => None,
            Some(value) => Some(format!("{NOT_TAKEN} holds '{}' instead", shorten(&value, 80))),
            None => Some(format!("{NOT_TAKEN} could not be read back")),
        })
    }
}
