//! Which key a shortcut's letter is on.

use core_foundation::runloop::CFRunLoop;
use dispatch2::DispatchQueue;
use enigo::Key;

use crate::{Error, Result};

/// The US layout by key code, which is where shortcuts lie under a layout with no Latin letters.
const US: &str = "asdfhgzxcv\0bqweryt123465=97-80]ou[ip\0lj'k;\\,/nm.\0\0`";

/// enigo would ask for the layout on this thread, for which macOS ends a program that has windows. And for a letter
/// that the layout lacks it would press the key with code 0.
pub fn locate(key: Key) -> Result<Key> {
    let Key::Unicode(letter) = key else { return Ok(key) };
    let mut codes = [0; 2];
    let mut look_up = || codes = [letter, 'e'].map(|letter| u16::try_from(Key::Unicode(letter)).unwrap_or(0));
    if CFRunLoop::get_main().current_mode().is_some() {
        DispatchQueue::main().exec_sync(look_up)
    } else {
        look_up()
    }
    let code = match codes {
        [_, 0] => US.find(letter).map(|code| code as u16),
        [0, _] => matches!(letter, 'a' | 'q').then_some(0),
        [code, _] => Some(code),
    };
    code.map(|code| Key::Other(code.into())).ok_or_else(|| Error::system(format!("the layout has no key {letter:?}")))
}
