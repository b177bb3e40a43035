//! The one set of features that every option is scored by, and the weights that they start from.

macro_rules! features {
    ($($variant:ident $name:literal $prior:literal $meaning:literal,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Feature { $($variant),* }

        /// Each feature's name, weight before any fitting, and meaning, in the order of [`Feature`].
        pub const FEATURES: &[(&str, f64, &str)] = &[$(($name, $prior, $meaning)),*];
    };
}

features! {
    Act "act" -9.5 "acts on a target, which takes good reason",
    Name "name" 14.0 "its label has the words that the goal uses",
    Meaning "meaning" 13.0 "its label means that, beyond what the words share",
    Margin "margin" 2.0 "no other label comes near it",
    Coverage "coverage" 1.0 "its label covers all that the goal says of the step",
    Spelt "spelt" 1.5 "its label is exactly as the goal spells it",
    Misspelt "misspelt" -1.0 "its label is not quite as the goal spells it",
    Role "role" 1.5 "it is the sort of control that the goal says",
    OtherRole "other_role" -2.0 "it is another sort of control",
    Inert "inert" -3.0 "it is only text",
    Place "place" 3.0 "it is in the row or group that the goal says",
    Astray "astray" -9.0 "it belongs to something else",
    Rank "rank" 1.0 "it is the first, last, cheapest or latest, as asked",
    OtherRank "other_rank" -10.0 "it is not the first, last, cheapest or latest",
    Contrary "contrary" -7.0 "its label says otherwise",
    Focused "focused" 0.5 "it is the field that has the cursor",
    Taken "taken" -3.0 "the field is filled, or meant for another value",
    Needless "needless" -9.0 "it is already as the goal wants it",
    Tried "tried" -8.0 "it was tried, and did not help",
    Blocked "blocked" -9.0 "it is disabled, or under a popup",
    Offscreen "offscreen" -0.7 "it is out of view",
    Hidden "hidden" -3.0 "it is put away, and no scrolling would show it",
    Chrome "chrome" -2.5 "it is part of the browser, not the page",
    Doubtful "doubtful" -1.0 "its text was hard to read",
    Twin "twin" -9.0 "others are just like it, and the goal does not say which",
    Lead "lead" 12.5 "it is where the goal says that the target is",
    Explore "explore" 1.2 "it may reveal the target",
    Unseen "unseen" 5.5 "only a near miss or a hidden control has the label",
    Pursuing "pursuing" 0.7 "the goal spells the target out, or the run is under way",
    Related "related" 1.0 "what it reveals is near the target in meaning",
    Asked "asked" 6.0 "it is the key or move that the goal asks for",
    Nearer "nearer" 6.0 "it turns a calendar or a count towards the value",
    Commit "commit" 2.5 "it submits what was typed",
    Finished "finished" 5.0 "every step is met, and the screen bears it out",
    GiveUp "give_up" 0.0 "nothing here helps",
    RunnerUp "runner_up" -4.0 "another option comes before it",
}

/// The value of each feature for one option, or a weight for each.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Vector(pub [f64; FEATURES.len()]);

impl Vector {
    pub const ZERO: Self = Self([0.0; FEATURES.len()]);

    pub fn prior() -> Self {
        Self(std::array::from_fn(|at| FEATURES[at].1))
    }

    pub fn of(feature: Feature) -> Self {
        Self::ZERO.with(feature, 1.0)
    }

    pub fn with(mut self, feature: Feature, value: impl Into<f64>) -> Self {
        self.0[feature as usize] = value.into();
        self
    }

    pub fn dot(&self, other: &Self) -> f64 {
        self.0.iter().zip(&other.0).map(|(a, b)| a * b).sum()
    }
}
