//! The English that goals and interfaces share. Each list is words with spaces between; `_` joins a two-word entry.

use clicker_screen::{Flag, Item, Kind, Role};

pub fn has(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| entry == word)
}

pub const DETERMINERS: &str = "the a an this that these those my your our their his its any some";
pub const PRONOUNS: &str = "it them him her that this there";
pub const PREPOSITIONS: &str = "in into inside on onto at to from for of by with within under as about using via \
    beside next_to similar_to related_to near through between named called titled labeled labelled saying says reading whose which";
/// What follows one of these is a thing's name.
pub const NAMING: &str = "named called titled labeled labelled saying says reading";
/// What follows one of these is what a label means, in other words.
pub const MEANING: &str = "similar_to related_to";
pub const FILLERS: &str = "please kindly now just also finally afterwards then and i i'd we you can could would will \
    i'd_like would_like how_do how_can where_can where_do i'll \
    want need to let's me try go_ahead make_sure ensure help_me after_that when_done";
/// Fillers that come last.
pub const CODAS: &str = "please thanks instead too as_well for_me when_done when_finished afterwards";
pub const IDLE: &str = "is are be was were and or please now below above here again shown displayed currently s me away \
    do does did has have much many been will what i ve he she whatever whichever only";
pub const NEGATIONS: &str = "don't dont do_not never without";
pub const EXCEPTIONS: &str = "except but_not other_than";
pub const NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve";
pub const NOTHING: &str = "nothing none";
/// What follows one of these is a part of a label.
pub const PATTERNS: &str =
    "starts_with starting_with begins_with beginning_with ends_with ending_with ending_in contains";
/// Nouns that say what sort of thing is meant, and are seldom part of its label.
pub const SORTS: &str = "item entry element widget control thing one row line result option choice setting page screen \
    file folder directory email mail message post product word text value number name box icon chapter article mode move section panel pane \
    dialog window popup form site website app tree following scroll user person task ticket record due";
/// Those of them that are also what a field asks for.
pub const FIELD_NAMES: &str = "name email message";
/// Labels that finish a form and mean nothing more.
pub const COMMITS: [&str; 6] = ["submit", "ok", "apply", "save", "confirm", "done"];
/// Labels that let changes go.
pub const DISCARDS: [&str; 3] = ["discard", "don't save", "close without saving"];
/// Labels that bring more of the same into view.
pub const PAGERS: &str = "next > › » → older more next_page load_more show_more see_more view_more read_more";
/// Labels of controls that hold further controls.
pub const DRAWERS: &str = "menu main more options advanced details actions overflow ⋮ … ☰";
/// What authors call the triangle beside a branch, which has no other name.
pub const TWISTIES: &str = "expand expandable expander collapsed twisty caret disclosure";
pub const FAILURES: &str = "error invalid failed incorrect wrong required cannot unable denied";
/// Deeds that are hard to take back.
pub const GRAVE: &str = "delete remove trash erase discard buy purchase pay order";

/// Deeds that leave a box unticked, unless its label says them too.
pub const REFUSALS: &str = "unsubscribe stop mute block decline reject hide disable remove";
/// Deeds that leave a box ticked.
pub const CONSENTS: &str = "agree accept subscribe confirm complete finish join add include keep remember";
/// Deeds that may be done to one thing several times over.
pub const ADDS: &str = "add buy order purchase";
/// What the buttons on either side of a count say, and those of a calendar.
pub const FORTH: &str = "+ ＋ plus increase increment more add next later > › » →";
pub const BACK: &str = "- − – minus decrease decrement fewer less remove previous prev earlier < ‹ « ←";

/// Labels of fields that ask what kind of thing is wanted.
pub const KINDS: &str = "category genre kind type cuisine";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Verb {
    /// Names the gesture, and the object is the control.
    Point(Kind),
    Open,
    Switch(bool),
    Choose,
    Set,
    Write,
    Search,
    /// Says where the next step happens, or asks to be shown something.
    Locate,
    Key(Kind),
    /// Likely to be a control's label, with the object saying which.
    Do,
    /// Like `Do`, and what it opens may ask for text.
    Form,
}

