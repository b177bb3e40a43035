//! From a perception to the state that a classifier is given: what can be done now, and what went before.

use clicker_models::{Cancel, Classifier};
use clicker_screen::{Decision, Flag, Item, Kind, Past, Probabilities, Reply, Role, Site, State};
use clicker_vision::guard::is_private_field;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use specta::Type;

use crate::settings::Settings;
use crate::{Engine, Error, Perception, Result, browser, timed};

/// All that a decision depends on besides the screen.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Context {
    pub goal: String,
    pub focus: Option<String>,
    pub replies: Vec<Reply>,
    pub history: Vec<Past>,
    /// See [`State::passed`].
    #[serde(default)]
    pub passed: Vec<Item>,
    /// The catalog, and [`browser::WRITERS_SITE`] if there is a writer.
    pub sites: Vec<Site>,
    pub has_email: bool,
}

impl Context {
    pub fn new(goal: &str, settings: &Settings) -> Result<Self> {
        if goal.trim().is_empty() {
            return Err(Error::EmptyGoal);
        }
        Ok(Self::first_step(goal, settings))
    }

    /// Unlike [`Self::new`], it allows an empty goal.
    pub(crate) fn first_step(goal: &str, settings: &Settings) -> Self {
        let (goal, sites, has_email) = (goal.trim().to_owned(), settings.sites.clone(), settings.email.is_some());
        Self { goal, sites, has_email, ..Self::default() }
    }

    /// Keeps the figures that a scroll takes out of view, so that "the cheapest" can be of a whole list.
    pub(crate) fn leave(&mut self, state: &State, by: Kind) {
        const MAX_PASSED: usize = 300;
        if !matches!(by, Kind::ScrollDown | Kind::ScrollUp | Kind::Wait) {
            return self.passed.clear();
        }
        let has_figure = |text: &String| text.contains(|c: char| c.is_ascii_digit());
        let counts = |item: &&Item| {
            let is_listed = item.row.iter().chain([&item.text]).any(has_figure) && !item.row.is_empty();
            by == Kind::ScrollDown && item.in_content && (is_listed || item.role == Role::ColumnHeader)
        };
        self.passed.extend(state.items.iter().filter(counts).map(|item| Item { facts: Vec::new(), ..item.clone() }));
        self.passed.iter_mut().for_each(|item| item.bounds.y -= 2 * state.size.height as i32);
        self.passed.drain(..self.passed.len().saturating_sub(MAX_PASSED));
    }

    pub fn state(&self, perception: &Perception) -> State {
        let scene = &perception.observation.scene;
        let asked = [self.goal.as_str()].into_iter().chain(self.replies.iter().map(|reply| reply.answer.as_str()));
        let mut state = State {
            goal: self.goal.clone(),
            focus: self.focus.clone(),
            replies: self.replies.clone(),
            today: scene.clock.now.date(),
            month_first: scene.clock.month_first,
            app: scene.window.app.clone(),
            window: scene.window.title.clone(),
            url: scene.url.clone(),
            size: scene.size,
            items: perception.items.clone(),
            offscreen: perception.offscreen.clone(),
            passed: self.passed.clone(),
            history: self.history.clone(),
            kinds: Vec::new(),
            sites: browser::sites(asked, &self.sites),
        };
        // The handle of a home-made slider takes the focus with a click, but is not in the tree to say so.
        let used = self.history.last().filter(|last| last.problem.is_none()).and_then(|last| last.item.as_ref());
        if !state.items.iter().any(|item| item.is(Flag::Focused)) {
            let is_used =
                |item: &&mut Item| item.role == Role::Slider && used.is_some_and(|used| used.bounds == item.bounds);
            state.items.iter_mut().filter(is_used).for_each(|slider| _ = slider.flags.insert(Flag::Focused));
        }
        let can_type = state.focused_field().is_some_and(|field| !perception.is_private(field));
        let offers: [(bool, &[Kind]); 8] = [
            (!state.items.is_empty(), &[Kind::ClickItem, Kind::DoubleClickItem, Kind::RightClickItem, Kind::HoverItem]),
            (!state.offscreen.is_empty(), &[Kind::PressOffscreen]),
            (true, &[Kind::UseBrowser]),
            (can_type, &[Kind::TypeText]),
            (can_type && self.has_email, &[Kind::TypeEmail]),
            (true, &[Kind::PressEnter, Kind::PressEscape]),
            (state.url.is_some(), &[Kind::GoBack]),
            (true, &[Kind::ScrollDown, Kind::ScrollUp, Kind::Wait, Kind::Done, Kind::None]),
        ];
        state.kinds = offers.into_iter().filter(|&(can, _)| can).flat_map(|(_, kinds)| kinds).copied().collect();
        state
    }
}

