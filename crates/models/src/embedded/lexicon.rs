//! The English that goals and interfaces share. Each list is words with spaces between; `_` joins a two-word entry.

use clicker_screen::{Flag, Item, Kind, Role};

pub fn has(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| entry == word)
}

pub const DETERMINERS: &str = "the a an this that these those my your our their its any some";
pub const PRONOUNS: &str = "it them him her that this there";
pub const PREPOSITIONS: &str = "in into inside on onto at to from for of by with within under as about using via \
    beside next_to similar_to related_to near through between named called titled labeled labelled saying says reading whose which";
/// What follows one of these is a thing's name.
pub const NAMING: &str = "named called titled labeled labelled saying says reading";
/// What follows one of these is what a label means, in other words.
pub const MEANING: &str = "similar_to related_to";
pub const FILLERS: &str = "please kindly now just also finally afterwards then and i i'd we you can could would will \
    want need like to let's me try go_ahead make_sure ensure help_me after_that when_done";
/// Fillers that come last.
pub const CODAS: &str = "please thanks instead too as_well for_me when_done when_finished afterwards";
pub const IDLE: &str =
    "is are be was were and or please now below above here again shown displayed currently s me away";
pub const NEGATIONS: &str = "don't dont do_not never without";
pub const EXCEPTIONS: &str = "except but_not other_than";
pub const MONTHS: &str = "january february march april may june july august september october november december";
pub const NOTHING: &str = "nothing none";
/// What follows one of these is a part of a label.
pub const PATTERNS: &str =
    "starts_with starting_with begins_with beginning_with ends_with ending_with ending_in contains";
/// Nouns that say what sort of thing is meant, and are seldom part of its label.
pub const SORTS: &str = "item entry element widget control thing one row line result option choice setting page screen \
    file folder directory email mail message post product word text value number name box icon chapter article mode move section panel pane \
    dialog window popup form site website app tree following scroll user person";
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
pub const GRAVE: &str = "delete remove trash erase discard buy purchase pay";

/// Labels of fields that ask what kind of thing is wanted.
pub const KINDS: &str = "category genre kind type cuisine";

/// Other ways to start a clause, and what they come to. `|` parts alternatives, and `*` is a few words.
pub const IDIOMS: &[(&str, &str)] = &[
    ("get rid of", "delete"),
    ("throw away|out", "delete"),
    ("throw * away|out", "delete *"),
    ("take * out|off", "remove *"),
    ("pass|send on|along", "forward"),
    ("pass * on|along", "forward *"),
    ("write|get back to", "reply to"),
    ("never mind", "cancel"),
    ("go|scroll back up", "scroll up"),
    ("put|add me on|to", "join"),
    ("sign me up for|to", "join"),
    ("put * cart|basket", "add * cart"),
    ("stop sending|showing|getting|receiving", "disable"),
    ("opt out of", "disable"),
    ("opt in to|for", "enable"),
    ("make it", "choose"),
    ("go with|for", "choose"),
    ("use * as", "choose * as"),
    ("increase|raise|decrease|lower|reduce * to", "set * to"),
    ("switch the|my * to", "set the * to"),
    ("* is|are ticked|checked|enabled|selected", "enable *"),
    ("* is|are unticked|unchecked|disabled", "disable *"),
    ("my * is", "set * to"),
    ("* should be", "set * to"),
    ("* :", "set * to"),
];

pub const SYNONYMS: &[&str] = &[
    "delete remove trash bin erase discard clear throw",
    "close dismiss x × ✕ ✖",
    "quit exit",
    "cancel abort",
    "settings preferences options configuration prefs",
    "search find lookup magnifier",
    "new create add compose",
    "edit modify change update",
    "buy purchase order book reserve checkout",
    "ok okay confirm accept agree yes",
    "decline reject refuse deny",
    "submit send",
    "reply respond answer",
    "star favorite favourite bookmark important",
    "like heart",
    "next continue resume forward proceed > › »",
    "previous prev back < ‹ «",
    "login signin logon",
    "logout signout logoff",
    "signup register enrol join",
    "reload refresh",
    "folder directory",
    "picture image photo",
    "email mail message",
    "phone telephone mobile tel call",
    "cart basket bag",
    "increase bigger larger enlarge",
    "decrease smaller shrink reduce",
    "quantity qty amount",
    "price cost",
    "color colour",
    "username user login",
    "surname lastname",
    "zip postcode postal",
    "copy duplicate",
    "show display view",
    "help support",
    "spam junk",
    "january jan",
    "february feb",
    "march mar",
    "april apr",
    "june jun",
    "july jul",
    "august aug",
    "september sep",
    "october oct",
    "november nov",
    "december dec",
    "reset restore revert",
    "export download",
    "delivery shipping postage",
];

