//! The rules on plain text.

use std::collections::BTreeMap;

use clicker_screen::{Flag, Node, Role};
use clicker_vision::guard::{Guard, MASK, is_private_field};
use fastrand::Rng;

use crate::samples::{fill, leaks, rules, secret};
use crate::{blank, captured, guard_reading};

fn masked(text: &str) -> String {
    Guard::new(|| Err("text needs no OCR".into()), false).text(&text.to_owned()).unwrap().into_inner()
}

#[test]
fn every_rule_names_its_samples() {
    let mut rng = Rng::with_seed(1);
    for rule in rules() {
        assert!(!rule.samples.is_empty() && !rule.near_misses.is_empty(), "{} lacks samples", rule.name);
        for template in &rule.samples {
            let text = fill(template, &mut rng).text;
            let lines: Vec<_> = text.lines().zip(1..).map(|(line, row)| (10, 18 * row, line)).collect();
            let findings = guard_reading(&lines).screener(captured(blank())).findings().unwrap();
            assert!(findings.iter().any(|found| found.rule == rule.name), "{text} gave {findings:?}");
        }
    }
}

#[test]
fn samples_are_masked_whole_and_wherever_they_wrap() {
    let (mut rng, mut tried, mut missed) = (Rng::with_seed(2), 0, Vec::new());
    for template in rules().iter().flat_map(|rule| &rule.samples) {
        for round in 0..60 {
            let sample = fill(template, &mut rng);
            let mut text = sample.text.clone();
            if let Some(last) = sample.secret.last().filter(|last| round % 2 == 1 && last.len() >= 16) {
                text.insert(rng.usize(last.clone()), '\n');
            }
            let after = masked(&format!("Before this\n{text}\nAfter that"));
            assert!(after.starts_with("Before this\n") && after.ends_with("\nAfter that"), "too much went: {after}");
            tried += 1;
            if !after.contains(MASK) || sample.secret.iter().any(|part| leaks(&sample.text[part.clone()], &after)) {
                missed.push((text, after));
            }
        }
    }
    // Now and then chance spells something that reads as words.
    assert!(missed.len() * 200 <= tried, "{} of {tried}: {missed:#?}", missed.len());
}

#[test]
fn near_misses_and_everyday_text_pass() {
    let everyday = [
        "Total $1,299.00 · 4 items · 2027-01-29 14:05",
        "Call +1 (415) 555-0132 or 020 7946 0958",
        "ISBN 978-3-16-148410-0, tracking 1Z999AA10123456784",
        "integrity sha512-{b86}==",
        "https://docs.example.com/document/d/{a44}/edit?usp=sharing",
        "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5{b48} me@laptop",
        "The password must be 12 characters long. Your password is incorrect.",
        "Password\nSign in",
        "Password:\nRemember me",
        "Password: (optional)",
        "Reset password\nsupport@example.com",
        "Last password change: 2026-11-03",
        "fn login(password: &str, token: CancellationToken) -> Result<Session>",
        "password_encryption = scram-sha-256",
        "self.password = form.password1",
        "PasswordAuthentication no",
        "Token\nTokenizerConfiguration",
        "The secret is internationalization",
        "1767225600000 2021 2022 2023 2024",
        "密码：请输入8位以上的密码",
    ];
    let (mut rng, rules) = (Rng::with_seed(3), rules());
    let templates = rules.iter().flat_map(|rule| &rule.near_misses).map(String::as_str).chain(everyday);
    let texts = templates.flat_map(|template| [(); 10].map(|()| fill(template, &mut rng).text));
    let changed: BTreeMap<_, _> = texts.map(|text| (masked(&text), text)).filter(|(a, b)| a != b).collect();
    assert!(changed.is_empty(), "{changed:#?}");
}