const VERBS: &[(Verb, &str)] = &[
    (Verb::Point(Kind::DoubleClickItem), "double-click double_click doubleclick"),
    (Verb::Point(Kind::RightClickItem), "right-click right_click"),
    (Verb::Point(Kind::HoverItem), "hover hover_over mouse_over point_at"),
    (Verb::Point(Kind::ClickItem), "click clicking press pressing hit tap push focus toggle"),
    (Verb::Key(Kind::PressEnter), "press_enter hit_enter press_return hit_return"),
    (Verb::Key(Kind::PressEscape), "press_escape hit_escape press_esc hit_esc"),
    (Verb::Key(Kind::GoBack), "go_back navigate_back"),
    (Verb::Key(Kind::ScrollDown), "scroll_down page_down"),
    (Verb::Key(Kind::ScrollUp), "scroll_up page_up"),
    (Verb::Key(Kind::Wait), "wait"),
    (Verb::Open, "open go navigate visit view see switch launch browse bring_up take_me jump head get read follow"),
    (
        Verb::Switch(true),
        "check tick enable activate turn_on switch_on turn require show display expand unfold reveal allow",
    ),
    (Verb::Switch(false), "uncheck untick disable deactivate turn_off switch_off deselect unselect hide collapse"),
    (Verb::Choose, "select choose pick highlight"),
    (Verb::Set, "set change adjust update fill fill_in fill_out complete"),
    (Verb::Write, "type enter write input put insert key_in type_in paste say"),
    (Verb::Search, "search look_up filter"),
    (Verb::Locate, "find locate use look look_for scroll what what's which when where who how tell"),
    (
        Verb::Form,
        "save rename create add make reply respond answer forward send replace log login sign register book reserve \
        compose subscribe export name invite share comment post",
    ),
    (
        Verb::Do,
        "delete remove trash archive close dismiss cancel submit confirm accept decline reject buy purchase \
        order pay star mark flag like print download upload copy cut move undo redo zoom sort clear reset \
        refresh reload play pause stop start mute block report edit apply quit exit install uninstall empty restore \
        approve check_for import customize customise manage agree skip attach assign suspend rotate bookmark duplicate postpone join pin unsubscribe continue finish increase decrease calculate compute multiply divide subtract dial",
    ),
];

pub fn verb(word: &str) -> Option<Verb> {
    VERBS.iter().find(|(_, words)| has(words, word)).map(|&(verb, _)| verb)
}

/// The verb that a word is with one inner letter left out, or two swapped. Other slips too often make another word.
pub fn misspelt_verb(word: &str) -> Option<&'static str> {
    let ends = |word: &str| (word.chars().next(), word.chars().last());
    let is_slip = |verb: &&str| {
        let is_short = verb.len() == word.len() + 1 && ends(verb) == ends(word);
        let is_swapped =
            verb.len() == word.len() && ends(verb).0 == ends(word).0 && strsim::levenshtein(verb, word) == 2;
        (is_short || is_swapped) && strsim::osa_distance(verb, word) == 1
    };
    let verbs = VERBS.iter().flat_map(|(_, verbs)| verbs.split_ascii_whitespace());
    verbs
        .filter(|verb| !verb.contains(['_', '-', '\'']))
        .find(is_slip)
        .filter(|_| word.len() > 3 && verb(word).is_none())
}

/// A sort of control, as people speak of it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape {
    Is(&'static [Role]),
    Field,
    Line,
    Area,
    Fold,
    /// The box that selects a row, and says no more.
    RowBox,
}

impl Shape {
    /// One of several values on offer.
    pub const CHOICE: Self = Self::Is(&[Role::ListItem, Role::MenuItem, Role::Radio, Role::Checkbox, Role::Cell]);
    pub const BUTTON: Self = Self::Is(&[Role::Button, Role::Toggle]);

