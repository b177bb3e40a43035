//! Perceive, enrich, decide, act, hand off. Nothing here knows of Tauri or a terminal.

mod bands;
pub mod bench;
pub mod browser;
pub mod decide;
pub mod doctor;
mod engine;
pub mod enrich;
mod error;
pub mod fixture;
pub mod hands;
pub mod longshot;
pub mod marker;
pub mod perceive;
pub mod reader;
pub mod review;
pub mod run;
pub mod settings;
pub mod settle;
pub mod store;
pub mod text;
pub mod tools;

use std::time::Instant;

pub use engine::Engine;
pub use error::{Error, Result};
pub use perceive::Perception;

fn millis(since: Instant) -> u32 {
    since.elapsed().as_millis() as u32
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, u32) {
    let start = Instant::now();
    (work(), millis(start))
}