impl Perception {
    /// Whether this is a password, card or one-time-code field, which Clicker never types into.
    pub fn is_private(&self, field: &Item) -> bool {
        self.node_of(field).is_some_and(|node| is_private_field(node, &field.text))
    }

    pub fn node_of(&self, item: &Item) -> Option<&clicker_screen::Node> {
        self.observation.scene.tree.nodes.get(item.node? as usize)
    }
}

/// The item or off-screen control that `kind` would land on, by the decision's answers.
pub fn target<'a>(state: &'a State, decision: &Decision, kind: Kind) -> Option<&'a Item> {
    let numbered = |list: &'a [Item]| {
        let index: u32 = decision.probabilities.target_of(kind)?.pick()?;
        list.iter().find(|item| item.index == index)
    };
    match kind {
        Kind::PressOffscreen => numbered(&state.offscreen),
        Kind::TypeText | Kind::TypeEmail => state.focused_field(),
        _ => numbered(&state.items).filter(|_| kind.aims_at_item()),
    }
}

/// An option's text: an item's, if it is the number of one of `items`, and else its own name.
pub fn option_in_words(option: &str, items: &[Item]) -> String {
    let item = option.parse().ok().and_then(|index: u32| items.iter().find(|item| item.index == index));
    item.map_or_else(|| option.to_owned(), Item::option_text)
}

/// Says which two options share most of the probability between them, since that looks like doubt but is not.
pub fn split_vote(state: &State, answers: &Probabilities) -> Option<String> {
    let items = if answers.kind() == Kind::PressOffscreen { &state.offscreen } else { &state.items };
    answers.target_of(answers.kind()).into_iter().chain([&answers.kind]).find_map(|distribution| {
        let [(first, p), (second, q), ..] = distribution.ranked()[..] else { return None };
        let name = |option| option_in_words(option, items);
        (p + q >= 0.7 && q >= p / 2.0)
            .then(|| format!("The vote is split: {} has {p:.2}, and {} has {q:.2}.", name(first), name(second)))
    })
}

/// What would be done first on a screen, with no run and no input.
#[derive(Debug, Clone, Serialize, Deserialize, Type)]
pub struct Preview {
    pub classifier: String,
    pub kind: Kind,
    pub item: Option<Item>,
    pub confidence: f64,
    pub decision: Decision,
    #[specta(type = specta_typescript::Unknown)]
    pub payload: Value,
    /// Which two options split the vote, if two do.
    pub split: Option<String>,
    pub decide_ms: u32,
}

impl Engine {
    /// `perception` should have been made for this goal, so that its item numbers are the ones answered with.
    pub fn preview(&self, perception: &Perception, goal: &str) -> Result<Preview> {
        let state = Context::new(goal, &self.settings)?.state(perception);
        self.ask(&*self.classifier(Cancel::never())?, perception, &state)
    }

    pub(crate) fn ask(&self, classifier: &dyn Classifier, seen: &Perception, state: &State) -> Result<Preview> {
        let screener = self.screener(seen);
        let (decision, decide_ms) = timed(|| classifier.decide(state, &screener));
        let decision = decision?;
        let kind = decision.probabilities.kind();
        Ok(Preview {
            classifier: classifier.name(),
            kind,
            item: target(state, &decision, kind).cloned(),
            confidence: decision.probabilities.confidence(),
            payload: classifier.payload(state, &screener)?,
            split: split_vote(state, &decision.probabilities),
            decision,
            decide_ms,
        })
    }
}