    pub fn named(word: &str) -> Option<Self> {
        const SHAPES: &[(Shape, &str)] = &[
            (Shape::BUTTON, "button"),
            (Shape::Is(&[Role::Link]), "link hyperlink"),
            (Shape::Is(&[Role::Tab]), "tab"),
            (Shape::Is(&[Role::Radio]), "radio radio_button radiobutton"),
            (Shape::Is(&[Role::Checkbox, Role::Toggle]), "checkbox check_box tickbox tick_box toggle switch"),
            (Shape::Is(&[Role::Menu, Role::MenuItem]), "menu submenu menu_item"),
            (Shape::Is(&[Role::Dropdown, Role::List]), "dropdown drop-down drop_down combobox combo_box list listbox"),
            (Shape::Is(&[Role::SpinButton]), "spinner stepper spinbox spin_box spin_button"),
            (Shape::Is(&[Role::Slider]), "slider"),
            (Shape::Area, "textarea text_area"),
            (Shape::Line, "textbox text_box input input_box text_input"),
            (Shape::Field, "field text_field input_field textfield editor document"),
            (Shape::Fold, "expander accordion"),
        ];
        let singular = [Some(word), word.strip_suffix('s'), word.strip_suffix("es")];
        SHAPES.iter().find(|(_, words)| singular.iter().flatten().any(|word| has(words, word))).map(|&(shape, _)| shape)
    }

    pub fn fits(self, item: &Item) -> bool {
        match self {
            Self::Is(roles) => roles.contains(&item.role),
            Self::Field => item.takes_text(),
            Self::Line => item.takes_text() && !item.is(Flag::Multiline),
            Self::Area => item.takes_text() && item.is(Flag::Multiline),
            Self::Fold => item.is(Flag::Expandable),
            Self::RowBox => {
                let is_bare = |word: &str| has("select row item checkbox check", &word.to_lowercase());
                item.role == Role::Checkbox && !item.row.is_empty() && item.text.split_whitespace().all(is_bare)
            }
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Measure {
    Price,
    Time,
    Duration,
    Size,
    Weight,
    Rating,
    Number,
}

impl Measure {
    /// What a column of it may be called.
    pub fn headers(self) -> &'static str {
        match self {
            Self::Price => "price cost fare",
            Self::Duration => "duration length journey",
            Self::Size => "size amount total",
            Self::Weight => "weight mass",
            Self::Rating => "rating stars score",
            Self::Time => "year",
            Self::Number => "",
        }
    }
}

/// Which of several like things is meant.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Rank {
    /// Counts from 0.
    Nth(usize),
    Last,
    Least(Measure),
    Most(Measure),
    All,
}

impl Rank {
    pub fn named(word: &str) -> Option<Self> {
        const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth";
        const RANKS: &[(Rank, &str)] = &[
            (Rank::Nth(0), "top topmost"),
            (Rank::Last, "last final bottom"),
            (Rank::All, "all every each both everything"),
            (
                Rank::Least(Measure::Price),
                "cheapest least_expensive lowest_price lowest_priced lowest-priced lowest_cost",
            ),
            (Rank::Most(Measure::Price), "dearest priciest costliest most_expensive highest_price highest_priced"),
            (Rank::Least(Measure::Time), "earliest oldest soonest"),
            (Rank::Most(Measure::Time), "latest newest most_recent most_recently"),
            (Rank::Least(Measure::Duration), "shortest quickest fastest"),
            (Rank::Most(Measure::Duration), "longest slowest"),
            (Rank::Least(Measure::Size), "smallest"),
            (Rank::Most(Measure::Size), "largest biggest"),
            (Rank::Least(Measure::Weight), "lightest"),
            (Rank::Most(Measure::Weight), "heaviest"),
            (Rank::Least(Measure::Rating), "worst worst_rated lowest_rated lowest-rated"),
            (Rank::Most(Measure::Rating), "best best_rated top_rated highest_rated best-rated top-rated highest-rated"),
            (Rank::Least(Measure::Number), "lowest fewest least"),
            (Rank::Most(Measure::Number), "highest greatest most"),
        ];
        let digits = ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end)?.parse::<usize>().ok());
        let nth = ORDINALS.split(' ').position(|ordinal| ordinal == word).or_else(|| digits?.checked_sub(1));
        nth.map(Self::Nth).or_else(|| RANKS.iter().find(|(_, words)| has(words, word)).map(|&(rank, _)| rank))
    }
}
