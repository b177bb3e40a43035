//! A run as one HTML file for a bug ticket: masked by the guard, with no script and nothing to fetch.

use clicker_screen::{Distribution, Item, Kind, Rect, Size, Why};
use clicker_vision::guard::Screened;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::decide::option_in_words;
use crate::run::{Inputs, Outcome, Step};
use crate::store::{About, RunFolder};
use crate::{Engine, Result};

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
const LONG_EDGE: u32 = 1280;

impl Engine {
    /// `progress` is told how many steps have been screened, and of how many.
    pub fn report(&self, run: &RunFolder, progress: impl Fn(u32, u32)) -> Result<String> {
        let numbers: Vec<_> = run.step_numbers().collect();
        let screens = || {
            let steps = numbers.iter().map(|&number| run.perception(number, &run.inputs(number)?));
            steps.chain(std::iter::once_with(|| run.last_perception())).map(Result::ok)
        };
        // All are screened before any is painted, since a late screen may give away what an early one shows. Each is
        // loaded twice, so that only one is in memory at a time.
        let total = numbers.len() as u32;
        for (done, seen) in (0..).zip(screens()) {
            progress(done / 2, total);
            seen.map(|seen| self.screener(&seen).findings()).transpose()?;
        }
        let mut pictures = Vec::new();
        for (done, seen) in (total..).zip(screens()) {
            progress(done / 2, total);
            let painted = seen.map(|seen| self.screener(&seen).image()).transpose()?;
            pictures.push(painted.map(|image| image.fit(LONG_EDGE).png_base64()));
        }
        let last = pictures.pop().flatten();

        let guard = self.guard();
        let (mut index, mut sections) = (Vec::new(), Vec::new());
        for (&number, picture) in numbers.iter().zip(pictures) {
            let (Ok(step), Ok(inputs), Some(picture)) = (run.step(number), run.inputs(number), picture) else {
                sections.push(html! { section { h2.problem { "Step " (number) " is damaged and was left out" } } });
                continue;
            };
            let step = guard.text(&step)?;
            index.push(index_line(&step, run.about.min_confidence));
            sections.push(section(&step, &guard.text(&inputs)?, &picture));
        }
        Ok(page(&guard.text(&run.about)?, &index, &sections, last.as_ref()).into_string())
    }
}

fn page(about: &Screened<About>, index: &[Markup], sections: &[Markup], last: Option<&Screened<String>>) -> Markup {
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
                p.quiet { (about.started.strftime("%F %T UTC")) @if about.client.is_none() { " · classifier: " (about.classifier) } " · secrets that the guard found are masked" }
                @match &about.summary {
                    Some(summary) => { div.outcome.good[summary.outcome == Outcome::Done] { p { strong { (summary.outcome.to_string().replace('_', " ")) } " " (summary.answer) } p.quiet { (summary.calls_line) } } }
                    None => div.outcome { p { "The run did not finish." } }
                }
                @if index.len() > 1 { nav { @for line in index { (line) } } }
                @for section in sections { (section) }
                @if let Some(last) = last { section { h2 { "At the end" } (figure(last, None)) } }
            }
        }
    }
}

/// Together these show confidence over time.
fn index_line(step: &Screened<Step>, threshold: f64) -> Markup {
    let words = format!("{}. {}", step.number, step.action());
    html! {
        a.problem[step.problem.is_some() || step.confidence < threshold] href={ "#" (step.number) } {
            @if step.call.is_some() { (words) } @else { (bar(step.confidence, &words)) }
        }
    }
}

fn section(step: &Screened<Step>, inputs: &Screened<Inputs>, picture: &Screened<String>) -> Markup {
    let (state, answers, ms) = (&inputs.state, &step.decision.probabilities, step.timing_ms);
    html! {
        section id=(step.number) {
            h2 { (step.number) ". " (step.action()) @if step.call.is_none() { span.quiet { " · confidence " (format!("{:.2}", step.confidence)) } } }
            (figure(picture, step.item.as_ref().filter(|_| step.kind != Kind::PressOffscreen).map(|item| (item.bounds, state.size))))
            div {
                @if let Some(call) = &step.call {
                    h3 { "arguments" } pre { (format!("{:#}", call.arguments)) }
                    @if let Some(result) = &call.result { h3 { "what the agent was told" } pre { (result) } }
                }
                (bars("kind", &answers.kind, &[]))
                @if step.kind.aims_at_item() || answers.kind().aims_at_item() { (bars("item", &answers.item, &state.items)) }
                @if step.kind == Kind::PressOffscreen { (bars("off-screen", &answers.offscreen, &state.offscreen)) }
                @if step.kind == Kind::UseBrowser { (bars("site", &answers.site, &[])) }
                h3 { "what came of it" }
                @if step.overruled { p { "A person overruled the pick." } }
                @if let Some(problem) = &step.problem { p.problem { (problem) } }
                p { @match step.changed { Some(true) => "The screen changed.", Some(false) => "Nothing changed.", None if step.acted => "Input was sent.", None => "No input was sent." } }
                @if let Some(handoff) = &step.handoff {
                    @for (what, said) in [("Answer", &handoff.answer), ("Focus", &handoff.focus), ("Question", &handoff.question), ("Reply", &handoff.reply)] {
                        @if let Some(said) = said { p { strong { (what) ": " } (said) } }
                    }
                }
                @for note in &step.notes { p.quiet { (note) } }
                p.quiet { "perceive " (ms.perceive) " ms · decide " (ms.decide) " ms · act " (ms.act) " ms · settle " (ms.settle) " ms" }
                @if let Some(why) = &step.decision.why { details { summary { "Why" } (reasons(why)) } }
                @if step.call.is_none() { details { summary { "Payload" } pre { (format!("{:#}", inputs.payload)) } } }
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
            (bar(p, &option_in_words(option, items)))
        }
    }
}

fn bar(p: f64, words: &str) -> Markup {
    html! { div.option { span { (format!("{p:.2}")) } b { i style=(format!("width:{:.0}%", p * 100.0)) {} } span { (words) } } }
}

fn reasons(why: &Why) -> Markup {
    html! {
        ol { @for (at, intent) in (0..).zip(&why.intents) { li { (intent) @if at < why.met { span.quiet { " (met)" } } } } }
        @for option in &why.options {
            h3 { (option.kind) " " (option.label.as_deref().unwrap_or_default()) }
            @for share in &option.shares { p { (format!("{:+.1} ", share.share)) span.quiet { (share.meaning) } } }
        }
    }
}
