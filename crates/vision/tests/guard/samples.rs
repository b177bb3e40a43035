//! Fills in the samples of `rules.toml`, so that no secret-shaped text is kept in the repository.

use std::ops::Range;

use fastrand::Rng;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Rule {
    pub name: String,
    pub samples: Vec<String>,
    pub near_misses: Vec<String>,
}

pub fn rules() -> Vec<Rule> {
    #[derive(Deserialize)]
    struct File {
        rule: Vec<Rule>,
    }
    toml::from_str::<File>(include_str!("../../src/guard/rules.toml")).unwrap().rule
}

#[derive(Debug)]
pub struct Sample {
    pub text: String,
    /// Where its random parts are.
    pub secret: Vec<Range<usize>>,
}

pub fn fill(template: &str, rng: &mut Rng) -> Sample {
    static SLOT: std::sync::LazyLock<regex::Regex> =
        std::sync::LazyLock::new(|| regex::Regex::new(r"\{(?:([auhdbp])([0-9]+)|(card))?\}").unwrap());
    let (mut sample, mut done) = (Sample { text: String::new(), secret: Vec::new() }, 0);
    for slot in SLOT.captures_iter(template) {
        sample.text += &template[done..slot.get_match().start()];
        done = slot.get_match().end();
        let value = match (slot.get(1), slot.get(3)) {
            (Some(kind), _) => random(kind.as_str(), slot[2].parse().unwrap(), rng),
            (_, Some(_)) => card(rng),
            _ => continue,
        };
        sample.secret.push(sample.text.len()..sample.text.len() + value.len());
        sample.text += &value;
    }
    sample.text += &template[done..];
    sample
}

/// The same text on every call.
pub fn secret(template: &str) -> String {
    fill(template, &mut Rng::with_seed(7)).text
}

fn random(kind: &str, length: usize, rng: &mut Rng) -> String {
    let mut letter = |_| match kind {
        "a" => rng.alphanumeric(),
        "u" => rng.choice("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".chars().collect::<Vec<_>>()).unwrap(),
        "h" => rng.digit(16),
        "d" => rng.digit(10),
        "b" if rng.u8(..32) == 0 => rng.choice(['+', '/']).unwrap(),
        "p" if rng.u8(..8) == 0 => rng.choice(['!', '#', '$', '%', '&', '*', '@']).unwrap(),
        _ => rng.alphanumeric(),
    };
    (0..length).map(&mut letter).collect()
}

fn card(rng: &mut Rng) -> String {
    let issuer = rng.choice(["4", "51", "55", "6011"]).unwrap();
    let start = issuer.to_owned() + &random("d", 15 - issuer.len(), rng);
    let doubled = [0, 2, 4, 6, 8, 1, 3, 5, 7, 9];
    let weigh = |(place, digit): (usize, u8)| if place % 2 == 0 { doubled[usize::from(digit)] } else { digit };
    let sum: u32 = start.bytes().map(|digit| digit - b'0').enumerate().map(weigh).map(u32::from).sum();
    let number = format!("{start}{}", (10 - sum % 10) % 10);
    [0, 4, 8, 12].map(|at| &number[at..at + 4]).join(rng.choice([" ", " ", "-", ""]).unwrap())
}

/// Whether five characters in a row of `secret` are in `text`.
pub fn leaks(secret: &str, text: &str) -> bool {
    let text: String = text.split_whitespace().collect();
    let secret: Vec<char> = secret.chars().filter(|letter| !letter.is_whitespace()).collect();
    secret.windows(5.min(secret.len())).any(|run| text.contains(&String::from_iter(run)))
}
