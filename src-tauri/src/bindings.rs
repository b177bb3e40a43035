//! Every command and event that the UI knows. `ui/src/backend/bindings.ts` is generated from this list.

use specta_typescript::semantic::Configuration;
use tauri_specta::{Builder, ErrorHandlingMode, collect_commands, collect_events};

use crate::{app, overlay, problem, session, views};

pub fn builder() -> Builder<tauri::Wry> {
    Builder::new()
        .commands(collect_commands![
            app::startup,
            overlay::control,
            overlay::overlay_loaded,
            overlay::stop,
            session::windows,
            views::agent::answer_call,
            views::agent::attach,
            views::desktops::desktops,
            views::desktops::start_desktop,
            views::desktops::stop_desktop,
            views::desktops::use_desktop,
            views::desktops::watch_desktop,
            views::fixtures::check_fixture,
            views::fixtures::choose_fixture_folder,
            views::fixtures::delete_fixture,
            views::fixtures::fit_fixtures,
            views::fixtures::fixture_from_capture,
            views::fixtures::fixture_from_step,
            views::fixtures::label_fixture,
            views::fixtures::list_fixtures,
            views::fixtures::open_fixture,
            views::fixtures::score_fixtures,
            views::images::add_images,
            views::images::close_image,
            views::images::look_at_image,
            views::images::paste_images,
            views::inspect::capture,
            views::inspect::explain,
            views::inspect::inspect_file,
            views::inspect::inspect_pasted,
            views::inspect::recapture,
            views::inspect::weigh,
            views::run::start_run,
            views::runs::choose_run,
            views::runs::compare_runs,
            views::runs::compare_steps,
            views::runs::delete_run,
            views::runs::export_run,
            views::runs::inspect_step,
            views::runs::list_runs,
            views::runs::open_run,
            views::runs::open_step,
            views::runs::step_picture,
            views::runs::what_if,
            views::tour::open_practice,
            views::settings::doctor,
            views::settings::fetch_model,
            views::settings::save_key,
            views::settings::save_settings,
            views::settings::set_consent,
            views::settings::settings,
            views::settings::storage,
            views::settings::test_connection,
            views::sheets::continue_shot,
            views::sheets::delete_shot,
            views::sheets::shot_pictures,
            views::sheets::shots,
            views::sheets::take_shot,
        ])
        .events(collect_events![
            app::CaptureAsked,
            overlay::Overlay,
            problem::Trouble,
            session::Downloading,
            views::agent::CallHeld,
            views::inspect::Glimpsed,
            views::run::RunEvent,
            views::runs::Exporting,
            views::sheets::ShotProgress,
        ])
        .error_handling(ErrorHandlingMode::Throw)
        .disable_serde_phases()
        .dangerously_cast_bigints_to_number()
        .semantic_types(Configuration::empty().enable_lossless_floats())
}

#[cfg(test)]
mod tests {
    use std::fs;

    const COMMITTED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../ui/src/backend/bindings.ts");

    #[test]
    fn the_committed_bindings_are_current() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("bindings.ts");
        super::builder().export(specta_typescript::Typescript::default(), &path).unwrap();
        let fresh = fs::read_to_string(path).unwrap();
        let current = fs::read_to_string(COMMITTED).is_ok_and(|committed| committed == fresh);
        if !current && std::env::var_os("UPDATE_BINDINGS").is_some() {
            return fs::write(COMMITTED, fresh).unwrap();
        }
        assert!(
            current,
            "the bindings are stale: run `UPDATE_BINDINGS=1 cargo nextest run -p clicker-inspect bindings`"
        );
    }
}
