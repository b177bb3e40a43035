//! The one run loop: perceive, enrich, decide, act, hand off. It emits [`Event`]s and takes [`Control`]s; the
//! terminal and the app only listen.

mod act;
mod action;
mod events;
mod handoff;
mod hold;
mod operator;
mod progress;
mod record;
mod risk;
mod stepper;
mod typing;
mod watch;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clicker_desktop::Desktop;
use clicker_models::{Cancel, Classifier, Writer};
use clicker_screen::{Kind, Site, State, Usage, Window};
use clicker_vision::guard::Screener;
use image::RgbImage;

pub(crate) use self::act::find_again;
pub use self::act::scroll_point;
pub use self::events::{Control, Event};
pub use self::operator::{Breakpoint, Operator};
use self::progress::{Progress, Signature};
pub use self::record::{Calls, Handoff, Inputs, Outcome, Stalls, Step, StepTiming, Summary, ToolCall};
use crate::decide::{self, Context};
use crate::hands::Hands;
use crate::store::{About, RunFolder};
use crate::{Engine, Error, Perception, Result, browser, timed};

#[derive(Debug, Clone)]
pub struct Options {
    pub goal: String,
    pub steps: u32,
    pub min_confidence: f64,
    pub handoffs: u32,
    /// Added to the wait after each action.
    pub delay: Duration,
    /// The run folder. By default a new one among the saved runs.
    pub out: Option<PathBuf>,
}

impl Options {
    pub fn new(goal: impl Into<String>) -> Self {
        Self { goal: goal.into(), steps: 100, min_confidence: 0.4, handoffs: 10, delay: Duration::ZERO, out: None }
    }
}

/// What a run is about. Only one with [`Hands`] can send input; the others decide one step.
pub enum Subject<'a> {
    Act { hands: &'a Hands, window: Window },
    Watch { desktop: Arc<dyn Desktop>, window: Window },
    Picture { image: RgbImage, window: Window, url: Option<String> },
}

/// The outcome, and the answer that goes with it.
type Ending = (Outcome, String);

struct Run<'a> {
    engine: &'a Engine,
    options: &'a Options,
    operator: Operator<'a>,
    hands: Option<&'a Hands>,
    classifier: Arc<dyn Classifier>,
    writer: Option<Arc<dyn Writer>>,
    folder: RunFolder,
    context: Context,
    /// The latest look at the screen, and the guard's view of it.
    seen: Arc<Perception>,
    screener: Screener,
    /// The latest step.
    step: Option<Step>,
    /// The number of the latest step that sent input, until its effect has had a second look.
    last_acted: Option<u32>,
    progress: Progress,
    earlier_screens: Vec<String>,
    calls: Calls,
    noted: HashSet<String>,
}

/// An error means that the run could not start. Once it has, every end is an [`Outcome`] in a saved folder.
pub fn run<'a>(
    engine: &'a Engine,
    subject: Subject<'a>,
    options: &'a Options,
    operator: Operator<'a>,
) -> Result<Summary> {
    let mut run = Run::start(engine, subject, options, operator)?;
    let (outcome, answer) = run.until_the_end().unwrap_or_else(|error| match run.operator.kill.tripped() {
        Some(stop) => (Outcome::Aborted, clicker_desktop::Error::Stopped(stop).to_string()),
        None => (Outcome::Failed, error.to_string()),
    });
    let folder = run.folder.path().to_owned();
    let summary = Summary { outcome, answer, folder, calls: run.calls, calls_line: run.calls.to_string() };
    if let Err(error) = run.folder.finish(&summary, &run.seen) {
        run.note(format!("The end of the run could not be saved: {error}"));
    }
    run.operator.emit(Event::Finished(summary.clone()));
    Ok(summary)
}

impl<'a> Run<'a> {
    fn start(engine: &'a Engine, subject: Subject<'a>, options: &'a Options, operator: Operator<'a>) -> Result<Self> {
        let mut context = Context::new(&options.goal, &engine.settings)?;
        let kill = operator.kill.clone();
        let cancel = Cancel::when(move || kill.tripped().is_some());
        let writer = engine.settings.writer(cancel.clone())?;
        context.sites.extend(writer.as_ref().map(|_| Site { name: browser::WRITERS_SITE.into(), url: None }));

        // Loading takes about as long as a first look, so the two go side by side.
        let loader = engine.clone();
        let classifier = std::thread::spawn(move || loader.classifier(cancel));
        let (looker, goal) = (engine.clone(), context.goal.clone());
        let live = |desktop: Arc<dyn Desktop>, window| {
            let (looker, goal) = (looker.clone(), goal.clone());
            operator.abortable(move || looker.look(&*desktop, &window, &goal))
        };
        let (seen, hands) = match subject {
            Subject::Act { hands, window } => (live(hands.desktop.clone(), window)??, Some(hands)),
            Subject::Watch { desktop, window } => (live(desktop, window)??, None),
            Subject::Picture { image, window, url } => {
                (operator.abortable(move || looker.look_at_image(image, window, url, &goal))??, None)
            }
        };
        let classifier =
            operator.abortable(|| classifier.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))??;

