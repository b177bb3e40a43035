//! `clicker`: arguments in, printing out. The work is the engine's.

mod commands;
mod exit;
mod setup;
mod terminal;

use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, Parser};

use crate::commands::Command;
use crate::exit::Exit;
use crate::setup::Common;

/// See, debug and safely run computer-use agents.
#[derive(Parser)]
#[command(name = "clicker", version, after_help = "`clicker GOAL` is short for `clicker run GOAL`.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

fn main() -> ExitCode {
    let cli = parse();
    let exit = cli.command.run(&cli.common).unwrap_or_else(|error| {
        terminal::say(format_args!("error: {error}"));
        Exit::BadInput
    });
    ExitCode::from(exit as u8)
}

/// Whatever does not begin with a command is a goal to run.
fn parse() -> Cli {
    let mut args: Vec<_> = std::env::args_os().collect();
    Cli::try_parse_from(&args).unwrap_or_else(|error| {
        let names_command = args.get(1).is_some_and(|first| Cli::command().find_subcommand(first).is_some());
        if names_command || !matches!(error.kind(), ErrorKind::InvalidSubcommand | ErrorKind::UnknownArgument) {
            error.exit();
        }
        if let Some(ContextValue::Strings(similar)) = error.get(ContextKind::SuggestedSubcommand)
            && let Some(ContextValue::String(word)) =
                error.get(ContextKind::InvalidSubcommand).filter(|it| !it.to_string().contains(' '))
            && let Some(command) = similar.last()
        {
            terminal::say(format_args!(
                "note: '{word}' is taken as a goal. For the command, write `clicker {command}`."
            ));
        }
        args.insert(1, "run".into());
        Cli::try_parse_from(args).unwrap_or_else(|mut error| {
            if error.get(ContextKind::InvalidArg).is_some_and(|stray| !stray.to_string().starts_with(['-', '<'])) {
                let tip = "put the goal in quotes, as in: clicker \"open the settings\"";
                error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
            }
            error.exit()
        })
    })
}
