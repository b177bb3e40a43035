//! `clicker doctor`

use clicker_engine::doctor::{Check, Health, check_shortcuts};

use crate::exit::{Exit, Result};
use crate::setup::Common;
use crate::terminal::{self, print};

pub fn run(common: &Common) -> Result {
    let engine = common.engine()?;
    let checks =
        [engine.doctor(&common.address()?), Vec::from_iter(check_shortcuts()), engine.check_providers()].concat();
    let is_ready = checks.iter().all(|check| check.health != Health::Failure);
    if common.json {
        terminal::print_json(&serde_json::json!({"ready": is_ready, "checks": checks}));
    } else {
        for Check { name, health, says } in &checks {
            let mark = match health {
                Health::Ok => "ok",
                Health::Warning => "warn",
                Health::Failure => "FAIL",
            };
            print(format_args!("{mark:<5} {name:<19} {says}"));
        }
    }
    Ok(if is_ready { Exit::Success } else { Exit::BadInput })
}
