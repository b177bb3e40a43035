//! All printing goes through here, because screen text is untrusted: it must not steer the terminal.

use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::sync::{Mutex, PoisonError};

use clicker_models::Download;
use comfy_table::{ContentArrangement, Table};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

/// Replaces escape codes and the marks that reorder text. Line breaks stay.
pub fn harmless(text: &str) -> String {
    let steers =
        |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(steers, "\u{fffd}")
}

/// A result, on standard output. A reader that has gone, as `head` does, is no fault.
pub fn print(text: impl Display) {
    let _ = writeln!(std::io::stdout(), "{}", harmless(&text.to_string()));
}

/// Progress and notes, on standard error.
pub fn say(text: impl Display) {
    let _ = writeln!(std::io::stderr(), "{}", harmless(&text.to_string()));
}

pub fn print_json(value: &impl Serialize) {
    let _ = writeln!(std::io::stdout().lock(), "{:#}", serde_json::json!(value));
}

/// The result of a command that makes one file.
pub fn print_path(as_json: bool, path: &std::path::Path) {
    if as_json { print_json(&serde_json::json!({"path": path.to_string_lossy()})) } else { print(path.display()) }
}

pub fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> Table {
    let mut table = Table::new();
    table.load_style(comfy_table::presets::NOTHING).set_content_arrangement(ContentArrangement::Dynamic);
    table.set_header(header).add_rows(rows.into_iter().map(|row| row.map(|cell| harmless(&cell))));
    table
}

/// Whether a person can be asked something.
pub fn is_attended() -> bool {
    std::io::stdin().is_terminal()
}

/// An empty line at the end of input, which declines.
pub fn read_line() -> String {
    std::io::stdin().lines().next().and_then(Result::ok).unwrap_or_default()
}

pub fn is_yes(line: &str) -> bool {
    matches!(line.trim().to_lowercase().as_str(), "y" | "yes")
}

pub fn download_progress() -> impl Fn(Download) + Send + Sync {
    let shown = Mutex::new(None::<(String, ProgressBar)>);
    move |Download { file, done, total }| {
        let mut shown = shown.lock().unwrap_or_else(PoisonError::into_inner);
        shown.take_if(|(name, _)| *name != file);
        let (_, bar) = shown.get_or_insert_with(|| {
            say(format_args!("Downloading {file}"));
            let style =
                ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}").expect("the template is valid");
            (file, ProgressBar::new(total).with_style(style))
        });
        bar.set_position(done);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn screen_text_cannot_steer_the_terminal() {
        assert_eq!(super::harmless("a\x1b[2J\rb\u{202e}c\nd"), "a\u{fffd}[2J\u{fffd}b\u{fffd}c\nd");
    }
}
