//! What must be in place before the app sends any input: the marker, the corner watch and the shortcuts.

use std::sync::Arc;

use clicker_desktop::KillSwitch;
use clicker_engine::hands::Hands;
use clicker_engine::marker::Status;

use crate::overlay::{Held, Overlay};
use crate::problem::Result;
use crate::session::Session;
use crate::shortcuts::Shortcut;

pub struct Acting {
    pub hands: Hands,
    _shortcuts: [Result<Shortcut>; 4],
}

impl Acting {
    /// The marker and the shortcuts are on the user's own desktop, whichever one the hands are on.
    pub fn start(session: &Session, marker: &Arc<Held>, kill: &KillSwitch) -> Result<Self> {
        let (app, aside, handle) = (&session.app, marker.clone(), session.app.clone());
        let step_aside = move |area| aside.step_aside(area).unwrap_or_else(|problem| problem.report(&handle));
        let hands = Hands::new(session.desktop()?.address().clone(), kill.clone(), step_aside)?;
        marker.show(Overlay::Marker(Status::default()))?;
        let shortcuts = Shortcut::for_run(app, &session.engine()?.settings.shortcuts);
        shortcuts.iter().filter_map(|held| held.as_ref().err()).for_each(|problem| problem.report(app));
        Ok(Self { hands, _shortcuts: shortcuts })
    }
}
