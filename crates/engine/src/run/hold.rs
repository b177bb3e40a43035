//! A step that is held for a person, who may aim it elsewhere before they let it go.

use clicker_screen::{Kind, Probabilities, State};

use super::{Control, Event, Run, Step};
use crate::{Result, decide};

/// A kind, with the number of its item or off-screen control.
type Choice = (Kind, Option<u32>);

const NEXT_ITEMS: usize = 5;
const NEXT_KINDS: usize = 3;

impl Run<'_> {
    /// Returns the step as it is to be taken.
    pub(super) fn let_operator_review(&mut self, picked: Step, state: &State) -> Result<Step> {
        let hands_off = self.reason_to_stop(&picked).is_some();
        let Some(reason) = self.operator.reason_to_hold(&picked, state, hands_off) else { return Ok(picked) };
        self.operator.emit(Event::Paused(reason));
        let mut next = likeliest(&picked.decision.probabilities).into_iter().cycle().skip(1);
        let mut step = picked.clone();
        while let Some(control) = self.operator.wait(Some)? {
            let (choice, insists) = match control {
                Control::Step | Control::Continue => break,
                Control::Overrule { kind, item } => (Some((kind, item)), true),
                Control::Aim { kind, item } => (Some((kind, item)), false),
                Control::AimNext => (next.next(), false),
                _ => continue,
            };
            if let Some(choice) = choice {
                step = aimed(&picked, choice, state);
                step.overruled |= insists;
                self.update(|saved| *saved = step.clone())?;
            }
            if insists {
                break;
            }
        }
        self.operator.emit(Event::Resumed);
        Ok(step)
    }
}

/// With no such item, it lands where the classifier would have put that kind.
fn aimed(picked: &Step, (kind, index): Choice, state: &State) -> Step {
    let list = match kind {
        Kind::PressOffscreen => state.offscreen.as_slice(),
        kind if kind.aims_at_item() => &state.items,
        _ => &[],
    };
    let item = list.iter().find(|item| Some(item.index) == index).or(decide::target(state, &picked.decision, kind));
    let overruled = (kind, item) != (picked.kind, picked.item.as_ref());
    Step { kind, item: item.cloned(), overruled, ..picked.clone() }
}

/// The classifier's pick, then a few other items, then a few other kinds: short enough to go round with one key.
fn likeliest(answers: &Probabilities) -> Vec<Choice> {
    let picked = answers.kind();
    let on_item = if picked.aims_at_item() { picked } else { Kind::ClickItem };
    let items = answers.item.ranked().into_iter().skip(usize::from(picked.aims_at_item())).take(NEXT_ITEMS);
    let kinds = answers.kind.ranked().into_iter().filter_map(|(kind, _)| kind.parse::<Kind>().ok());
    let kinds = kinds.filter(|&kind| kind != picked && kind != on_item).take(NEXT_KINDS);
    let others = items.map(|(index, _)| (on_item, index.parse().ok())).chain(kinds.map(|kind| (kind, None)));
    [(picked, None)].into_iter().chain(others).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_round_starts_at_the_pick_and_offers_no_option_twice() {
        let item = [(1, 0.2), (2, 0.7), (3, 0.1)].into_iter().collect();
        let kind = [(Kind::ClickItem, 0.8), (Kind::Done, 0.2)].into_iter().collect();
        let mut answers = Probabilities { kind, item, ..Probabilities::default() };
        let click = |index| (Kind::ClickItem, index);
        assert_eq!(likeliest(&answers), [click(None), click(Some(1)), click(Some(3)), (Kind::Done, None)]);

        answers.kind = [(Kind::ClickItem, 0.2), (Kind::Done, 0.8)].into_iter().collect();
        assert_eq!(likeliest(&answers), [(Kind::Done, None), click(Some(2)), click(Some(1)), click(Some(3))]);
    }
}
