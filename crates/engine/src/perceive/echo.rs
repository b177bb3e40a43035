//! Drops the goal where the screen merely repeats it, as in the terminal that it was typed in: no text matches a
//! goal better than the goal does.

use super::draft::{Drafts, is_target};
use crate::text::{squash, words};

/// A goal of fewer words may be the very name of what it wants.
const SENTENCE: usize = 4;

pub fn drop(drafts: &mut Drafts, goal: &str) {
    let (is_sentence, goal) = (words(goal).len() >= SENTENCE, squash(goal));
    if goal.is_empty() {
        return;
    }
    // Joined up, because wrapping and emphasis cut one sentence into several pieces.
    let mut prose = String::new();
    let mut pieces = Vec::new();
    for (at, item) in drafts.shown().filter(|(_, item)| !is_target(item)) {
        let start = prose.len();
        prose.push_str(&squash(&item.text));
        pieces.push((at, start..prose.len()));
    }
    for (start, _) in prose.match_indices(&goal) {
        let end = start + goal.len();
        let first = pieces.partition_point(|(_, span)| span.end <= start);
        for (at, span) in pieces[first..].iter().take_while(|(_, span)| span.start < end) {
            let is_command = prose[span.start..start.max(span.start)].contains("clicker");
            let is_mostly_goal = 3 * (span.end.min(end) - span.start.max(start)) >= 2 * span.len();
            if is_command || (is_sentence && is_mostly_goal) {
                drafts.drop(*at, "only repeats the goal");
            }
        }
    }
}
