//! Controls that pay, send or delete need a person's yes, unless the person asked for just that.

use clicker_screen::{Flag, Item, Kind, Past, Role, State};

use crate::text::words;

struct Risk {
    does: &'static str,
    /// Words on a control that does it. In a goal, they also ask for it.
    on_control: &'static [&'static str],
    /// Further ways for a goal to ask for it.
    in_goal: &'static [&'static str],
}

#[rustfmt::skip]
const RISKS: [Risk; 3] = [
    Risk {
        does: "pay",
        on_control: &[
            "buy", "pay", "purchase", "checkout", "check out", "place order", "place your order", "order now",
            "confirm order", "submit order", "complete order", "confirm payment", "make payment", "submit payment",
            "book now", "donate", "transfer", "subscribe", "upgrade now", "place bid",
            "kaufen", "bezahlen", "acheter", "payer", "comprar", "pagar", "購入", "购买", "支付",
        ],
        in_goal: &["order", "book", "reserve", "renew", "payment", "bid"],
    },
    Risk {
        does: "delete",
        on_control: &[
            "delete", "remove", "erase", "trash", "discard", "uninstall", "wipe", "destroy", "clear all", "clear data",
            "clear history", "factory reset", "close account", "empty bin",
            "löschen", "supprimer", "eliminar", "borrar", "削除", "删除",
        ],
        in_goal: &["get rid", "throw", "purge", "bin", "without saving"],
    },
    Risk {
        does: "send",
        on_control: &["send", "submit", "post", "publish", "senden", "absenden", "envoyer", "enviar", "送信", "发送"],
        in_goal: &["reply", "forward", "share", "invite", "tell", "respond"],
    },
];

const AGREES: [&str; 6] = ["yes", "ok", "confirm", "continue", "proceed", "sure"];
#[rustfmt::skip]
const BEFORE_A_VERB: [&str; 18] = [
    "and", "then", "to", "please", "also", "now", "just", "you", "me", "it", "s", "quit", "close", "exit", "click", "press", "hit", "tap",
];
const FORBIDS: [&str; 6] = ["not", "t", "dont", "never", "without", "no"];
/// More words than this are a headline or a sentence, not a command.
const MAX_LABEL_WORDS: usize = 6;

/// The question to put before this action is taken, if it needs one.
pub fn needs_confirmation(state: &State, kind: Kind, item: Option<&Item>) -> Option<String> {
    let control = match kind {
        Kind::ClickItem | Kind::DoubleClickItem | Kind::PressOffscreen => item,
        Kind::PressEnter => pressed_by_enter(state),
        _ => None,
    }?;
    let risk = risk_of(control, state)?;
    // The writer's focus is left out: it comes from a model that has read the screen, not from the person.
    let said = state.replies.iter().fold(state.goal.clone(), |all, reply| format!("{all}. {}", reply.answer));
    let label = words(&control.text);
    let (mut is_wanted, mut is_forbidden) = (false, false);
    for clause in said.split(['.', ',', ';', ':', '!', '?', '\n']).map(words) {
        let before = |at: usize, count: usize| clause[at.saturating_sub(count)..at].iter().map(String::as_str);
        // "Order two" asks for it and "check my order" does not. Clearing or emptying asks only for a control of that name.
        let verbs = risk.on_control.iter().chain(risk.in_goal).copied();
        let verbs = verbs.chain(["clear", "empty"].into_iter().filter(|verb| label.iter().any(|word| word == verb)));
        for (verb, at) in verbs.flat_map(|verb| find(verb, &clause).into_iter().map(move |at| (verb, at))) {
            is_wanted |= !verb.is_ascii() || before(at, 1).all(|word| BEFORE_A_VERB.contains(&word));
            is_forbidden |= before(at, 2).any(|word| FORBIDS.contains(&word));
        }
        is_wanted |= named_in(&label).is_some() && !find(&control.text, &clause).is_empty();
    }
    let submits_own_form = risk.does == "send" && state.history.iter().any(filled_something_in);
    let is_asked = !is_forbidden && (is_wanted || submits_own_form);
    (!is_asked).then(|| format!("{} may {} something, which the goal did not ask for", control.label(), risk.does))
}

fn risk_of(control: &Item, state: &State) -> Option<&'static Risk> {
    // Choosing the Trash folder or ticking "send me a copy" does nothing by itself.
    let only_chooses = matches!(control.role, Role::Checkbox | Role::Radio | Role::Tab | Role::TreeItem);
    let label = words(&format!("{} {}", control.text, control.value.as_deref().unwrap_or_default()));
    let is_command = matches!(control.role, Role::Button | Role::MenuItem) || label.len() <= MAX_LABEL_WORDS;
    if only_chooses || control.role.holds_value() || !is_command {
        return None;
    }
    named_in(&label).or_else(|| {
        // "Yes" does whatever the text above it speaks of. Much speaks of sending, so that counts only in a question.
        let agrees = label.first().is_some_and(|word| AGREES.contains(&word.as_str()));
        let is_above = |item: &&Item| (-20..250).contains(&control.bounds.y.saturating_sub(item.bounds.y));
        let texts =
            state.items.iter().filter(|item| !item.role.is_control() && !item.is(Flag::Covered)).filter(is_above);
        let mut texts = texts.map(|item| &item.text).chain(&control.group).filter(|_| agrees);
        texts.find_map(|text| named_in(&words(text)).filter(|risk| risk.does != "send" || text.contains(['?', '？'])))
    })
}

