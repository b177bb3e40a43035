//! Small hand-built screens, and a run on them in which a click does what it would in any toolkit.

use std::sync::{Arc, LazyLock};

use clicker_models::{Embedded, Hub, field_text};
use clicker_screen::{Clock, Flag, Item, Kind, Past, Rect, Role, Source, State, dates};

pub static CLASSIFIER: LazyLock<Embedded> = LazyLock::new(|| {
    let hub = Hub::new(std::env::var_os("CLICKER_MODELS").map(Into::into), Arc::new(|_| {}));
    Embedded::load(&hub, None).expect("the embedding model")
});

/// One row a line, its items parted by `|`: `checkbox:Wi-Fi+checked | text_field:Name=Ada | plain text`.
/// A line that starts with `Label>` shows only while that label is the last that was clicked to open something.
pub struct Screen {
    pub state: State,
    all: Vec<(Option<String>, Item)>,
    open: Vec<String>,
}

impl Screen {
    pub fn new(goal: &str, layout: &str) -> Self {
        let mut all = Vec::new();
        for (y, line) in (0..).zip(layout.lines().map(str::trim)) {
            let (parent, line) =
                line.split_once("> ").map_or((None, line), |(parent, rest)| (Some(parent.to_owned()), rest));
            let row: Vec<_> = (0..).zip(line.split('|')).map(|(x, cell)| item(cell.trim(), x, y)).collect();
            for item in &row {
                let others = row.iter().filter(|other| other.bounds != item.bounds).map(|other| other.text.clone());
                all.push((
                    parent.clone(),
                    Item {
                        date: item.date.or(row.iter().find_map(|other| other.date)),
                        row: others.collect(),
                        node: Some(all.len() as u32),
                        ..item.clone()
                    },
                ));
            }
        }
        let state = State {
            goal: goal.to_owned(),
            app: "App".into(),
            window: "Untitled".into(),
            today: jiff::civil::date(2027, 1, 2),
            ..Default::default()
        };
        let mut screen = Self { state, all, open: Vec::new() };
        screen.show();
        screen
    }

    fn show(&mut self) {
        let shown =
            self.all.iter().filter(|(parent, _)| parent.as_ref().is_none_or(|parent| self.open.contains(parent)));
        let (hidden, visible): (Vec<_>, Vec<_>) =
            shown.map(|(_, item)| item.clone()).partition(|item| item.is(Flag::Offscreen));
        let numbered = |items: Vec<Item>| (1..).zip(items).map(|(index, item)| Item { index, ..item }).collect();
        (self.state.items, self.state.offscreen) = (numbered(visible), numbered(hidden));
        let always = "click_item double_click_item right_click_item hover_item press_enter press_escape go_back \
            scroll_down scroll_up wait done none press_offscreen use_browser";
        self.state.kinds = always.split_whitespace().map(|kind| kind.parse().unwrap()).collect();
        self.state.kinds.extend(self.state.focused_field().map(|_| Kind::TypeText));
    }

    /// What the classifier does until it stops, as `Save, type Ada, done`. A label that repeats is given with its row.
    pub fn run(&mut self) -> String {
        let mut steps = Vec::new();
        for _ in 0..24 {
            let answers = CLASSIFIER.choose(&self.state).probabilities;
            let kind = answers.kind();
            if answers.confidence() < 0.4 || matches!(kind, Kind::Done | Kind::None) {
                steps.push(if answers.confidence() < 0.4 { "unsure".into() } else { kind.to_string() });
                break;
            }
            let item = match kind {
                Kind::PressOffscreen => answers.offscreen.pick().map(|index: usize| &self.state.offscreen[index - 1]),
                Kind::TypeText => self.state.focused_field(),
                _ if kind.aims_at_item() => answers.item.pick().map(|index: usize| &self.state.items[index - 1]),
                _ => None,
            };
            let text = match kind {
                Kind::TypeText => field_text(&self.state),
                Kind::UseBrowser => answers.site.pick(),
                _ => None,
            };
            let changed = !matches!(kind, Kind::ScrollDown | Kind::ScrollUp);
            let past = Past { kind, item: item.cloned(), text, changed, problem: None, on_this_screen: false };
            steps.push(self.describe(&past));
            self.apply(past);
        }
        steps.join(", ")
    }

    fn describe(&self, past: &Past) -> String {
        let gesture = past.kind.to_string().replace("click_item", "").replace("_item", "").replace("_text", "");
        let name =
            past.item.as_ref().map(|item| match self.all.iter().filter(|(_, other)| other.text == item.text).count() {
                1 => item.text.clone(),
                _ => format!("{}@{}.{}", item.text, item.bounds.y / 30 + 1, item.bounds.x / 200 + 1),
            });
        format!("{} {}", gesture.trim_end_matches('_'), past.text.clone().or(name).unwrap_or_default())
            .trim()
            .to_owned()
    }

    fn apply(&mut self, past: Past) {
        if let Some(target) = &past.item {
            let parent = self.all[target.node.unwrap() as usize].0.clone();
            if self.all.iter().any(|(parent, _)| parent.as_ref() == Some(&target.text)) {
                self.open
                    .truncate(self.open.iter().position(|open| Some(open) == parent.as_ref()).map_or(0, |at| at + 1));
                self.open.push(target.text.clone());
            }
            for (_, item) in &mut self.all {
                let is_target = item.node == target.node;
                let mut set = |flag, on| _ = if on { item.flags.insert(flag) } else { item.flags.remove(&flag) };
                set(Flag::Focused, is_target);
                match item.role {
                    Role::Checkbox | Role::Radio if is_target => set(Flag::Checked, !target.is(Flag::Checked)),
                    Role::Tab | Role::Cell if item.role == target.role => set(Flag::Selected, is_target),
                    _ if is_target && past.kind == Kind::TypeText => item.value.clone_from(&past.text),
                    _ => {}
                }
            }
        }
        if past.kind == Kind::UseBrowser {
            self.state.url = past.text.clone();
        }
        self.state.history.push(past);
        self.show();
    }
}

fn item(cell: &str, x: i32, y: i32) -> Item {
    fn named<T: serde::de::DeserializeOwned>(name: &str) -> Option<T> {
        serde_json::from_value(name.into()).ok()
    }
    let role = cell.split_once(':').and_then(|(role, rest)| Some((named(role)?, rest)));
    let (role, mut text) = role.unwrap_or((Role::Text, cell));
    // The entries of a menu bar are narrower than those of a menu.
    let bounds = Rect::new(x * 200, y * 30, if y == 0 && role == Role::MenuItem { 60 } else { 180 }, 24);
    let mut item = Item { source: Source::Ax, role, bounds, in_content: true, ..Default::default() };
    while let Some((rest, flag)) = text.rsplit_once('+').and_then(|(rest, flag)| Some((rest, named(flag)?))) {
        item.flags.insert(flag);
        text = rest;
    }
    if let Some((label, value)) = text.split_once('=').filter(|_| role.holds_value()) {
        (text, item.value) = (label, Some(value.to_owned()));
    }
    item.flags.extend(matches!(role, Role::TextField | Role::SpinButton).then_some(Flag::Editable));
    item.date = dates::first_in(text, Clock { now: jiff::civil::date(2027, 1, 2).into(), month_first: false });
    item.flags.extend((role == Role::Cell).then_some(Flag::Selectable));
    Item { text: text.to_owned(), ..item }
}
