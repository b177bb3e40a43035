/** One step: the screen before and after it, and why its action was picked. */
import { useMemo, useState } from "react";
import { commands, type Item, type State, type Step } from "../../backend";
import { TimingBars } from "../../components/bars";
import { Badge, Button } from "../../components/controls";
import { actionName, Confidence, heatMarks, Questions } from "../../components/decision";
import { Hint, Notice } from "../../components/feedback";
import { itemMark } from "../../components/items";
import { Facts, Section, Split } from "../../components/panels";
import type { Mark } from "../../components/picture/marks";
import { Picture } from "../../components/picture/Picture";
import { smallestAt } from "../../components/picture/viewport";
import { duration, sentence, words } from "../../format";
import { useKeys } from "../../shell/keys";
import { useLoaded } from "../../shell/useLoaded";
import { useRun } from "./store";

type Side = "before" | "after";

export function StepView({ folder, step: wanted }: { folder: string; step: Step }) {
  // The picture of "after" is written with the next step, or at the end of the run.
  const followed = useRun(({ steps, summary }) => !!summary || steps.at(-1) !== wanted);
  const { value, problem } = useLoaded(`${folder} ${wanted.number} ${followed}`, async () => ({
    step: wanted,
    ...(await commands.stepPictures(folder, wanted.number)),
    state: (await commands.stepInputs(folder, wanted.number)).state,
  }));
  // Until the next step's inputs are here, the last one stays whole: item numbers mean nothing across steps.
  const step = value && value.step.number !== wanted.number ? value.step : wanted;
  const [wantedSide, setSide] = useState<Side>("before");
  const [hovered, hover] = useState<Item>();
  const after = step.acted ? value?.after : undefined;
  const side = after ? wantedSide : "before";
  useKeys({ b: () => setSide("before"), a: () => setSide("after") });

  const items = value?.state.items;
  const marks = useMemo((): Mark[] => {
    const target =
      step.item && step.kind !== "press_offscreen"
        ? [{ box: step.item.box, tone: "accent" as const, strong: true }]
        : [];
    return [...target, ...heatMarks(items ?? [], step.decision.probabilities)];
  }, [items, step]);
  const highlights = useMemo(() => (hovered ? [{ ...itemMark(hovered), strong: true }] : []), [hovered]);

  if (problem) return <Hint>{sentence(problem.message)}</Hint>;
  if (!value) return <div className="grow" />;
  return (
    <Split
      name="step panel"
      side="right"
      size={380}
      panel={<Reasons step={step} state={value.state} onHover={hover} />}
    >
      <Picture
        picture={side === "after" && after ? after : value.before}
        label={`The screen ${side} step ${step.number}`}
        marks={side === "before" ? marks : undefined}
        highlights={side === "before" ? highlights : undefined}
        onHover={(pixel) => hover(pixel && smallestAt(value.state.items, pixel))}
      >
        <span className="sides">
          <Button variant="quiet" title="B" pressed={side === "before"} onClick={() => setSide("before")}>
            Before
          </Button>
          <Button
            variant="quiet"
            title="A"
            pressed={side === "after"}
            disabled={!after}
            onClick={() => setSide("after")}
          >
            After
          </Button>
        </span>
        <span className="clip muted">{value.state.window}</span>
      </Picture>
    </Split>
  );
}

function Reasons({ step, state, onHover }: { step: Step; state: State; onHover: (item?: Item) => void }) {
  const about = useRun((run) => run.about);
  const { handoff, timing_ms } = step;
  return (
    <div className="scroll">
      {step.problem && <Notice tone="warn">{sentence(step.problem)}</Notice>}
      <Section title={`Step ${step.number}`} aside={<Effect step={step} />}>
        <h2 className="step-action selectable">{actionName(step)}</h2>
        {about && <Confidence value={step.confidence} threshold={about.min_confidence} />}
      </Section>
      {handoff && (
        <Section title="Hand-off" aside={words(handoff.reason)}>
          <Facts
            of={{ Answer: handoff.answer, Focus: handoff.focus, Question: handoff.question, Reply: handoff.reply }}
          />
        </Section>
      )}
      <Questions
        probabilities={step.decision.probabilities}
        items={state.items}
        offscreen={state.offscreen}
        onHover={onHover}
      />
      <Section title="Timing" aside={duration(Object.values(timing_ms).reduce((sum, ms) => sum + ms))}>
        <TimingBars ms={timing_ms} />
      </Section>
      {step.notes.length > 0 && (
        <Section title="Notes">
          {step.notes.map((note) => (
            <p key={note} className="selectable">
              {sentence(note)}
            </p>
          ))}
        </Section>
      )}
    </div>
  );
}

function Effect({ step: { acted, changed } }: { step: Step }) {
  if (!acted) return <Badge>no input sent</Badge>;
  if (changed === null) return <Badge tone="accent">input sent</Badge>;
  return changed ? <Badge tone="good">the screen changed</Badge> : <Badge tone="warn">nothing changed</Badge>;
}
