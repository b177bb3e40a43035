//! Brings a slider, or a spin button that refuses typing, to a number or to one of its ends, with the keyboard.

use std::time::{Duration, Instant};

use clicker_screen::{Handle, Window};

use crate::Result;
use crate::hands::Hands;

const MAX_STEPS: usize = 500;
/// A control that has not moved after this long is at its end.
const REACTION: Duration = Duration::from_secs(2);

/// Returns the problem, if the control does not come to hold the number.
pub fn step_to(hands: &Hands, window: &Window, control: &Handle, text: &str) -> Result<Option<String>> {
    if let Some((_, key)) = [("minimum", "home"), ("maximum", "end")].into_iter().find(|&(end, _)| end == text) {
        return hands.press(window, key).map(|()| None);
    }
    let read = || hands.desktop.value(control).ok().flatten().as_deref().and_then(number);
    let (Some(wanted), Some(mut held)) = (number(text), read()) else {
        return Ok(Some(format!("it holds a number, and cannot be set to '{text}'")));
    };
    // The first reading may be out of date, so it may turn back once.
    let (mut rises, mut has_turned) = (wanted > held, false);
    for _ in 0..MAX_STEPS {
        if (held - wanted).abs() < 1e-6 {
            return Ok(None);
        }
        if rises != (wanted > held) {
            if has_turned {
                break;
            }
            (rises, has_turned) = (!rises, true);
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

/// For a slider that cannot be read while it moves: one press for each unit. The next look shows where it got to.
pub fn step_unseen(hands: &Hands, window: &Window, held: &str, text: &str) -> Result<Option<String>> {
    let steps = number(text).zip(number(held)).map(|(wanted, held)| wanted - held);
    let Some(steps) = steps.filter(|steps| steps.abs() <= MAX_STEPS as f64) else {
        return Ok(Some(format!("it cannot be set to '{text}'")));
    };
    (0..steps.abs() as usize).try_for_each(|_| hands.press(window, if steps > 0.0 { "up" } else { "down" }))?;
    Ok(None)
}

/// The number in `70%` or `-3 dB`.
fn number(text: &str) -> Option<f64> {
    text.trim_matches(|c: char| !c.is_ascii_digit() && c != '-').parse().ok()
}
