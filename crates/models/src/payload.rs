//! A state put into words and questions, as a System One classifier is sent it and as people are shown it.

use std::collections::HashSet;

use clicker_screen::{Item, Kind, Past, Source, State};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const RECENT_ACTIONS: usize = 8;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename = "choice")]
pub struct Question {
    pub instructions: String,
    /// Order matters to the model.
    pub criteria: IndexMap<String, String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Payload {
    pub state: Value,
    /// `kind`, `item`, `site` and `offscreen`, each only if it has an option.
    pub questions: IndexMap<String, Question>,
}

impl Payload {
    /// No list of items is longer than `max_options`.
    pub fn new(state: &State, max_options: usize) -> Self {
        let numbered = |items| {
            let offered = most_relevant(state, items, max_options);
            offered.into_iter().map(|item| (item.index.to_string(), item.option_text())).collect()
        };
        let kinds = state.kinds.iter().map(|&kind| (kind.to_string(), meaning(kind).to_owned())).collect();
        let sites = state.sites.iter().take(max_options);
        let sites = sites.map(|site| (site.name.clone(), site.url.as_ref().unwrap_or(&site.name).clone())).collect();
        let questions: [(_, _, IndexMap<_, _>); 4] = [
            ("kind", "Which one action brings the goal closest now?", kinds),
            ("item", "If the mouse is used next, on which item?", numbered(&state.items)),
            ("site", "If the browser is used next, for which site?", sites),
            ("offscreen", "If a control that is out of view is pressed next, which?", numbered(&state.offscreen)),
        ];
        let questions = questions.into_iter().filter(|(_, _, criteria)| !criteria.is_empty());
        let questions = questions
            .map(|(name, asks, criteria)| (name.to_owned(), Question { instructions: asks.to_owned(), criteria }));
        Self { state: describe(state, max_options), questions: questions.collect() }
    }
}

fn describe(state: &State, max_items: usize) -> Value {
    let recent = &state.history[state.history.len().saturating_sub(RECENT_ACTIONS)..];
    let tried = state.history.iter().filter(|past| past.on_this_screen);
    let field = state.focused_field();
    let screen = most_relevant(state, &state.items, max_items.max(255));
    json!({
        "goal": state.goal,
        "focus": state.focus,
        "user_replies": state.replies,
        "today": state.today,
        "app": state.app,
        "window": state.window,
        "url": state.url,
        "focused_field": field.map(|f| json!({"label": f.text, "placeholder": f.placeholder, "value": f.value})),
        "last_actions": recent.iter().map(Past::describe).collect::<Vec<_>>(),
        "already_tried_on_this_screen": tried.map(Past::describe).collect::<Vec<_>>(),
        "screen": screen.iter().map(|item| format!("{}. {}", item.index, item.option_text())).collect::<Vec<_>>(),
    })
}

/// The `count` items that share most words with the goal, controls before prose, still in reading order.
fn most_relevant<'a>(state: &State, items: &'a [Item], count: usize) -> Vec<&'a Item> {
    let mut kept: Vec<_> = items.iter().collect();
    if kept.len() > count {
        let wanted = words(&format!("{} {}", state.goal, state.focus.as_deref().unwrap_or_default()));
        kept.sort_by_cached_key(|item| {
            let shared = |text: &str| words(text).intersection(&wanted).count();
            let is_control = item.role.is_control();
            let score = 2 * shared(&item.text) + shared(&item.facts.join(" ")) + 3 * usize::from(is_control);
            std::cmp::Reverse((score, item.in_content, item.source != Source::Ocr))
        });
        kept.truncate(count);
        kept.sort_by_key(|item| item.index);
    }
    kept
}

fn words(text: &str) -> HashSet<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn meaning(kind: Kind) -> &'static str {
    match kind {
        Kind::ClickItem => "Click an item: press it, follow it, choose it, or put the cursor in a field",
        Kind::DoubleClickItem => "Double-click an item, as to open a file or folder",
        Kind::RightClickItem => "Right-click an item for its context menu",
        Kind::HoverItem => "Rest the pointer on an item to reveal its tip or submenu",
        Kind::PressOffscreen => "Press a control that is out of view",
        Kind::UseBrowser => "Bring up the browser on a site, when the goal is not about what is on screen",
        Kind::TypeText => "Type into the focused field, when it does not yet hold what is needed",
        Kind::TypeEmail => "Type the user's own email address into the focused field",
        Kind::PressEnter => "Press Enter to submit what was typed",
        Kind::PressEscape => "Press Escape to dismiss a menu or popup that is in the way",
        Kind::GoBack => "Go back to the previous page, when this one is a wrong turn",
        Kind::ScrollDown => "Scroll down, when what is needed is likely further below",
        Kind::ScrollUp => "Scroll up, when what is needed is likely further above",
        Kind::Wait => "Wait, when the screen is still loading",
        Kind::Done => "Stop: the screen shows that the goal has been reached",
        Kind::None => "Stop: nothing here helps with the goal",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn past_the_cap_the_items_that_bear_on_the_goal_stay_in_reading_order() {
        let texts = ["Archive", "Weather", "Monthly invoice", "News", "Print invoice"];
        let items = (1..).zip(texts).map(|(index, text)| Item { index, text: text.into(), ..Default::default() });
        let state = State { goal: "print the invoice".into(), items: items.collect(), ..Default::default() };
        let payload = Payload::new(&state, 2);
        assert_eq!(payload.questions["item"].criteria.keys().collect::<Vec<_>>(), ["3", "5"]);
        assert!(!payload.questions.contains_key("offscreen"));
    }
}
