//! Finds which nodes of a window are worth reading: by asking the app where it can search, else level by level.

use std::collections::{HashMap, HashSet};

use atspi::{Role, State};

use super::bus::*;
use super::read::{Reader, Toolkit};
use super::words::States;
use crate::prune::MAX_NODES;

const ALL: i32 = 1;
const ANY: i32 = 2;

const MENU_ENTRIES: [Role; 4] = [Role::Menu, Role::MenuItem, Role::CheckMenuItem, Role::RadioMenuItem];

fn bit_set(bits: impl IntoIterator<Item = u32>, words: usize) -> Vec<i32> {
    let mut set = vec![0; words];
    bits.into_iter().for_each(|bit| set[bit as usize / 32] |= 1 << (bit % 32));
    set
}

impl Reader<'_> {
    /// The nodes under `root` with any of the states, and any of the roles, in document order. No roles means all.
    fn matches(self, root: &Object, states: &[State], roles: &[Role], most: usize) -> Option<Vec<Object>> {
        let states = bit_set(states.iter().map(|&state| (state as u64).trailing_zeros()), 2);
        let test = if roles.is_empty() { ALL } else { ANY };
        let roles = bit_set(roles.iter().map(|&role| role as u32), 5);
        let (attributes, interfaces) = (HashMap::<String, String>::new(), Vec::<String>::new());
        let rule = (states, ANY, attributes, ALL, roles, test, interfaces, ALL, false);
        let (document_order, descend) = (1u32, true);
        self.bus.one(root.call(COLLECTION, "GetMatches", &(rule, document_order, most as i32, descend)))
    }

    /// The first page that is showing.
    pub fn page(self, root: &Object) -> Option<Object> {
        self.matches(root, &[State::Showing], &[Role::DocumentWeb], 1)?.pop()
    }

    /// The nodes that are drawn, if the app can search for them.
    pub fn showing(self, root: &Object) -> Option<Vec<Object>> {
        self.matches(root, &[State::Showing], &[], MAX_NODES)
    }

    /// Those again, with the controls that are not drawn among them. Entries of menus count only while one is open.
    pub fn with_hidden(self, root: &Object, showing: &[Object], menu_open: bool) -> Vec<Object> {
        // Asking for none of some roles gives wrong answers.
        let roles = (0..).map_while(|number| Role::try_from(number).ok());
        let roles: Vec<_> = roles.filter(|role| menu_open || !MENU_ENTRIES.contains(role)).collect();
        let states = [State::Showing, State::Focusable];
        let both = self.matches(root, &states, &roles, 5 * MAX_NODES).unwrap_or_default();
        let (drawn, mut all): (HashSet<_>, _) = (showing.iter().collect(), Vec::new());
        let mut rest = showing.iter();
        for object in both {
            if drawn.contains(&object) {
                all.extend(rest.by_ref().take_while(|&other| *other != object).cloned());
            }
            all.push(object);
        }
        all.extend(rest.cloned());
        all
    }

    pub fn is_drawn(self, states: &States) -> bool {
        states.has(if self.toolkit == Toolkit::Gtk4 { State::Visible } else { State::Showing })
    }

    /// The nodes that are drawn, and those again with the hidden controls beside them.
    pub fn walk(self, root: &Object) -> (Vec<Object>, Vec<Object>) {
        let (mut showing, mut all, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        let mut level = vec![root.clone()];
        while !level.is_empty() && showing.len() < MAX_NODES {
            let children =
                self.bus.ask::<Vec<Object>>(level.iter().map(|node| node.call(ACCESSIBLE, "GetChildren", &())));
            // The rows of a long list must not use up the time of all that comes after it.
            let children = children.into_iter().flatten().flat_map(|row| row.into_iter().take(MAX_NODES / 8));
            let children: Vec<_> = children.filter(|child| seen.insert(child.clone())).collect();
            let states = self.bus.ask::<States>(children.iter().map(|child| child.call(ACCESSIBLE, "GetState", &())));
            level.clear();
            for (child, states) in children.into_iter().zip(states.into_iter().map(Option::unwrap_or_default)) {
                let drawn = self.is_drawn(&states);
                level.extend(drawn.then(|| child.clone()));
                all.extend((drawn || states.has(State::Focusable)).then_some(child));
            }
            showing.extend(level.iter().cloned());
        }
        showing.truncate(MAX_NODES);
        (showing, all)
    }
}

/// The `most` hidden nodes that lie nearest to a drawn one in the document.
pub fn nearest_hidden(all: &[Object], is_drawn: impl Fn(&Object) -> bool, most: usize) -> Vec<Object> {
    let runs = all.split(is_drawn);
    let mut hidden: Vec<_> = runs
        .flat_map(|run| run.iter().enumerate().map(|(place, object)| (place.min(run.len() - place), object)))
        .collect();
    hidden.sort_by_key(|&(distance, _)| distance);
    hidden.into_iter().take(most).map(|(_, object)| object.clone()).collect()
}
