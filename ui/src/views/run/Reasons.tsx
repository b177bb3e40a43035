/** A step's action, what it rested on, and what came of it. */
import type { Item, OpenStep, Step, ToolCall } from "../../backend";
import { TimingBars } from "../../components/bars";
import { Badge, Button } from "../../components/controls";
import { actionName, Confidence, Questions } from "../../components/decision";
import { Notice } from "../../components/feedback";
import { Facts, Section } from "../../components/panels";
import { duration, prose, words } from "../../format";
import { openRun, useRun } from "./store";

type Props = {
  step: Step;
  opened: OpenStep;
  onHover: (item?: Item) => void;
  onSelect: (item: Item) => void;
};

const isSplit = (note: string) => note.startsWith("The vote is split");

export function Reasons({ step, opened: { decision, inputs }, onHover, onSelect }: Props) {
  const about = useRun((run) => run.about);
  const { handoff, timing_ms, stalls, call } = step;
  const { items, offscreen, focus } = inputs.state;
  const notes = step.notes.filter((note) => !isSplit(note));
  return (
    <div className="scroll">
      {step.problem && <Notice tone="warn">{prose(step.problem)}</Notice>}
      <Section title={`${call ? "Call" : "Step"} ${step.number}`} aside={<Effect step={step} />}>
        <h2 className="step-action selectable">{actionName(step)}</h2>
        {about && !call && <Confidence value={step.confidence} threshold={about.min_confidence} />}
        {focus && <Facts of={{ Focus: focus }} />}
      </Section>
      {step.notes.filter(isSplit).map((note) => (
        <Notice key={note} tone="warn">
          {note}
        </Notice>
      ))}
      {call && <Call call={call} refused={!!step.problem} />}
      {handoff && (
        <Section title="Hand-off" aside={words(handoff.reason)}>
          <Facts
            of={{
              Achieved: handoff.achieved ? "yes" : "no",
              Answer: handoff.answer,
              Focus: handoff.focus,
              Question: handoff.question,
              Reply: handoff.reply,
            }}
          />
        </Section>
      )}
      <Questions probabilities={decision.probabilities} {...{ items, offscreen, onHover, onSelect }} />
      <Section title="Timing" aside={duration(Object.values(timing_ms).reduce((sum, ms) => sum + ms))}>
        <TimingBars ms={timing_ms} />
      </Section>
      {!call && (
        <Section title="Stall counters" aside="actions in a row">
          <Facts of={{ "No change": `${stalls.unchanged} of 3`, "Tried before": `${stalls.repeated} of 2` }} />
        </Section>
      )}
      {notes.length > 0 && (
        <Section title="Notes">
          {notes.map((note) => (
            <p key={note} className="selectable">
              {prose(note)}
            </p>
          ))}
        </Section>
      )}
    </div>
  );
}

function Call({ call: { arguments: given, result, run }, refused }: { call: ToolCall; refused: boolean }) {
  return (
    <>
      <Section title="Arguments">
        <pre className="exact mono selectable">{JSON.stringify(given, null, 2)}</pre>
      </Section>
      {result && !refused && (
        <Section title="What the agent was told">
          <pre className="exact mono selectable">{result}</pre>
          {run && <Button onClick={() => openRun(run)}>Open the run that it started</Button>}
        </Section>
      )}
    </>
  );
}

function Effect({ step: { acted, changed, overruled } }: { step: Step }) {
  return (
    <>
      {overruled && <Badge tone="warn">overruled</Badge>}
      {!acted ? (
        <Badge>no input sent</Badge>
      ) : changed === null ? (
        <Badge tone="accent">input sent</Badge>
      ) : (
        <Badge tone={changed ? "good" : "warn"}>{changed ? "the screen changed" : "nothing changed"}</Badge>
      )}
    </>
  );
}
