//! All that a classifier is told.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Clock, Flag, Item, Kind, Size};

/// A place that `use_browser` can go.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Site {
    pub name: String,
    /// None for the page that is already open, or for an address that the writer is to supply.
    pub url: Option<String>,
}

/// An action that was taken, and what came of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct Past {
    pub kind: Kind,
    /// The item that was aimed at or typed into, as it was then.
    pub item: Option<Item>,
    /// What was typed, or the address that was opened.
    pub text: Option<String>,
    /// Whether the screen was another one afterwards.
    pub changed: bool,
    /// Why it was refused or did not take.
    pub problem: Option<String>,
    /// Whether it was taken on a screen that is the same as the present one.
    pub on_this_screen: bool,
}

impl Past {
    pub fn describe(&self) -> String {
        let mut words = self.kind.to_string();
        words.extend(self.item.iter().map(|item| format!(" {}", item.option_text())));
        words.extend(self.text.iter().map(|text| format!(" with '{text}'")));
        match &self.problem {
            Some(problem) => format!("{words}: {problem}"),
            None if !self.changed => format!("{words}: nothing changed"),
            None => words,
        }
    }
}

/// A question that the writer put to the user, with the answer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Reply {
    pub question: String,
    pub answer: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct State {
    pub goal: String,
    /// The writer's one next move, in words.
    pub focus: Option<String>,
    pub replies: Vec<Reply>,
    pub today: Date,
    /// Whether the locale reads 03/04 as the fourth of March.
    #[serde(default)]
    pub month_first: bool,
    pub app: String,
    pub window: String,
    pub url: Option<String>,
    pub size: Size,
    pub items: Vec<Item>,
    pub offscreen: Vec<Item>,
    /// Rows with figures in them that the latest scrolls took out of view, each screenful placed far above the next.
    #[serde(default)]
    pub passed: Vec<Item>,
    /// Every action so far, oldest first.
    pub history: Vec<Past>,
    /// The kinds that can run now.
    pub kinds: Vec<Kind>,
    pub sites: Vec<Site>,
}

impl State {
    pub fn clock(&self) -> Clock {
        Clock { now: self.today.into(), month_first: self.month_first }
    }

    pub fn focused_field(&self) -> Option<&Item> {
        self.items.iter().find(|item| item.is(Flag::Focused) && item.takes_text())
    }
}
