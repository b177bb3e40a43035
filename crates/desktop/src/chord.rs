//! Key combinations, as people write them.

use std::fmt;
use std::str::FromStr;

use enigo::Key;

use crate::Error;

/// The first name of each key is the one that is printed.
const MODIFIERS: &[(&[&str], Key)] = &[
    (&["ctrl", "control"], Key::Control),
    (&["alt", "option"], Key::Alt),
    (&["shift"], Key::Shift),
    (&["meta", "cmd", "command", "super", "win"], Key::Meta),
    (&["mod"], PRIMARY),
];

const KEYS: &[(&[&str], Key)] = &[
    (&["enter", "return"], Key::Return),
    (&["escape", "esc"], Key::Escape),
    (&["tab"], Key::Tab),
    (&["space"], Key::Space),
    (&["backspace"], Key::Backspace),
    (&["delete", "del"], Key::Delete),
    #[cfg(not(target_os = "macos"))]
    (&["insert"], Key::Insert),
    (&["home"], Key::Home),
    (&["end"], Key::End),
    (&["pageup", "page_up", "pgup"], Key::PageUp),
    (&["pagedown", "page_down", "pgdn"], Key::PageDown),
    (&["left", "arrowleft"], Key::LeftArrow),
    (&["right", "arrowright"], Key::RightArrow),
    (&["up", "arrowup"], Key::UpArrow),
    (&["down", "arrowdown"], Key::DownArrow),
    (&["plus"], Key::Unicode('+')),
    (&["minus"], Key::Unicode('-')),
    (&["f1"], Key::F1),
    (&["f2"], Key::F2),
    (&["f3"], Key::F3),
    (&["f4"], Key::F4),
    (&["f5"], Key::F5),
    (&["f6"], Key::F6),
    (&["f7"], Key::F7),
    (&["f8"], Key::F8),
    (&["f9"], Key::F9),
    (&["f10"], Key::F10),
    (&["f11"], Key::F11),
    (&["f12"], Key::F12),
];

/// The modifier of most shortcuts, and of adding to a selection.
pub(crate) const PRIMARY: Key = if cfg!(target_os = "macos") { Key::Meta } else { Key::Control };

/// `enter`, `alt+left`, `ctrl+shift+t`. `mod` is Ctrl, or Cmd on macOS. Equal however it was spelled.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chord {
    pub(crate) modifiers: Vec<Key>,
    pub(crate) key: Key,
}

fn named(table: &[(&[&str], Key)], name: &str) -> Option<Key> {
    table.iter().find(|(names, _)| names.contains(&name)).map(|&(_, key)| key)
}

impl FromStr for Chord {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let bad = |problem| Error::BadChord { chord: text.to_owned(), problem };
        let mut lower = text.trim().to_lowercase();
        if lower == "+" || lower.ends_with("++") {
            lower.replace_range(lower.len() - 1.., "plus");
        }
        let mut names = lower.split('+').map(str::trim);
        let last = names.next_back().unwrap_or_default();
        let character = last.parse().ok().filter(|c: &char| !c.is_control()).map(Key::Unicode);
        let key = named(KEYS, last).or(character).ok_or_else(|| bad(format!("{last:?} is not a key")))?;
        let modifier = |name| named(MODIFIERS, name).ok_or_else(|| bad(format!("{name:?} is not a modifier")));
        let mut modifiers = names.map(modifier).collect::<Result<Vec<_>, _>>()?;
        modifiers.sort_by_key(|held| MODIFIERS.iter().position(|(_, key)| key == held));
        modifiers.dedup();
        Ok(Self { modifiers, key })
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = |key: &Key| match (MODIFIERS.iter().chain(KEYS).find(|(_, known)| known == key), key) {
            (Some((names, _)), _) => names[0].to_owned(),
            (None, Key::Unicode(character)) => character.to_string(),
            (None, other) => format!("{other:?}"),
        };
        f.write_str(&self.modifiers.iter().chain([&self.key]).map(name).collect::<Vec<_>>().join("+"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn spelling_and_order_do_not_matter() {
        assert_eq!(" Shift + Control+T".parse::<Chord>().unwrap().to_string(), "ctrl+shift+t");
        assert_eq!("ctrl++".parse::<Chord>().unwrap().to_string(), "ctrl+plus");
    }

    #[test]
    fn an_unknown_name_is_refused_by_name() {
        assert!("hyper+a".parse::<Chord>().unwrap_err().to_string().contains("\"hyper\" is not a modifier"));
        assert!("ctrl+".parse::<Chord>().is_err());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_chord_reads_back_as_it_prints(text in "((ctrl|alt|mod|shift)\\+){0,3}(esc|f5|\\+|\\PC{0,2})") {
            if let Ok(chord) = text.parse::<Chord>() {
                prop_assert_eq!(chord.to_string().parse::<Chord>().unwrap(), chord);
            }
        }
    }
}
