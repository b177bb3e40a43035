//! Perceive, enrich, decide, act, hand off. Nothing here knows of Tauri or a terminal.

pub mod reader;
pub mod settings;
