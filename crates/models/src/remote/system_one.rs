//! The classifier over the System One API: TypeSafe's own, or any server that speaks it.

#[derive(Debug, Clone, PartialEq)]
pub struct SystemOneOptions {
    pub model: String,
    /// The most options that the server takes in one choice.
    pub max_options: usize,
}

impl SystemOneOptions {
    pub const MAKER: &str = "https://api.typesafe.ai";
}

impl Default for SystemOneOptions {
    fn default() -> Self {
        Self { model: "jev-latest".into(), max_options: 255 }
    }
}
