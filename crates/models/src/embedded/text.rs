//! What stands in for a writer: text to type, and the lines that answer a goal. Both go by words alone.

use clicker_screen::{Item, State};

use super::evidence;
use super::intent::{Act, Entry};
use super::lexicon::Rank;
use super::progress::Progress;
use super::scene::Scene;
use super::seen::Seen;
use super::values::OWN_EMAIL;
use super::when;
use super::words::Words;

const MAX_LINES: usize = 5;

/// What to type into the focused field: from the goal, the screen or a reply of the user's.
pub fn field_text(state: &State) -> Option<String> {
    let scene = Scene::new(state, None);
    let field = Seen::new(state.focused_field()?, false);
    let progress = Progress::of(&scene);
    // Without embeddings an earlier click may not be recognised, so what was typed is told from the history alone.
    let mut typed: Vec<_> =
        state.history.iter().filter(|past| past.problem.is_none()).flat_map(|past| &past.text).collect();
    let mut is_open = |at: usize, entry: &Entry| {
        let done = typed.iter().position(|&text| Some(text) == entry.text.as_ref());
        let is_typed = entry.field.rank != Some(Rank::All) && done.map(|done| typed.remove(done)).is_some();
        !is_typed && at >= progress.met
    };
    let entries = progress.intents.iter().enumerate().filter_map(|(at, intent)| Some((at, intent.entry.as_ref()?)));
    let open: Vec<_> = entries.filter(|&(at, entry)| is_open(at, entry)).map(|(_, entry)| entry).collect();
    let names_it = |entry: &&&Entry| !entry.field.names.is_empty() && scene.fit(&entry.field, &field).name > 0.9;
    let given = open.iter().find(names_it).or(open.first()).and_then(|entry| entry.text.as_ref());
    let given = given.map(|text| when::as_typed(text, field.item, state));
    let reply = state.replies.iter().rfind(|reply| field.label.share_in(&Words::new(&reply.question)) > 0.7);
    given.filter(|text| text != OWN_EMAIL).or_else(|| Some(reply?.answer.clone()))
}

/// The lines on the screen that say most of what the goal speaks of, each with its row, in reading order.
pub fn bearing_lines(state: &State) -> Vec<String> {
    let goal = Words::new(&state.goal);
    let line = |item: &Item| {
        let mut level: Vec<_> = state.items.iter().filter(|other| other.bounds.is_level_with(item.bounds)).collect();
        level.retain(|other| other.index == item.index || item.row.contains(&other.text));
        level.sort_by_key(|other| other.bounds.x);
        // The rest of a card is not on its line.
        let rest = item.row.iter().filter(|&text| level.iter().all(|other| other.text != *text));
        let parts = level.iter().flat_map(|other| [&other.text].into_iter().chain(&other.value)).chain(rest);
        parts.filter(|part| !part.is_empty()).cloned().collect::<Vec<_>>().join("  ")
    };
    // "Which is the cheapest?" is answered by a line that has none of its words.
    let scene = Scene::new(state, None);
    let asked = Progress::of(&scene).intents.pop().filter(|last| last.act == Act::Read).and_then(|last| last.target);
    let ranked = asked.filter(|target| target.rank.is_some()).map(|target| evidence::best(&target, &[], &scene));
    if let Some((seen, _)) = ranked.as_ref().and_then(|best| best.first()) {
        return vec![line(seen.item)];
    }
    let bearing =
        |item: &Item| goal.share_in(&Words::new(&format!("{} {}", item.text, item.value.as_deref().unwrap_or(""))));
    let mut lines: Vec<_> =
        state.items.iter().filter(|item| item.in_content).map(|item| (bearing(item), item)).collect();
    let best = lines.iter().map(|&(bearing, _)| bearing).fold(0.0, f64::max);
    lines.retain(|&(bearing, _)| bearing > 0.1 && bearing >= best / 2.0);
    lines.sort_by(|a, b| b.0.total_cmp(&a.0));
    lines.truncate(MAX_LINES);
    lines.sort_by_key(|(_, item)| item.index);
    let mut lines: Vec<_> = lines.into_iter().map(|(_, item)| line(item)).collect();
    lines.dedup();
    lines
}
