//! Plain data about screens. Nothing here touches a desktop, a file or a network.
//!
//! A step is these values flowing forward: [`Observation`] and [`Reading`] → [`Item`]s → [`State`] → [`Decision`].

pub mod dates;
mod decision;
mod geometry;
mod item;
mod observation;
mod reading;
mod state;
mod tree;

pub use decision::{Decision, Distribution, Kind, Probabilities, Reason, Share, Usage, Why};
pub use geometry::{Desk, Model, Pixels, Placement, Point, Rect, Size};
pub use item::{DateFact, Item, Source};
pub use observation::{Capture, Clock, Frame, Observation, Scene, Window};
pub use reading::{Line, OcrKind, Reading, Word};
pub use state::{Past, Reply, Site, State};
pub use tree::{Flag, Flags, Handle, Node, Pruned, Role, Tree};
