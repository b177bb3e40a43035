//! Brings a slider, or a spin button that refuses typing, to a number with the arrow keys.

use std::time::{Duration, Instant};

use clicker_screen::{Handle, Window};

use crate::Result;
use crate::hands::Hands;

const MAX_STEPS: usize = 500;
/// A control that has not moved after this long is at its end.
const REACTION: Duration = Duration::from_secs(2);

/// Returns the problem, if the control does not come to hold the number.
pub fn step_to(hands: &Hands, window: &Window, control: &Handle, text: &str) -> Result<Option<String>> {
    let read = || hands.desktop.value(control).ok().flatten().as_deref().and_then(number);
    let (Some(wanted), Some(mut held)) = (number(text), read()) else {
        return Ok(Some(format!("it holds a number, and cannot be set to '{text}'")));
    };
    let rises = wanted > held;
    for _ in 0..MAX_STEPS {
        if (held - wanted).abs() < 1e-6 {
            return Ok(None);
        }
        if rises != (wanted > held) {
            break;
        }
        hands.press(window, if rises { "up" } else { "down" })?;
        let (before, deadline) = (held, Instant::now() + REACTION);
        while held == before && Instant::now() < deadline {
            hands.kill.sleep(Duration::from_millis(5))?;
            held = read().unwrap_or(held);
        }
        if rises != (held > before) || held == before {
            break;
        }
    }
    Ok(Some(format!("it stops at {held}")))
}

/// The number in `70%` or `-3 dB`.
fn number(text: &str) -> Option<f64> {
    text.trim_matches(|c: char| !c.is_ascii_digit() && c != '-').parse().ok()
}