/// What apps keep under their usual menus and tabs.
pub const MENUS: &[(&str, &str)] = &[
    ("file", "new open save print close quit export import window tab properties create"),
    ("edit", "undo redo cut copy paste delete select preferences rename find replace"),
    ("view", "zoom show hide toolbar sidebar statusbar fullscreen sort reload mode"),
    ("search", "find replace go"),
    ("help", "about manual version"),
    ("account", "log sign logout profile billing password"),
    ("notifications", "alerts email emails sound sounds reminders"),
    ("privacy", "cookies tracking history"),
    ("appearance", "theme dark light font colour color"),
];

pub const OPPOSITES: &[(&str, &str)] = &[
    ("in", "out"),
    ("on", "off"),
    ("up", "down"),
    ("in", "up"),
    ("left", "right"),
    ("next", "previous"),
    ("first", "last"),
    ("show", "hide"),
    ("light", "dark"),
    ("large", "small"),
    ("yes", "no"),
    ("ascending", "descending"),
    ("enable", "disable"),
    ("undo", "redo"),
    ("import", "export"),
    ("upload", "download"),
];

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
    (Verb::Switch(true), "check tick enable activate turn_on switch_on turn show display expand unfold reveal allow"),
    (Verb::Switch(false), "uncheck untick disable deactivate turn_off switch_off deselect unselect hide collapse"),
    (Verb::Choose, "select choose pick highlight"),
    (Verb::Set, "set change adjust update fill fill_in fill_out complete"),
    (Verb::Write, "type enter write input put insert key_in type_in paste"),
    (Verb::Search, "search look_up filter"),
    (Verb::Locate, "find locate use look look_for scroll what what's which when where who how tell"),
    (
        Verb::Form,
        "save rename create add make reply respond forward send replace log login sign register book reserve \
        compose subscribe export name invite comment post",
    ),
    (
        Verb::Do,
        "delete remove trash archive close dismiss cancel submit confirm accept decline reject buy purchase \
        order pay star mark flag like share print download upload copy cut move undo redo zoom sort clear reset \
        refresh reload play pause stop start mute block report edit apply quit exit install uninstall empty restore \
        approve join pin unsubscribe continue finish increase decrease calculate compute multiply divide subtract dial",
    ),
];

pub fn verb(word: &str) -> Option<Verb> {
    VERBS.iter().find(|(_, words)| has(words, word)).map(|&(verb, _)| verb)
}

/// A sort of control, as people speak of it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape {
    Is(&'static [Role]),
    Field,
    Line,
    Area,
    Fold,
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
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Measure {
    Price,
    Time,
    Duration,
    Number,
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
            (Rank::Least(Measure::Price), "cheapest least_expensive lowest_price lowest_priced lowest-priced"),
            (Rank::Most(Measure::Price), "dearest priciest costliest most_expensive highest_price highest_priced"),
            (Rank::Least(Measure::Time), "earliest oldest soonest"),
            (Rank::Most(Measure::Time), "latest newest most_recent"),
            (Rank::Least(Measure::Duration), "shortest quickest fastest"),
            (Rank::Most(Measure::Duration), "longest slowest"),
            (Rank::Least(Measure::Number), "smallest lowest fewest"),
            (Rank::Most(Measure::Number), "largest biggest highest greatest"),
        ];
        let digits = ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end)?.parse::<usize>().ok());
        let nth = ORDINALS.split(' ').position(|ordinal| ordinal == word).or_else(|| digits?.checked_sub(1));
        nth.map(Self::Nth).or_else(|| RANKS.iter().find(|(_, words)| has(words, word)).map(|&(rank, _)| rank))
    }
}
