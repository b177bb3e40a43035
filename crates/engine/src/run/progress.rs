//! Whether the run is getting anywhere. The next capture is the only witness of an action.

use std::collections::{BTreeSet, HashSet};

use clicker_screen::{Flag, Item, Kind, Past, Rect, Role};

use super::{Stalls, Step};
use crate::Perception;

const MAX_UNCHANGED: u32 = 3;
const MAX_REPEATED: u32 = 2;
/// A classifier is told of this many actions at most, so that a long run's steps do not keep growing.
const MAX_HISTORY: usize = 100;

/// What makes a screen this screen.
#[derive(Debug, Clone, PartialEq)]
pub struct Signature {
    app: String,
    page: String,
    /// Each with its height on the screen, so that scrolling changes them all.
    lines: HashSet<(String, i32)>,
    /// The texts in the page that the tree gives, which unlike those of OCR are the same at every look.
    told: HashSet<String>,
    /// Each control's place, state and value. Not its text, which may be a clock.
    controls: BTreeSet<String>,
    focus: Option<(i32, i32)>,
}

impl Signature {
    pub fn of(perception: &Perception) -> Self {
        let scene = &perception.observation.scene;
        let state = |item: &Item| {
            let flags = [Flag::Checked, Flag::Selected, Flag::Expanded].map(|flag| item.is(flag));
            let value = item.value.as_ref().filter(|_| item.role.holds_value());
            let is_usable =
                item.in_content && item.role.is_control() && !item.is(Flag::Disabled) && !item.is(Flag::Offscreen);
            let (role, Rect { x, y, .. }) = (item.role, item.bounds);
            (is_usable || value.is_some() || flags.contains(&true))
                .then(|| format!("{role} {x} {y} {flags:?} {value:?}"))
        };
        // A browser's tabs change their names by themselves, and `page` already says which is in front.
        let lines = perception.items.iter().filter(|item| item.in_content || item.role != Role::Tab);
        Self {
            app: scene.window.app.clone(),
            page: scene.url.clone().unwrap_or_else(|| scene.window.title.clone()),
            lines: lines.map(|item| (item.text.clone(), item.bounds.centre().y / 4)).collect(),
            told: perception
                .items
                .iter()
                .filter(|item| item.in_content && item.node.is_some())
                .map(|item| item.text.clone())
                .collect(),
            controls: perception.items.iter().chain(&perception.offscreen).filter_map(state).collect(),
            focus: perception
                .items
                .iter()
                .find(|item| item.is(Flag::Focused))
                .map(|item| (item.bounds.x, item.bounds.y)),
        }
    }

    /// Whether the one line that may differ is an answer to an action on the item: a message in new words, or a change
    /// on the item's own line, as of the count between − and +. A clock is neither.
    fn answers(&self, item: Rect, before: &Self) -> bool {
        let words = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
        let is_new = |text: &str| before.lines.iter().all(|(old, _)| words(old) != words(text));
        let is_level = |line: i32| (item.y..item.bottom()).contains(&(4 * line));
        let mut new = self.lines.difference(&before.lines).filter(|(text, _)| self.told.contains(text));
        self.is_same_as(before) && new.any(|(text, line)| is_new(text) || is_level(*line) && !text.contains(':'))
    }

    /// One line may differ, such as a clock, if it is at most a tenth of them.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let differing = self.lines.difference(&other.lines).count().max(other.lines.difference(&self.lines).count());
        let is_same_text = differing == 0 || (differing == 1 && self.lines.len().max(other.lines.len()) >= 10);
        is_same_text
            && (&self.app, &self.page, &self.controls, self.focus)
                == (&other.app, &other.page, &other.controls, other.focus)
    }
}

#[derive(Default)]
pub struct Progress {
    /// Each action with the screen that it was taken on.
    taken: Vec<(Signature, Past)>,
    pub stalls: Stalls,
    /// Whether the latest action, and whether any, did more than move the focus.
    pub last_had_effect: bool,
    pub any_had_effect: bool,
    /// The pages of each stall so far.
    stalled_on: Vec<BTreeSet<String>>,
}

