//! One module for each command.

mod inspect;
mod read;
mod run;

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
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

impl Command {
    pub fn run(self, common: &Common) -> Result {
        match self {
            Self::Run(args) => run::run(args, common),
            Self::Inspect(args) => inspect::run(args, common),
            Self::Read(args) => read::run(args, common),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut crate::Cli::command(), "clicker", &mut script);
                std::io::Write::write_all(&mut std::io::stdout(), &script)?;
                Ok(Exit::Success)
            }
        }
    }
}
