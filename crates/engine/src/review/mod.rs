//! Going back to saved runs, with no desktop: find them, decide their steps again, compare and export them.

mod changes;
mod compare;
mod library;
mod replay;
mod report;

pub use self::changes::{Changes, changes};
pub use self::compare::{Comparison, Pair, PayloadLine, Shift, StepDifference, compare, compare_steps};
pub use self::library::{Entry, delete, list};
pub use self::replay::{Fact, Replayed, WhatIf};