impl Progress {
    /// Returns whether the step changed the screen.
    pub fn record(&mut self, before: Signature, step: &Step, after: &Signature) -> bool {
        let place = step.item.as_ref().map(|item| item.bounds).or((step.kind == Kind::PressEnter).then(Rect::default));
        let answered = place.is_some_and(|place| step.acted && after.answers(place, &before));
        let changed = answered || !before.is_same_as(after);
        self.last_had_effect = Signature { focus: after.focus, ..before.clone() } != *after;
        self.any_had_effect |= self.last_had_effect;
        let Step { kind, item, text, problem, .. } = step.clone();
        let past = Past { kind, item, text, problem, changed, on_this_screen: false };
        let repeated = !answered
            && self.taken.iter().any(|(screen, earlier)| is_same_action(earlier, &past) && screen.is_same_as(&before));
        self.stalls = Stalls {
            unchanged: if changed { 0 } else { self.stalls.unchanged + 1 },
            repeated: if repeated { self.stalls.repeated + 1 } else { 0 },
        };
        self.taken.push((before, past));
        self.taken.drain(..self.taken.len().saturating_sub(MAX_HISTORY));
        changed
    }

    pub fn history(&self, now: &Signature) -> Vec<Past> {
        self.taken
            .iter()
            .map(|(screen, past)| Past { on_this_screen: screen.is_same_as(now), ..past.clone() })
            .collect()
    }

    pub fn is_stalled(&self) -> bool {
        self.stalls.unchanged >= MAX_UNCHANGED || self.stalls.repeated >= MAX_REPEATED
    }

    /// Notes a stall, and returns whether it is the third among the same pages.
    pub fn is_stuck(&mut self) -> bool {
        let latest = self.taken.iter().rev().take(MAX_UNCHANGED as usize);
        let pages: BTreeSet<_> = latest.map(|(screen, _)| screen.page.clone()).collect();
        let earlier = self.stalled_on.iter().filter(|earlier| !earlier.is_disjoint(&pages)).count();
        self.stalled_on.push(pages);
        earlier >= 2
    }
}

fn is_same_action(a: &Past, b: &Past) -> bool {
    let place = |past: &Past| past.item.as_ref().map(|item| item.bounds);
    (a.kind, &a.text, place(a)) == (b.kind, &b.text, place(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn screen(lines: usize, clock: &str, top: i32) -> Signature {
        let lines = (1..lines).map(|n| format!("line {n}")).chain([clock.to_owned()]).zip((top..).step_by(5)).collect();
        Signature {
            app: "Browser".into(),
            page: "a".into(),
            lines,
            told: HashSet::new(),
            controls: BTreeSet::new(),
            focus: None,
        }
    }

    #[test]
    fn one_line_in_ten_or_more_may_differ() {
        assert!(screen(10, "10:00", 0).is_same_as(&screen(10, "10:01", 0)));
        assert!(!screen(9, "10:00", 0).is_same_as(&screen(9, "10:01", 0)));
    }

    #[test]
    fn a_message_or_a_count_beside_the_target_answers_an_action_and_a_clock_does_not() {
        let answers = |was: &str, now: &str, y| {
            let after = Signature { told: [now.to_owned()].into(), ..screen(10, now, 0) };
            after.answers(Rect::new(0, y, 20, 20), &screen(10, was, 0))
        };
        assert!(answers("Ready", "Saved", 0) && answers("1", "2", 170));
        assert!(!answers("1", "2", 0) && !answers("10:00", "10:01", 170));
    }

    #[test]
    fn scrolling_or_a_controls_state_always_makes_a_new_screen() {
        let before = screen(200, "10:00", 0);
        assert!(!before.is_same_as(&screen(200, "10:00", 2)));
        assert!(!before.is_same_as(&Signature { controls: ["ticked".into()].into(), ..before.clone() }));
    }
}