        let about = About::new(&context.goal, classifier.name(), hands.is_some(), options.min_confidence);
        let folder = RunFolder::create(&engine.settings.home, options.out.as_deref(), about)?;
        let screener = engine.screener(&seen);
        Ok(Self {
            engine,
            options,
            operator,
            hands,
            classifier,
            writer,
            folder,
            context,
            seen: Arc::new(seen),
            screener,
            step: None,
            last_acted: None,
            progress: Progress::default(),
            earlier_screens: Vec::new(),
            calls: Calls::default(),
            noted: HashSet::new(),
        })
    }

    fn until_the_end(&mut self) -> Result<Ending> {
        self.operator.emit(Event::Started { folder: self.folder.path().to_owned() });
        self.engine.settings.notes.iter().for_each(|note| self.note(note.clone()));
        loop {
            self.complete_the_look()?;
            self.context.history = self.progress.history(&Signature::of(&self.seen));
            let state = self.context.state(&self.seen);
            let stop = if self.progress.is_stalled() {
                Outcome::Stalled
            } else if !self.has_steps_left() {
                Outcome::StepLimit
            } else {
                let step = self.decide(&state)?;
                let Some(hands) = self.hands else { return Ok(dry_run(&step)) };
                let step = self.let_operator_review(step, &state)?;
                match self.reason_to_stop(&step) {
                    Some(_) if self.changes_on_second_look(hands)? => continue,
                    Some(stop) => stop,
                    None => match self.take_action(hands, step, &state)? {
                        Some(ending) => return Ok(ending),
                        None => continue,
                    },
                }
            };
            if let Some(ending) = self.hand_off(stop, state)? {
                return Ok(ending);
            }
            // The writer and the user take their time, and the screen does not wait for them.
            self.look_again(self.seen.observation.scene.window.clone())?;
        }
    }

    fn has_steps_left(&self) -> bool {
        self.step.as_ref().map_or(0, |step| step.number) < self.options.steps
    }

    /// Saves what the step is decided from, asks the classifier, and saves its answer.
    fn decide(&mut self, state: &State) -> Result<Step> {
        let number = self.step.as_ref().map_or(1, |step| step.number + 1);
        let seen = self.seen.clone();
        let (classifier, screener, asked) = (self.classifier.clone(), self.screener.clone(), state.clone());
        let payload = self.operator.abortable(move || classifier.payload(&asked, &screener))??;
        let inputs = Inputs {
            scene: seen.observation.scene.clone(),
            reading: seen.reading.clone(),
            context: self.context.clone(),
            state: state.clone(),
            payload,
        };
        let (classifier, screener, asked) = (self.classifier.clone(), self.screener.clone(), state.clone());
        let (saved, (decision, decide_ms)) = std::thread::scope(|scope| {
            let saving = scope.spawn(|| self.folder.save_inputs(number, &seen.observation.frame, &inputs));
            let decided = timed(|| self.operator.abortable(move || classifier.decide(&asked, &screener)));
            (saving.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), decided)
        });
        self.calls.classifier += 1;
        self.calls.classifier_ms += decide_ms;
        let decision = saved.and(decision)??;
        self.calls.charge(decision.usage);

        let mut notes = seen.notes.clone();
        if decision.left_out > 0 {
            notes.push(format!("{} items were left out, to fit the classifier's option cap.", decision.left_out));
        }
        if let Some(field) = state.focused_field().filter(|field| seen.is_private(field)) {
            notes.push(format!(
                "Clicker never types into a password, card or one-time-code field, such as '{}'.",
                field.text
            ));
        }
        notes.iter().for_each(|note| self.note(note.clone()));
        notes.extend(decide::split_vote(state, &decision.probabilities));
        let item = decide::target(state, &decision, decision.probabilities.kind()).cloned();
        let step = Step {
            stalls: self.progress.stalls,
            notes,
            timing_ms: StepTiming { perceive: seen.timing.total, decide: decide_ms, ..StepTiming::default() },
            perceive_ms: seen.timing,
            ..Step::decided(number, item, decision)
        };
        self.folder.save_step(&step)?;
        self.operator.emit(Event::Decided(Box::new(step.clone())));
        Ok(self.step.insert(step).clone())
    }

    fn reason_to_stop(&self, step: &Step) -> Option<Outcome> {
        match step.kind {
            Kind::None => Some(Outcome::None),
            _ if step.confidence < self.options.min_confidence && !step.overruled => Some(Outcome::LowConfidence),
            Kind::Done => Some(Outcome::Done),
            _ => None,
        }
    }

    /// Changes the latest step, on disk and for the listener.
    fn update(&mut self, change: impl FnOnce(&mut Step)) -> Result<()> {
        if let Some(step) = &mut self.step {
            change(step);
            self.folder.save_step(step)?;
            self.operator.emit(Event::Updated(Box::new(step.clone())));
        }
        Ok(())
    }

    /// One counted call to the writer.
    fn write<T: Send + 'static>(
        &mut self,
        call: impl FnOnce(&Screener) -> clicker_models::Result<(T, Usage)> + Send + 'static,
    ) -> Result<T> {
        let screener = self.screener.clone();
        let (written, ms) = timed(|| self.operator.abortable(move || call(&screener)));
        self.calls.writer += 1;
        self.calls.writer_ms += ms;
        let (written, usage) = written?.map_err(Error::from)?;
        self.calls.charge(usage);
        Ok(written)
    }

    fn note(&mut self, note: String) {
        if self.noted.insert(note.clone()) {
            self.operator.emit(Event::Note(note));
        }
    }
}

fn dry_run(step: &Step) -> Ending {
    (Outcome::DryRun, format!("{}. The first step would be: {}.", Outcome::DryRun.in_words(), step.action()))
}
