//! A run as one HTML file for a bug ticket: masked by the guard, with no script and nothing to fetch.

use clicker_screen::{Distribution, Item, Observation, Rect, Size};
use clicker_vision::guard::Screened;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::decide::option_in_words;
use crate::run::{Inputs, Step};
use crate::store::{About, RunFolder};
use crate::{Engine, Result};

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
const LONG_EDGE: u32 = 1280;

impl Engine {
    /// `progress` is told how many steps have been screened, and of how many.
    pub fn report(&self, run: &RunFolder, progress: impl Fn(u32, u32)) -> Result<String> {
        // All pictures first: a secret on a late screen may be quoted by the goal or by an early step.
        let numbers: Vec<_> = run.step_numbers().collect();
        let mut pictures = Vec::new();
        for (done, &number) in (0..).zip(&numbers) {
            progress(done, numbers.len() as u32);
            pictures.push(match run.inputs(number).and_then(|inputs| run.perception(number, &inputs)) {
                Ok(seen) => Some(self.screener(&seen).image()?.fit(LONG_EDGE).png_base64()),
                Err(_) => None,
            });
        }
        let last = run.last_frame().map(|path| -> Result<_> {
            let observation =
                Observation { frame: clicker_vision::picture::open(&path)?.into(), scene: Default::default() };
            Ok(self.guard().screener(observation).image()?.fit(LONG_EDGE).png_base64())
        });
        let last = last.transpose()?;

        let guard = self.guard();
        let mut sections = Vec::new();
        for (&number, picture) in numbers.iter().zip(pictures) {
            sections.push(match (run.step(number), run.inputs(number), picture) {
                (Ok(step), Ok(inputs), Some(picture)) => section(&guard.text(&step)?, &guard.text(&inputs)?, &picture),
                _ => html! { section { h2.problem { "Step " (number) " is damaged and was left out" } } },
            });
        }
        Ok(page(&guard.text(&run.about)?, &sections, last.as_ref()).into_string())
    }
}

fn page(about: &Screened<About>, sections: &[Markup], last: Option<&Screened<String>>) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width";
                title { "Clicker run: " (about.goal) }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                h1 { (about.goal) }
                p.quiet { (about.started.strftime("%F %T UTC")) " · classifier: " (about.classifier) " · secrets that the guard found are masked" }
                @match &about.summary {
                    Some(summary) => { p { strong { (summary.outcome) } " " (summary.answer) } p.quiet { (summary.calls_line) } }
                    None => p.problem { "The run did not finish." }
                }
                @for section in sections { (section) }
                @if let Some(last) = last { section { h2 { "At the end" } (figure(last, None)) } }
            }
        }
    }
}

fn section(step: &Screened<Step>, inputs: &Screened<Inputs>, picture: &Screened<String>) -> Markup {
    let (state, answers, ms) = (&inputs.state, &step.decision.probabilities, step.timing_ms);
    html! {
        section {
            h2 { (step.number) ". " (step.action()) span.quiet { " · confidence " (format!("{:.2}", step.confidence)) } }
            (figure(picture, step.item.as_ref().map(|item| (item.bounds, state.size))))
            div {
                (bars("kind", &answers.kind, &[]))
                (bars("item", &answers.item, &state.items))
                @if step.kind == clicker_screen::Kind::PressOffscreen { (bars("off-screen", &answers.offscreen, &state.offscreen)) }
                @if step.kind == clicker_screen::Kind::UseBrowser { (bars("site", &answers.site, &[])) }
                h3 { "what came of it" }
                @if step.overruled { p { "A person overruled the classifier." } }
                @if let Some(problem) = &step.problem { p.problem { (problem) } }
                p { @match step.changed { Some(true) => "The screen changed.", Some(false) => "Nothing changed.", None => "No effect was recorded." } }
                @if let Some(handoff) = &step.handoff {
                    @for (what, said) in [("Answer", &handoff.answer), ("Focus", &handoff.focus), ("Question", &handoff.question), ("Reply", &handoff.reply)] {
                        @if let Some(said) = said { p { strong { (what) ": " } (said) } }
                    }
                }
                @for note in &step.notes { p.quiet { (note) } }
                p.quiet { "perceive " (ms.perceive) " ms · decide " (ms.decide) " ms · act " (ms.act) " ms · settle " (ms.settle) " ms" }
                details { summary { "Payload" } pre { (format!("{:#}", inputs.payload)) } }
            }
        }
    }
}

fn figure(picture: &Screened<String>, target: Option<(Rect, Size)>) -> Markup {
    let place =
        target.filter(|(rect, size)| rect.share_in(Rect::of((size.width, size.height))) > 0.0).map(|(rect, size)| {
            let share = |pixels: i32, of: u32| 100.0 * f64::from(pixels) / f64::from(of);
            let (left, width) = (share(rect.x, size.width), share(rect.width, size.width));
            let (top, height) = (share(rect.y, size.height), share(rect.height, size.height));
            format!("left:{left:.2}%;top:{top:.2}%;width:{width:.2}%;height:{height:.2}%")
        });
    html! { figure { img alt="The window" src={ "data:image/png;base64," (**picture) }; @if let Some(place) = place { mark style=(place) {} } } }
}

fn bars(question: &str, distribution: &Distribution, items: &[Item]) -> Markup {
    html! {
        @if !distribution.0.is_empty() { h3 { (question) } }
        @for (option, p) in distribution.ranked().into_iter().take(4) {
            div.option { span { (format!("{p:.2}")) } i style=(format!("width:{:.0}%", p * 100.0)) {} span { (option_in_words(option, items)) } }
        }
    }
}
