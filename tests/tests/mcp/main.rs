//! `clicker mcp` as its clients see it.

mod input;
mod look;
mod official;
mod private;
mod review;

use clicker_tests::mcp::Client;
use clicker_tests::{Desk, Site};

/// Shaped like a GitHub token, and put together here so that none lies in the repository.
fn token(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    format!("ghp_{}", (0..36).map(|_| random.alphanumeric()).collect::<String>())
}

/// A page in Chromium, and a server that may act on it.
fn acting_on(page: &str) -> (Client, Site, Desk) {
    let (desk, site) = (Desk::new(), Site::new());
    desk.chromium(&site.url(page));
    (Client::start(&desk, &["--act"]), site, desk)
}
