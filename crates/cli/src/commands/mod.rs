//! One module for each command.

mod bench;
mod doctor;
mod fit;
mod fixture;
mod inspect;
mod longshot;
mod mcp;
mod read;
mod replay;
mod run;
mod runs;
mod sandbox;
mod test;

use clap::CommandFactory;

use crate::exit::{Exit, Result};
use crate::setup::Common;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Work towards a goal. Without --act, decide one step and send no input
    Run(run::Args),
    /// List the items of the front window or of an image
    Inspect(inspect::Args),
    /// Screen image files for secrets, then give their pictures, text or a closer look
    Read(read::Args),
    /// List or search the saved runs
    Runs(runs::ListArgs),
    /// Decide a saved run's steps again, with no desktop, as they were or with something changed
    Replay(replay::Args),
    /// Line two runs up, and show how they differ where they first part
    Compare(runs::CompareArgs),
    /// Export a run as one masked HTML file
    Report(runs::ReportArgs),
    /// Make test fixtures
    #[command(subcommand)]
    Fixture(fixture::Command),
    /// Perceive and decide each fixture again, and hold the result against its labels
    Test(test::Args),
    /// Fit the embedded classifier to fixtures, and keep the result if it is no worse
    Fit(fit::Args),
    /// Scroll the front window and put up to four frames of it on one sheet
    Longshot(longshot::Args),
    /// Serve screenshots, items and, with --act, input to an MCP client over standard input and output
    Mcp(mcp::Args),
    /// Start a program on a private desktop, where a run never fights you for the mouse
    Sandbox(sandbox::Args),
    /// Check all that a run needs, with a fix for each failure
    Doctor,
    /// Time each stage on the front window or on an image
    Bench(bench::Args),
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

impl Command {
    pub fn run(self, common: &Common) -> Result {
        match self {
            Self::Run(args) => run::run(args, common),
            Self::Inspect(args) => inspect::run(args, common),
            Self::Read(args) => read::run(args, common),
            Self::Runs(args) => runs::list(args, common),
            Self::Replay(args) => replay::run(args, common),
            Self::Compare(args) => runs::compare(args, common),
            Self::Report(args) => runs::report(args, common),
            Self::Fixture(command) => fixture::run(command, common),
            Self::Test(args) => test::run(args, common),
            Self::Fit(args) => fit::run(args, common),
            Self::Longshot(args) => longshot::run(args, common),
            Self::Mcp(args) => mcp::run(args, common),
            Self::Sandbox(args) => sandbox::run(args, common),
            Self::Doctor => doctor::run(common),
            Self::Bench(args) => bench::run(args, common),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut crate::Cli::command(), "clicker", &mut script);
                std::io::Write::write_all(&mut std::io::stdout(), &script)?;
                Ok(Exit::Success)
            }
        }
    }
}
