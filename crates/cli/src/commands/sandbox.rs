//! `clicker sandbox`

use std::ffi::OsString;
use std::process::Stdio;
use std::time::Duration;

use clicker_desktop::Sandbox;
use clicker_screen::Size;
use serde_json::json;

use crate::exit::{Exit, Result};
use crate::setup::{Common, kill_switch};
use crate::terminal::{self, print, say};

const POLL: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub struct Args {
    /// The size of its screen
    #[arg(long, default_value = "1280x816", value_name = "WxH", value_parser = size)]
    size: Size,
    /// The program to start on it, with its arguments. The desktop ends when it does
    #[arg(required = true, trailing_var_arg = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

fn size(text: &str) -> Result<Size> {
    let (width, height) = text.split_once(['x', '×']).ok_or("write it like 1280x816")?;
    Ok(Size { width: width.parse()?, height: height.parse()? })
}

pub fn run(args: Args, common: &Common) -> Result {
    let kill = kill_switch()?;
    let sandbox = Sandbox::start(args.size)?;
    let mut command = sandbox.command(&args.command[0]);
    command.args(&args.command[1..]).stdin(Stdio::null());
    if common.json {
        command.stdout(std::io::stderr());
    }
    let mut child = sandbox.spawn(command)?;

    let (name, address) = (sandbox.name(), sandbox.address());
    let display = address.display().unwrap_or_default();
    if common.json {
        // On one line, since a script reads it while this goes on running.
        print(json!({"name": name, "display": display, "folder": sandbox.folder().to_string_lossy()}));
    } else {
        say(format_args!("The private desktop {name} is up on {display}. It separates input, not files. Attach with:"));
        let uses = ["run --act GOAL", "inspect", "longshot", "mcp --act"];
        uses.iter().for_each(|command| say(format_args!("  clicker {command} --sandbox={name}")));
        say(format_args!("It ends with its program{}.", if terminal::is_attended() { ", or on Ctrl-C" } else { "" }));
    }
    loop {
        match child.try_wait()? {
            Some(status) if status.success() => return Ok(Exit::Success),
            Some(status) => {
                say(format_args!("{} ended with {status}", args.command[0].display()));
                return Ok(Exit::Failure);
            }
            None if kill.sleep(POLL).is_err() => return Ok(Exit::Aborted),
            None => {}
        }
    }
}
