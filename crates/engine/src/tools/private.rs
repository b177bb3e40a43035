//! What an agent is kept out of: the user's clipboard, and fields for passwords, cards and one-time codes.

use std::collections::BTreeMap;
use std::time::Duration;

use clicker_desktop::{Address, Chord, Clipboard};
use clicker_screen::{Flag, Handle, Item, Node, Role};
use clicker_vision::guard::{Guard, MASK, is_private_field};

use super::{Refusal, Result};
use crate::Perception;

/// How long a busy app gets to copy, paste or move its focus, after the screen has settled.
pub const PATIENCE: Duration = Duration::from_secs(2);
/// More words than this are a sentence about a password, not a prompt for one.
const MAX_PROMPT_WORDS: usize = 6;
/// More bytes than this are a document, whose words must not all be masked from then on.
const MAX_SECRET: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeyUse {
    Copy,
    Paste,
    Character,
    Other,
}

impl KeyUse {
    pub fn of(chord: &Chord) -> Self {
        let name = chord.to_string();
        let (held, key) = name.rsplit_once('+').unwrap_or(("", &name));
        let is_command = held.contains("ctrl") || held.contains("meta");
        match key {
            "c" | "x" | "insert" if is_command && !(key == "insert" && held.contains("shift")) => Self::Copy,
            "delete" if held == "shift" => Self::Copy,
            "v" if is_command => Self::Paste,
            "insert" if held.contains("shift") => Self::Paste,
            _ if !is_command && (key.chars().count() == 1 || matches!(key, "space" | "plus" | "minus")) => {
                Self::Character
            }
            _ => Self::Other,
        }
    }

    pub fn enters_text(self) -> bool {
        matches!(self, Self::Paste | Self::Character)
    }
}

pub struct PrivateClipboard {
    address: Address,
    /// Kept once connected, since on X11 what was put back lasts only as long as whoever put it there.
    users: Option<Clipboard>,
    text: Option<String>,
    is_paste_only: bool,
}

impl PrivateClipboard {
    pub fn new(address: Address) -> Self {
        Self { address, users: None, text: None, is_paste_only: false }
    }

    pub fn set(&mut self, text: String) {
        (self.text, self.is_paste_only) = (Some(text), false);
    }

    pub fn read(&self) -> Result<&String> {
        if self.is_paste_only { Err(Refusal::PasteOnly) } else { self.text.as_ref().ok_or(Refusal::NothingToPaste) }
    }

    /// Judges what was just copied by the item that was clicked or had the focus. A secret is made known to the
    /// guard, so that it stays masked wherever it is pasted.
    pub fn copied_from(&mut self, source: Option<(&Item, &Perception)>, guard: &Guard) -> Result<()> {
        self.is_paste_only = false;
        let (Some(text), Some((item, seen))) = (&self.text, source) else { return Ok(()) };
        // A bare "Copy" is explained by its row.
        let row = item.row.iter().filter(|_| !item.text.contains(' '));
        let labels: Vec<_> = [&item.text].into_iter().chain(row).collect();
        self.is_paste_only = seen.is_private(item) || labels.iter().any(|label| is_prompt(label));
        if text.len() > MAX_SECRET || text.trim().contains('\n') {
            return Ok(());
        }
        let labelled: BTreeMap<_, _> = labels.into_iter().map(|label| (label.clone(), text.clone())).collect();
        if self.is_paste_only || guard.text(&labelled)?.values().any(|masked| masked == MASK) {
            guard.keep_secret(text);
        }
        Ok(())
    }

    /// Any input may press a copy button, so whatever is copied during one is taken. Returns how many characters.
    pub fn around(&mut self, purpose: KeyUse, input: impl FnOnce() -> Result<()>) -> Result<Option<usize>> {
        let users = match &mut self.users {
            Some(users) => users,
            none => none.insert(Clipboard::connect(&self.address)?),
        };
        if purpose == KeyUse::Paste {
            return users.lend(self.text.as_ref().ok_or(Refusal::NothingToPaste)?, PATIENCE, input)?.map(|()| None);
        }
        let (sent, copied) = users.catch(if purpose == KeyUse::Copy { PATIENCE } else { Duration::ZERO }, input)?;
        sent.map(|()| copied.map(|text| self.text.insert(text).chars().count()))
    }
}

/// The label of the private field that has the keyboard. Where the tree does not say what has it, as in a terminal,
/// any prompt for a secret in the window counts.
pub fn field_in_focus(seen: &Perception) -> Option<String> {
    let focused: Vec<_> = focused(seen).collect();
    if focused.is_empty() {
        return seen.items.iter().map(|item| &item.text).find(|text| is_prompt(text)).cloned();
    }
    focused.into_iter().filter(|(_, node)| node.is(Flag::Editable) || node.role.holds_value()).find_map(|(at, node)| {
        let item = seen.items.iter().chain(&seen.offscreen).find(|item| item.node == Some(at));
        let label = item.map_or(&node.name, |item| &item.text);
        is_private_field(node, label).then(|| label.clone())
    })
}

fn is_prompt(text: &str) -> bool {
    text.split_whitespace().count() <= MAX_PROMPT_WORDS && is_private_field(&Node::default(), text)
}

pub fn focus(seen: &Perception) -> Option<&Handle> {
    focused(seen).last().map(|(_, node)| &node.handle)
}

fn focused(seen: &Perception) -> impl Iterator<Item = (u32, &Node)> {
    let is_opaque = |node: &Node| matches!(node.role, Role::Terminal | Role::Canvas | Role::Window);
    (0..).zip(&seen.observation.scene.tree.nodes).filter(move |(_, node)| node.is(Flag::Focused) && !is_opaque(node))
}

/// Splits after the first key that may move the focus, so that the field after it is checked in turn.
pub fn up_to_focus_change<'a>(text: &'a str, seen: &Perception) -> (&'a str, &'a str) {
    let is_document = focused(seen).any(|(_, node)| node.is(Flag::Multiline));
    // In a browser, Tab leaves even a text area.
    let keeps_tabs = is_document && seen.observation.scene.url.is_none();
    let moves_focus = |key| (key == '\t' && !keeps_tabs) || (key == '\n' && !is_document);
    text.split_at(text.find(moves_focus).map_or(text.len(), |at| at + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_paste_and_of_a_character_enters_text() {
        let enters_text = |keys: &str| KeyUse::of(&keys.parse().unwrap()).enters_text();
        assert!(["mod+v", "Ctrl+Shift+V", "cmd+v", "a", "shift+7", "space", "+"].into_iter().all(enters_text));
        assert!(!["mod+a", "mod+c", "tab", "enter", "alt+left", "ctrl++"].into_iter().any(enters_text));
    }
}
