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

/// At most `limit` characters, with an ellipsis where some were cut. It never ends inside a token or a number written
/// in groups, since the guard would not know the start of a secret for one.
pub fn shorten(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    // From Thai on, most scripts are written without spaces.
    let in_token = |c: char| !c.is_whitespace() && c < '\u{e00}';
    let (head, rest) = text.split_at(text.chars().take(limit.saturating_sub(1)).map(char::len_utf8).sum());
    let mut kept = if rest.starts_with(in_token) { head.trim_end_matches(in_token) } else { head }.trim_end();
    while text[kept.len()..].trim_start().starts_with(|c: char| c.is_ascii_digit())
        && let Some((before, group)) = kept.rsplit_once(' ')
        && group.bytes().all(|digit| digit.is_ascii_digit())
    {
        kept = before;
    }
    format!("{}…", if kept.is_empty() { plain_start(head) } else { kept })
}

/// The whole words that an address, a path or a file's name starts with.
fn plain_start(token: &str) -> &str {
    let is_plain = |part: &&str| {
        let word = part.strip_suffix(":/").or_else(|| part.strip_suffix(['/', '.', '_', '-']));
        word.is_some_and(|word| word.chars().skip(1).all(char::is_lowercase))
    };
    &token[..token.split_inclusive(['/', '.', '_', '-']).take_while(is_plain).map(str::len).sum()]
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
