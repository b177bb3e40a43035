//! Fields that are private for what they are, whatever they hold.

use std::sync::LazyLock;

use clicker_screen::{Flag, Node, Role};
use regex::Regex;

fn any_of(phrases: &str) -> Regex {
    Regex::new(&format!(r"(?x)(?:^|[^a-z])(?:{phrases})(?:$|[^a-z])")).expect("the phrases are a valid pattern")
}

static SECRET: LazyLock<Regex> = LazyLock::new(|| {
    any_of(
        r"pass\s?(?:word|phrase|code) | passwd | pwd | passwort | kennwort | mot\sde\spasse | contraseña | senha
        | wachtwoord | пароль | 密码 | 密碼 | パスワード | 비밀번호 | pin(?:\s(?:number|entry))?\W*$
        | (?:card|cc)\s?(?:number|num|no) | (?:credit|debit)\s?card\W*$ | kartennummer | numéro\sde\scarte | 卡号
        | cv[vc]2? | csc | t?otp | 2fa | mfa | 验证码
        | (?:one\stime|security|verification|confirmation|auth|authentication|authenticator|two\sfactor|sms|login
            |recovery|backup|digit)\s?codes? | (?:recovery|seed|secret)\sphrase",
    )
});

/// All that a sign-in form may say of a one-time code.
static BARE_CODE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(?:enter\s)?(?:(?:the|your)\s)?code\W*$").expect("it is a valid pattern"));

static OTHER_CODE: LazyLock<Regex> = LazyLock::new(|| {
    any_of(
        r"(?:promo|coupon|discount|voucher|zip|post|postal|country|area|product|item|bar|colou?r|source)\s?(?:code)?",
    )
});

/// A text area that is called more than this only speaks of a secret: "Describe your password problem".
const MAX_AREA_WORDS: usize = 3;

/// Part of a card, but no secret by itself.
static CARD_DETAIL: LazyLock<Regex> =
    LazyLock::new(|| any_of(r"cc\s(?:exp|name|type) | card\s(?:expiry|expiration|exp) | mm\s*/\s*yy"));

/// What is asked for beside a password, in a form whose name its id may carry.
static PLAIN: LazyLock<Regex> =
    LazyLock::new(|| any_of(r"e\s?mail | user\s?name | user\sid | name | phone | mobile | address | search"));

/// Whether it takes a password, a card or a one-time code, judged by its role, its attributes and its label.
pub fn is_private_field(node: &Node, label: &str) -> bool {
    takes_secret(node, label) || is_described_by(&CARD_DETAIL, node, label)
}

pub(super) fn holds_secret(node: &Node, label: &str) -> bool {
    let is_wordy = [label, &node.name].iter().any(|text| text.split_whitespace().count() > MAX_AREA_WORDS);
    node.is(Flag::Editable) && !(node.is(Flag::Multiline) && is_wordy) && takes_secret(node, label)
}

fn takes_secret(node: &Node, label: &str) -> bool {
    node.role == Role::PasswordField || is_described_by(&SECRET, node, label) || takes_bare_code(node, label)
}

fn takes_bare_code(node: &Node, label: &str) -> bool {
    let is_line = node.is(Flag::Editable) && !node.is(Flag::Multiline);
    let is_bare = [label, &node.name].iter().any(|text| BARE_CODE.is_match(as_words(text).trim()));
    is_line && is_bare && !is_described_by(&OTHER_CODE, node, label)
}

fn is_described_by(phrases: &Regex, node: &Node, label: &str) -> bool {
    let attributes = ["input-type", "autocomplete", "placeholder"].into_iter().filter_map(|a| node.attribute(a));
    let id = node.attribute("id").filter(|_| ![label, &node.name].iter().any(|text| PLAIN.is_match(&as_words(text))));
    [label, &node.name].into_iter().chain(attributes).chain(id).any(|text| phrases.is_match(&as_words(text)))
}

/// `newPassword`, `new-password` and `New password` are the same words.
fn as_words(text: &str) -> String {
    let mut words = String::new();
    for (before, letter) in " ".chars().chain(text.chars()).zip(text.chars()) {
        if before.is_lowercase() && letter.is_uppercase() {
            words.push(' ');
        }
        words.push(if matches!(letter, '-' | '_') { ' ' } else { letter });
    }
    words.to_lowercase()
}
