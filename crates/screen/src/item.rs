//! One numbered thing on the screen that can be picked.

use std::fmt;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Flag, Flags, Rect, Role};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub enum Source {
    #[default]
    #[serde(rename = "ocr")]
    Ocr,
    #[serde(rename = "ax")]
    Ax,
    #[serde(rename = "ax+ocr")]
    Both,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// A date in an item's text, or on a line beside it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct DateFact {
    pub date: Date,
    pub days_from_today: i32,
    /// It could be read day-first or month-first, and the locale decided.
    pub ambiguous: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Item {
    /// Counts from 1, in reading order.
    pub index: u32,
    pub source: Source,
    pub role: Role,
    pub text: String,
    /// The part that can be seen.
    #[serde(rename = "box")]
    pub bounds: Rect,
    /// What the fields below say, in words, where it helps to tell this item from others.
    pub facts: Vec<String>,
    pub value: Option<String>,
    pub placeholder: Option<String>,
    pub flags: Flags,
    /// The nearest texts in its row, left to right.
    pub row: Vec<String>,
    /// The name of the dialog, menu, list or section around it.
    pub group: Option<String>,
    /// Part of the page, as opposed to the browser around it. True of everything in other apps.
    pub in_content: bool,
    pub date: Option<DateFact>,
    /// Only OCR saw it, and was not sure.
    pub doubtful: bool,
    /// Its index in the tree.
    pub node: Option<u32>,
}

impl Item {
    pub fn is(&self, flag: Flag) -> bool {
        self.flags.contains(&flag)
    }

    /// Whether `type_text` can give it a value. A slider or a spin button takes a number.
    pub fn takes_text(&self) -> bool {
        (self.is(Flag::Editable) || matches!(self.role, Role::PasswordField | Role::Slider | Role::SpinButton))
            && !self.is(Flag::Disabled)
    }

    /// `button 'Buy'`
    pub fn label(&self) -> String {
        format!("{} '{}'", self.role, self.text)
    }

    /// `button 'Buy' (in the row of 'Jazz night'; top right)`, as a classifier is offered it.
    pub fn option_text(&self) -> String {
        match self.facts.as_slice() {
            [] => self.label(),
            facts => format!("{} ({})", self.label(), facts.join("; ")),
        }
    }
}
