//! The commands of each view, named as its folder in `ui/src/views` is.

pub mod agent;
pub mod desktops;
pub mod fixtures;
pub mod images;
pub mod inspect;
pub mod run;
pub mod runs;
pub mod settings;
pub mod sheets;
pub mod tour;