#[test]
fn secrets_as_people_write_them_are_masked() {
    for (template, after) in [
        ("password: hunter2", "password: [masked]"),
        ("Password: Edward1985", "Password: [masked]"),
        ("Password: Baseball12", "Password: [masked]"),
        ("Reset password: Baseball12", "Reset password: [masked]"),
        ("postgres://app:p@ssw0rd!9@db/shop ann@example.com", "postgres://app:[masked] ann@example.com"),
        ("Password is Summer2026!", "Password is [masked]"),
        ("export DB_PASSWORD=correcthorse", "export DB_PASSWORD=[masked]"),
        ("password = \"opensesame\"", "password = \"[masked]\""),
        ("密码：Tr0ub4dor&3", "密码：[masked]"),
        ("mysql://root:letmein@db/shop", "mysql://root:[masked]@db/shop"),
        ("https://example.com/?access_token={a24}&page=2", "https://example.com/?access_token=[masked]&page=2"),
        ("AKIA{}IOSFODNN7EXAMPLE", "[masked]"),
        ("aws_secret_access_key = wJalrXUtnFEMI{}/K7MDENG/bPxRfiCYEXAMPLEKEY", "aws_secret_access_key = [masked]"),
        ("ghp_{}abcdefghijklmnopqrstuvwxyz0123456789", "[masked]"),
        ("Use ghp_{a36} to sign in", "Use [masked] to sign in"),
        ("4242 4242 4242 4242 12/28", "[masked] 12/28"),
        ("Amex 3782 822463 10005.", "Amex [masked]."),
    ] {
        assert_eq!(masked(&secret(template)), after);
        assert_eq!(masked(after), after);
    }
}

#[test]
fn rules_bear_the_slips_of_ocr() {
    for template in [
        "qhp_{a36}",
        "ghp {a20} {a16}",
        "AKlA{u16}",
        "sk - ant - apiO3-{a60}",
        "SK_Iive_{a24}",
        "ＡＰＩ＿ＫＥＹ＝{a32}",
        "4111 llll 1111 1111",
    ] {
        assert_eq!(masked(&secret(template)).rsplit('＝').next(), Some(MASK), "{template}");
    }
}

#[test]
fn keys_are_masked_and_label_their_values() {
    let token = secret("ghp_{a36}");
    let map = BTreeMap::from([(token, "kept".to_owned()), ("password".to_owned(), "hunter2".to_owned())]);
    let masked = guard_reading(&[]).text(&map).unwrap();
    assert_eq!(serde_json::to_string(&masked).unwrap(), r#"{"[masked]":"kept","password":"[masked]"}"#);
}

#[test]
fn any_text_can_be_screened() {
    let pieces =
        ["ghp_", "password:", " ", "\n", "é", "密", "ﬁ", "4111", "eyJ", "=", "://", "@", "\"", "x7Kq9ZpL", "…", "-"];
    let mut rng = Rng::with_seed(4);
    for _ in 0..2000 {
        let text: String = (0..rng.usize(..24)).map(|_| rng.choice(pieces).unwrap()).collect();
        let after = masked(&text);
        assert!(after == text || after.contains(MASK));
    }
}

#[test]
fn a_field_is_private_by_its_role_its_attributes_or_its_label() {
    let field = Node { role: Role::TextField, flags: [Flag::Editable].into(), ..Default::default() };
    let with = |name: &str, value: &str| Node { attributes: [(name.into(), value.into())].into(), ..field.clone() };
    assert!(is_private_field(&Node { role: Role::PasswordField, ..field.clone() }, ""));
    for node in [with("autocomplete", "one-time-code"), with("autocomplete", "cc-exp"), with("id", "newPassword")] {
        assert!(is_private_field(&node, ""), "{node:?}");
    }
    assert!(!is_private_field(&with("id", "forgot-password-email"), "Email"));
    assert!(is_private_field(&with("id", "password"), "Magic word"));
    assert!(is_private_field(&field, "Code") && is_private_field(&field, "Enter the code:"));
    let editor = Node { flags: [Flag::Editable, Flag::Multiline].into(), ..field.clone() };
    assert!(![with("id", "promoCode"), editor, Node::default()].iter().any(|node| is_private_field(node, "Code")));
    for label in
        ["Email password", "Card number", "CVC", "Enter the 6-digit code", "PIN:", "Mot de passe", "请输入密码"]
    {
        assert!(is_private_field(&field, label), "{label}");
    }
    for label in ["Email", "Postal code", "Promo code", "Passport number", "Shipping", "Card title", "Cc", "Pin a note"]
    {
        assert!(!is_private_field(&field, label), "{label}");
    }
}
