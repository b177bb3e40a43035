//! How one list of items differs from another, whatever their numbers.

use std::collections::HashMap;

use clicker_screen::{Flags, Item};
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Changes {
    pub appeared: Vec<Item>,
    pub gone: Vec<Item>,
    /// Before and after, for items whose state or value is another.
    pub altered: Vec<(Item, Item)>,
    /// How many others only changed place.
    pub moved: u32,
}

pub fn changes(before: &[Item], after: &[Item]) -> Changes {
    let mut unmatched: HashMap<String, Vec<&Item>> = HashMap::new();
    for item in before {
        unmatched.entry(item.label()).or_default().push(item);
    }
    let state = |item: &Item| -> (Flags, Option<String>) { (item.flags.clone(), item.value.clone()) };
    let mut changes = Changes::default();
    // Those that kept their row are paired first, so that a new "Buy" is not taken for an old one that moved.
    let mut waiting: Vec<_> = after.iter().collect();
    for must_keep_row in [true, false] {
        waiting.retain(|new| {
            let twins = unmatched.entry(new.label()).or_default();
            let Some(at) = twins.iter().position(|old| !must_keep_row || old.row == new.row) else { return true };
            let old = twins.remove(at);
            if state(old) != state(new) {
                changes.altered.push((old.clone(), (*new).clone()));
            } else if old.bounds != new.bounds {
                changes.moved += 1;
            }
            false
        });
    }
    changes.appeared = waiting.into_iter().cloned().collect();
    changes.gone = unmatched.into_values().flatten().cloned().collect();
    changes.gone.sort_by_key(|item| item.index);
    changes
}

#[cfg(test)]
mod tests {
    use clicker_screen::Flag;

    use super::*;

    #[test]
    fn twins_are_followed_by_their_rows() {
        let buy = |row: &str| Item { text: "Buy".into(), row: vec![row.into()], ..Item::default() };
        let sold_out = Item { flags: [Flag::Disabled].into(), ..buy("Quiz") };
        let found = changes(&[buy("Jazz"), buy("Quiz")], &[buy("Film"), buy("Jazz"), sold_out.clone()]);
        assert_eq!(
            found,
            Changes { appeared: vec![buy("Film")], altered: vec![(buy("Quiz"), sold_out)], ..Changes::default() }
        );
    }
}
