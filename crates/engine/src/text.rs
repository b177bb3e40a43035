//! Comparing text the way that two sensors, or a person and a screen, may differ on it.

/// Lower-case words, without punctuation.
pub fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// Lower-case letters and digits alone.
pub fn squash(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// One line with single spaces, without the marks that toolkits put in for embedded objects and icon fonts.
pub fn tidy(text: &str) -> String {
    let is_gap = |c: char| c.is_whitespace() || c.is_control() || matches!(c, '\u{fffc}' | '\u{e000}'..='\u{f8ff}');
    text.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// At most `limit` characters, with an ellipsis where some were cut.
pub fn shorten(text: &str, limit: usize) -> String {
    match text.chars().nth(limit) {
        Some(_) => text.chars().take(limit - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

/// How much of `part` is spelled in `whole`, from 0 to 1, by pairs of characters so that a slip costs little.
/// Both are already squashed.
pub fn found_in(part: &str, whole: &str) -> f64 {
    if !part.is_empty() && whole.contains(part) {
        return 1.0;
    }
    let edges: Vec<_> = part.char_indices().map(|(at, _)| at).chain([part.len()]).collect();
    let found = edges.windows(3).filter(|pair| whole.contains(&part[pair[0]..pair[2]])).count();
    found as f64 / edges.len().saturating_sub(2).max(1) as f64
}
