//! What a call cost, where that is known.

use clicker_screen::Usage;
use serde::Deserialize;

use super::{BaseUrl, SystemOneOptions};
use crate::WriterOptions;

/// The makers' list prices, in dollars per million tokens in and out. A name that ends in `-` stands for a family.
const PRICES: [(&str, &str, f64, f64); 6] = [
    (SystemOneOptions::MAKER, "jev-", 0.042, 0.0),
    (WriterOptions::MAKER, "claude-haiku-4-5", 1.0, 5.0),
    (WriterOptions::MAKER, "claude-haiku-5-5", 0.1, 0.5),
    (WriterOptions::MAKER, "claude-sonnet-5", 2.0, 10.0),
    (WriterOptions::MAKER, "claude-sonnet-5-5", 2.0, 10.0),
    (WriterOptions::MAKER, "claude-sonnet-5-6", 2.0, 10.0),
];

/// The `usage` of a reply, under the names of any of the three APIs.
#[derive(Debug, Deserialize)]
pub struct Tokens {
    input_tokens: Option<u32>,
    output_tokens: Option<u32>,
    prompt_tokens: Option<u32>,
    completion_tokens: Option<u32>,
    /// OpenRouter says what it charged.
    cost: Option<f64>,
}

pub fn usage(tokens: Option<Tokens>, base: &BaseUrl, model: &str) -> Usage {
    let Some(tokens) = tokens else { return Usage::default() };
    let input_tokens = tokens.input_tokens.or(tokens.prompt_tokens).unwrap_or(0);
    let output_tokens = tokens.output_tokens.or(tokens.completion_tokens).unwrap_or(0);
    let listed = PRICES.iter().find(|&&(maker, name, ..)| {
        maker == base.origin() && (model == name || name.ends_with('-') && model.starts_with(name))
    });
    let listed = listed.map(|(.., read, written)| f64::from(input_tokens) * read + f64::from(output_tokens) * written);
    Usage { input_tokens, output_tokens, dollars: tokens.cost.or(listed.map(|millionths| millionths / 1e6)) }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_list_price_holds_only_for_that_model_at_its_maker() {
        let dollars = |base: &str, model| {
            let tokens = serde_json::from_value(json!({"input_tokens": 2_000_000, "output_tokens": 1_000_000}));
            usage(tokens.ok(), &base.parse().unwrap(), model).dollars
        };
        assert_eq!(dollars(SystemOneOptions::MAKER, "jev-latest"), Some(0.084));
        assert_eq!(dollars(WriterOptions::MAKER, "claude-sonnet-5-6"), Some(14.0));
        assert_eq!(dollars(WriterOptions::MAKER, "claude-sonnet-5-9"), None);
        assert_eq!(dollars("http://localhost:8080", "jev-latest"), None);
    }
}