fn named_in(text: &[String]) -> Option<&'static Risk> {
    RISKS.iter().find(|risk| risk.on_control.iter().any(|phrase| !find(phrase, text).is_empty()))
}

/// The focused control or, from a field, the button that its form would press.
fn pressed_by_enter(state: &State) -> Option<&Item> {
    let focused = state.items.iter().find(|item| item.is(Flag::Focused));
    let buttons = || {
        state.items.iter().chain(&state.offscreen).filter(|item| item.role == Role::Button && !item.is(Flag::Covered))
    };
    focused.filter(|item| !item.role.holds_value() && !matches!(item.role, Role::Checkbox | Role::Radio)).or_else(
        || {
            let after = || buttons().filter(|button| focused.is_some_and(|field| button.node > field.node));
            let default = after().chain(buttons()).find(|button| button.is(Flag::Default));
            after()
                .min_by_key(|button| button.node)
                .filter(|next| default.is_none() || risk_of(next, state).is_some())
                .or(default)
        },
    )
}

fn filled_something_in(past: &Past) -> bool {
    let is_input = |item: &Item| {
        item.role.holds_value() || item.is(Flag::Selectable) || matches!(item.role, Role::Checkbox | Role::Radio)
    };
    past.problem.is_none() && past.item.as_ref().is_some_and(is_input)
}

/// Where `phrase` starts in `text`. Scripts that are written without spaces match inside a word.
fn find(phrase: &str, text: &[String]) -> Vec<usize> {
    let wanted = words(phrase);
    let is_unspaced = phrase.chars().all(|c| c > '\u{2e80}');
    let is_at = |&at: &usize| if is_unspaced { text[at].contains(phrase) } else { text[at..].starts_with(&wanted) };
    (0..text.len()).filter(is_at).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn item(role: Role, text: &str, node: u32) -> Item {
        Item { role, text: text.into(), node: Some(node), ..Item::default() }
    }

    fn asks(goal: &str, button: &str) -> bool {
        let state = State { goal: goal.into(), ..State::default() };
        needs_confirmation(&state, Kind::ClickItem, Some(&item(Role::Button, button, 0))).is_some()
    }

    #[test]
    fn paying_sending_and_deleting_need_a_yes_unless_asked_for() {
        assert!(asks("look at the jazz tickets", "Buy now"));
        assert!(asks("buy the jazz tickets", "Delete account"));
        assert!(asks("send the form", "Submit order"));
        assert!(asks("write a note but don't send it", "Send"));
        assert!(asks("check my order", "Buy now"));
        assert!(asks("clear the selection", "Delete all photos"));
        assert!(!asks("empty the trash", "Empty trash"));
        assert!(!asks("Pick Kim, then click the Submit button", "Submit"));
        assert!(!asks("order two jazz tickets", "Buy now"));
        assert!(!asks("get rid of the draft", "Delete"));
        assert!(!asks("open my mail", "Sent"));
    }

    #[test]
    fn yes_is_as_risky_as_the_question_it_answers() {
        let items = vec![
            item(Role::Text, "This will delete all files.", 0),
            item(Role::Button, "Yes", 1),
            item(Role::Button, "No", 2),
        ];
        let state = State { goal: "close the dialog".into(), items, ..State::default() };
        assert!(needs_confirmation(&state, Kind::ClickItem, Some(&state.items[1])).is_some());
        assert!(needs_confirmation(&state, Kind::ClickItem, Some(&state.items[2])).is_none());
    }

    #[test]
    fn enter_submits_a_form_that_the_goal_filled_in_but_never_pays_for_it() {
        let field = Item { flags: [Flag::Focused, Flag::Editable].into(), ..item(Role::TextField, "Name", 0) };
        let typed = Past {
            kind: Kind::TypeText,
            item: Some(field.clone()),
            text: None,
            changed: true,
            problem: None,
            on_this_screen: false,
        };
        let enter_asks = |button, history: &[Past]| {
            let items = vec![field.clone(), item(Role::Button, button, 1)];
            let state =
                State { goal: "put Kim as the name".into(), items, history: history.to_vec(), ..State::default() };
            needs_confirmation(&state, Kind::PressEnter, None).is_some()
        };
        let filled = [typed];
        assert!(enter_asks("Submit", &[]));
        assert!(!enter_asks("Submit", &filled));
        assert!(enter_asks("Pay", &filled));
    }
}
