//! What is true of a letter's outline in nearly every typeface.

/// The typeface is not known, but most are close to one of these.
#[derive(Clone, Copy)]
pub enum Face {
    Proportional,
    Fixed,
}

pub const FACES: [Face; 2] = [Face::Proportional, Face::Fixed];

impl Face {
    pub fn ems(self, letter: char) -> f32 {
        match (self, letter) {
            (_, '\u{2e80}'..) | (Self::Proportional, '—' | '…') => 1.0,
            (Self::Fixed, _) => 0.6,
            (_, 'i' | 'l' | 'j' | 'I' | '.' | ',' | ':' | ';' | '\'' | '’' | '|' | '!' | ' ') => 0.27,
            (_, 'f' | 'r' | 't' | '(' | ')' | '[' | ']' | '-' | '/' | '"' | '“' | '”') => 0.35,
            (_, 'm' | 'w' | 'M' | 'W' | '@' | '%') => 0.82,
            _ if letter.is_uppercase() => 0.67,
            _ => 0.54,
        }
    }
}

/// Whether it rises above the short letters. None where typefaces differ.
pub fn is_tall(letter: char) -> Option<bool> {
    let is_short = "acemnorsuvwxzgpqy.,-_".contains(letter);
    let is_tall = "bdhkl".contains(letter) || letter.is_ascii_uppercase() || letter.is_ascii_digit();
    (is_short || is_tall).then_some(is_tall)
}

/// Whether it hangs below the line.
pub fn is_deep(letter: char) -> Option<bool> {
    let is_deep = "gjpqy".contains(letter);
    let is_known = letter.is_ascii_alphanumeric() && !"fJQ".contains(letter);
    is_known.then_some(is_deep)
}
