/** Two runs lined up, and how the two steps of one line differ. */
import { ChevronLeft, Equal, EqualNot } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import {
  type Changes,
  type ComparedRuns,
  commands,
  type Pair,
  type PictureRef,
  type SavedRun,
  type Step,
} from "../../backend";
import { Badge, Button } from "../../components/controls";
import { actionName, rowOf } from "../../components/decision";
import { Hint, Notice } from "../../components/feedback";
import { List } from "../../components/List";
import { Split, Tabs } from "../../components/panels";
import type { Mark } from "../../components/picture/marks";
import { Picture } from "../../components/picture/Picture";
import { count, moment, prose } from "../../format";
import { useKeys } from "../../shell/keys";
import { useLoaded } from "../../shell/useLoaded";
import { ChangeList, changeCount, changeMarks } from "./Changes";
import { targetOf } from "./Filmstrip";
import { Standing } from "./Library";
import { SideBySide } from "./SideBySide";
import { useRun } from "./store";

const back = () => useRun.setState({ rival: undefined });

export function Compare({ left, right }: { left: string; right: string }) {
  const { value, problem } = useLoaded("", () => commands.compareRuns(left, right));
  useKeys({ escape: back });
  if (problem)
    return (
      <Notice tone="danger" onDismiss={back}>
        {prose(problem.message)}
      </Notice>
    );
  return value ? <LinedUp {...value} /> : <div className="grow" />;
}

const stepOf = (run: SavedRun, number: number | null) => run.steps.find((step) => step.number === number);

function LinedUp({ left, right, comparison: { pairs, parts_at } }: ComparedRuns) {
  const [at, setAt] = useState(parts_at ?? 0);
  const pair = pairs[at];
  const parting = parts_at === null ? undefined : pairs[parts_at];
  const damaged = left.damaged.length + right.damaged.length;
  function nextDifference() {
    const next = pairs.findIndex(({ same }, other) => other > at && !same);
    setAt(next < 0 ? (parts_at ?? at) : next);
  }
  useKeys({ d: nextDifference });
  const lines = (
    <List
      label="Lined-up steps"
      rows={pairs}
      selected={pair}
      onSelect={(pair) => setAt(pairs.indexOf(pair))}
      render={({ same, ...numbers }) => (
        <div className="pair" data-tone={same ? "muted" : "warn"}>
          <Line step={stepOf(left, numbers.left)} />
          {same ? <Equal size={14} aria-label="same" /> : <EqualNot size={14} aria-label="different" />}
          <Line step={stepOf(right, numbers.right)} />
        </div>
      )}
    />
  );
  return (
    <>
      <div className="run-bar row">
        <Button variant="quiet" icon={ChevronLeft} title="Esc" onClick={back}>
          Back
        </Button>
        <h2 className="clip grow">
          {parting ? `The runs part at step ${parting.left ?? parting.right}` : "The runs take the same actions"}
        </h2>
        {damaged > 0 && <Badge tone="danger">{count(damaged, "damaged step")} left out</Badge>}
        <Button variant="quiet" disabled={!parting} onClick={() => setAt(parts_at ?? 0)}>
          First difference
        </Button>
        <Button variant="quiet" title="D" disabled={!parting} onClick={nextDifference}>
          Next difference
        </Button>
      </div>
      <div className="halves fixed">
        {[left, right].map((run, side) => (
          <div key={"AB"[side]} className="row half-title">
            <strong>{"AB"[side]}</strong>
            <span className="clip grow" title={run.about.goal}>
              {run.about.goal}
            </span>
            <span className="muted small fixed">{moment(run.about.started)}</span>
            <Standing {...run} />
          </div>
        ))}
      </div>
      {pair ? <PairView {...{ left, right, pair, lines }} /> : <Hint>Neither run has a step.</Hint>}
    </>
  );
}

function Line({ step }: { step?: Step }) {
  return (
    <span className="clip" title={rowOf(step?.item)}>
      <span className="muted">{step?.number ?? "–"}</span> {step && actionName(step)}{" "}
      <span className="muted small">{rowOf(step?.item)}</span>
    </span>
  );
}

function PairView({ left, right, pair, lines }: { left: SavedRun; right: SavedRun; pair: Pair; lines: ReactNode }) {
  const [tab, setTab] = useState<"probabilities" | "items" | "payload">("probabilities");
  const { value, problem } = useLoaded(`${pair.left} ${pair.right}`, async () => ({
    steps: [stepOf(left, pair.left), stepOf(right, pair.right)],
    pictures: await Promise.all([
      pair.left === null ? undefined : commands.stepPicture(left.folder, pair.left),
      pair.right === null ? undefined : commands.stepPicture(right.folder, pair.right),
    ]),
    difference:
      pair.left !== null &&
      pair.right !== null &&
      (await commands.compareSteps([left.folder, pair.left], [right.folder, pair.right])),
  }));
  const difference = value?.difference || undefined;
  const details = !difference ? (
    <Hint>{problem ? prose(problem.message) : value && "Only one of the runs has this step."}</Hint>
  ) : (
    <Tabs
      label="Differences"
      active={tab}
      onChange={setTab}
      tabs={[
        {
          id: "probabilities",
          title: "Probabilities",
          count: difference.shifts.length,
          content:
            difference.shifts.length === 0 ? (
              <Hint>The probabilities are the same.</Hint>
            ) : (
              <div className="scroll">
                <SideBySide rows={difference.shifts} names={["A", "B"]} />
              </div>
            ),
        },
        {
          id: "items",
          title: "Items",
          count: changeCount(difference.items),
          content: <ChangeList changes={difference.items} names={["only A", "only B"]} />,
        },
        {
          id: "payload",
          title: "Payload",
          count: difference.payload.length,
          content:
            difference.payload.length === 0 ? (
              <Hint>The payloads are the same.</Hint>
            ) : (
              <List
                label="Payload lines"
                rows={difference.payload}
                render={({ is_left, text }) => (
                  <>
                    <Badge tone={is_left ? "danger" : "good"}>{is_left ? "A" : "B"}</Badge>
                    <span className="mono clip" title={text}>
                      {text}
                    </span>
                  </>
                )}
              />
            ),
        },
      ]}
    />
  );
  return (
    <Split
      name="differences"
      side="bottom"
      size={270}
      panel={
        <div className="halves grow">
          <div className="column">{lines}</div>
          <div className="column">{details}</div>
        </div>
      }
    >
      <div className="halves grow">
        <Half step={value?.steps[0]} picture={value?.pictures[0]} changes={difference?.items} side="before" />
        <Half step={value?.steps[1]} picture={value?.pictures[1]} changes={difference?.items} side="after" />
      </div>
    </Split>
  );
}

function Half({
  step,
  picture,
  changes,
  side,
}: {
  step?: Step;
  picture?: PictureRef;
  changes?: Changes;
  side: "before" | "after";
}) {
  const marks = useMemo((): Mark[] => {
    const box = step && targetOf(step);
    return [
      ...(changes ? changeMarks(changes, side) : []),
      ...(box ? [{ box, tone: "accent" as const, strong: true }] : []),
    ];
  }, [step, changes, side]);
  if (!step || !picture)
    return (
      <div className="column">
        <Hint>No step here.</Hint>
      </div>
    );
  return (
    <Picture picture={picture} marks={marks} label={`Step ${step.number} of run ${side === "before" ? "A" : "B"}`}>
      <Line step={step} />
    </Picture>
  );
}
