//! The harness for tests on real parts: a throwaway desktop, a loopback site, and patience.

mod desk;
pub mod mcp;
mod provider;
mod site;
pub mod webdriver;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use desk::{App, CHROMIUM, Desk};
pub use provider::{Answer, Asked, Provider};
pub use site::Site;

/// Long enough for a machine that is busy with other things.
pub const PATIENCE: Duration = Duration::from_secs(90);

/// A path from the top of the repository.
pub fn repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the tests lie in the repository").join(path)
}

/// A program of this workspace, built with the same profile as the running test, or installed in the folder that
/// `CLICKER_TEST_PROGRAMS` names.
pub fn bin(name: &str) -> PathBuf {
    let test = std::env::current_exe().expect("the test has a path");
    let built = test.ancestors().nth(2).expect("tests run from the target folder");
    let program = std::env::var_os("CLICKER_TEST_PROGRAMS").map_or(built.into(), PathBuf::from).join(name);
    assert!(program.exists(), "{} is missing: build it before the tests", program.display());
    program
}

/// Asks until there is an answer, and fails the test if none comes. For a plain condition, use `.then_some(())`.
#[track_caller]
pub fn eventually<T>(what: &str, mut ask: impl FnMut() -> Option<T>) -> T {
    let (deadline, mut pause) = (Instant::now() + PATIENCE, Duration::from_millis(10));
    loop {
        if let Some(answer) = ask() {
            return answer;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(pause);
        pause = (pause * 2).min(Duration::from_millis(200));
    }
}
