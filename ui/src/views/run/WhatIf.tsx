/** Decides a saved step again with something changed, beside what was decided then. It needs no desktop. */
import { Cpu, X } from "lucide-react";
import { useMemo, useState } from "react";
import {
  type WhatIf as Change,
  type ClassifierKind,
  commands,
  type Fact,
  type Item,
  type OpenStep,
} from "../../backend";
import { Choice } from "../../components/Choice";
import { Badge, Button, Field } from "../../components/controls";
import { actionName, heatMarks, rowOf, targetQuestion } from "../../components/decision";
import { Notice } from "../../components/feedback";
import { Section } from "../../components/panels";
import type { Mark } from "../../components/picture/marks";
import { percent, prose } from "../../format";
import { setGoal } from "../../shell/store";
import { useLoaded } from "../../shell/useLoaded";
import { SideBySide } from "./SideBySide";
import { sideBySide } from "./shifts";
import { Why } from "./Why";

const FACTS: [Fact, string][] = [
  ["rows", "The row and section that an item is in"],
  ["dates", "Dates, and their distance from today"],
  ["states", "Checked, selected, expanded, disabled, and what a field holds"],
  ["history", "The actions so far"],
];

type Changed = Omit<Change, "without_items">;
const UNCHANGED: Changed = { goal: null, focus: null, without_facts: [], classifier: "embedded" };

const toggled = <T,>(list: T[], one: T) =>
  list.includes(one) ? list.filter((other) => other !== one) : [...list, one];

/** The change stays as the user goes from step to step, but for the items, which belong to one. */
export function useWhatIf(folder: string, step: number, active: boolean) {
  const [changed, setChanged] = useState(UNCHANGED);
  const [struck, setStruck] = useState({ step, items: [] as Item[] });
  const [asked, setAsked] = useState<string>();
  const off = useMemo(() => (struck.step === step ? struck.items : []), [struck, step]);
  const change = { ...changed, without_items: off.map(({ index }) => index) };
  const key = JSON.stringify([step, change]);
  // A remote classifier gets the screen only when the user asks.
  const withheld = change.classifier !== "embedded" && asked !== key;
  const { value, problem } = useLoaded(`${key} ${active} ${withheld}`, async () =>
    active && !withheld ? commands.whatIf(folder, step, change) : undefined,
  );
  const replayed = value?.then.number === step ? value : undefined;
  const marks = useMemo(
    (): Mark[] | undefined =>
      replayed && [
        ...off.map(({ box }): Mark => ({ box, tone: "danger", heat: 0.3, label: "off" })),
        ...heatMarks(replayed.state.items, replayed.now.decision.probabilities),
      ],
    [replayed, off],
  );
  return {
    ...{ change, off, withheld, replayed, problem, marks },
    isChanged: off.length > 0 || changed !== UNCHANGED,
    set: (part: Partial<Changed>) => setChanged({ ...changed, ...part }),
    toggle: (item: Item) => setStruck({ step, items: toggled(off, item) }),
    ask: () => setAsked(key),
    reset() {
      setChanged(UNCHANGED);
      setStruck({ step, items: [] });
    },
  };
}

type Props = { whatIf: ReturnType<typeof useWhatIf>; opened: OpenStep; onHover: (item?: Item) => void };

export function WhatIf({ whatIf, opened: { decision, inputs }, onHover }: Props) {
  const { change, off, withheld, replayed, problem, set } = whatIf;
  const rows = useMemo(
    () =>
      replayed &&
      sideBySide(
        { probabilities: decision.probabilities, state: inputs.state },
        { probabilities: replayed.now.decision.probabilities, state: replayed.state },
      ),
    [replayed, decision, inputs],
  );
  const top = (question: string, side: "left" | "right") =>
    rows?.filter((row) => row.question === question).sort((a, b) => (b[side] ?? -1) - (a[side] ?? -1))[0];
  const kinds = [top("kind", "left"), top("kind", "right")].map((row) => row?.option ?? "");
  const questions = ["kind", ...new Set(kinds.flatMap((kind) => targetQuestion(kind) ?? []))];
  const differs = questions.some((question) => top(question, "left") !== top(question, "right"));
  return (
    <div className="scroll">
      <Section
        title="Change"
        aside={
          whatIf.isChanged && (
            <>
              {change.goal && (
                <button
                  type="button"
                  className="link"
                  title="Put it in the goal field, to run it"
                  onClick={() => setGoal(change.goal ?? "")}
                >
                  Use this goal
                </button>
              )}
              <button type="button" className="link" onClick={whatIf.reset}>
                Reset
              </button>
            </>
          )
        }
      >
        <div className="form">
          <span>Goal</span>
          <Field label="Another goal" value={change.goal ?? inputs.state.goal} onChange={(goal) => set({ goal })} />
          <span>Focus</span>
          <Field
            label="Focus"
            placeholder="One next move, in words"
            value={change.focus ?? inputs.state.focus ?? ""}
            onChange={(focus) => set({ focus })}
          />
          <span>Facts</span>
          <div className="chips">
            {FACTS.map(([fact, meaning]) => (
              <Button
                key={fact}
                title={meaning}
                pressed={!change.without_facts.includes(fact)}
                onClick={() => set({ without_facts: toggled(change.without_facts, fact) })}
              >
                {fact}
              </Button>
            ))}
          </div>
          <span>Items off</span>
          <div className="chips">
            {off.length === 0 && <span className="muted">Click one on the picture</span>}
            {off.map((item) => (
              <Button key={item.index} icon={X} title="Switch it on again" onClick={() => whatIf.toggle(item)}>
                {item.index} {item.text.slice(0, 20)}
              </Button>
            ))}
          </div>
          <span>Classifier</span>
          <div className="row">
            <Choice<ClassifierKind>
              label="Classifier"
              icon={Cpu}
              width={150}
              value={change.classifier ?? "embedded"}
              options={[
                ["embedded", "embedded"],
                ["typesafe", "remote"],
              ]}
              onChange={(classifier) => set({ classifier })}
            />
            {withheld && (
              <Button variant="primary" title="Send it this screen, masked" onClick={whatIf.ask}>
                Ask
              </Button>
            )}
          </div>
        </div>
      </Section>
      {problem && <Notice tone="danger">{prose(problem.message)}</Notice>}
      {replayed && rows && (
        <>
          <Section
            title="Then it would"
            aside={
              <Badge tone={differs ? "warn" : "muted"}>
                {differs ? "another pick" : replayed.identical ? "exactly as saved" : "the same pick"}
              </Badge>
            }
          >
            <div className="row">
              <h2 className="step-action selectable grow">
                {actionName(replayed.now)} <span className="muted small">{rowOf(replayed.now.item)}</span>
              </h2>
              <span className="fixed" title="Confidence">
                <span className="muted">{percent(replayed.then.confidence)} →</span>{" "}
                <strong>{percent(replayed.now.confidence)}</strong>
              </span>
            </div>
            {replayed.now.split && <p className="muted">{replayed.now.split}</p>}
          </Section>
          <SideBySide rows={rows} questions={questions.reverse()} names={["Saved", "What if"]} onHover={onHover} />
          {replayed.now.decision.why && <Why why={replayed.now.decision.why} />}
        </>
      )}
    </div>
  );
}
