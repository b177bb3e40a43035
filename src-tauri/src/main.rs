//! `clicker-inspect`: windows, shortcuts and typed commands around the engine. No rule of Clicker's lives here.

// Or Windows would open a console beside it.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod acting;
mod app;
mod bindings;
mod confine;
mod countdown;
mod marker;
mod outline;
mod overlay;
mod pictures;
mod practice;
mod problem;
mod session;
mod shortcuts;
mod views;

use std::process::ExitCode;

use clap::Parser;

use crate::problem::Result;

/// See a screen as a computer-use agent does, and run goals on it.
#[derive(Debug, Clone, Parser)]
#[command(version)]
struct Args {
    /// Count down, capture the front window, and show what would be picked for this goal
    #[arg(value_parser = goal)]
    goal: Option<String>,
    /// Seconds to bring a window to the front before a capture
    #[arg(long, default_value_t = 3, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(..=60))]
    countdown: u32,
    /// Show only the stop marker, steered by lines of JSON on standard input (`clicker` uses this)
    #[arg(long, conflicts_with = "goal")]
    marker: bool,
    /// Show only the tour's practice page, until standard input closes
    #[arg(long, hide = true, conflicts_with_all = ["goal", "marker"])]
    practice: bool,
}

fn goal(text: &str) -> Result<String, clicker_engine::Error> {
    if text.trim().is_empty() { Err(clicker_engine::Error::EmptyGoal) } else { Ok(text.to_owned()) }
}

fn main() -> ExitCode {
    run(Args::parse()).map_or_else(
        |problem| {
            eprintln!("error: {problem}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(args: Args) -> Result<()> {
    // Wayland lets no window place itself or stay on top, but XWayland does.
    #[cfg(target_os = "linux")]
    if args.marker {
        gtk::gdk::set_allowed_backends("x11,*");
    }
    // Tauri would panic on this.
    #[cfg(target_os = "linux")]
    gtk::init().map_err(|_| {
        let fix = "Start the app in a desktop session, or use `clicker`, which reads images without one";
        problem::Problem::new(problem::Code::Desktop, format!("there is no display to open a window on. {fix}"))
    })?;

    let bindings = bindings::builder();
    let tauri = tauri::Builder::default()
        .plugin(confine::navigation())
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_global_shortcut::Builder::new().build())
        .register_asynchronous_uri_scheme_protocol("picture", pictures::serve)
        .invoke_handler(confine::commands(bindings.invoke_handler()))
        .build(tauri::generate_context!())?;
    bindings.mount_events(&tauri);
    match args {
        Args { marker: true, .. } => marker::open(tauri.handle()),
        Args { practice: true, .. } => practice::open(tauri.handle()),
        args => app::open(tauri.handle(), args),
    }?;
    tauri.run(|_, _| {});
    Ok(())
}
