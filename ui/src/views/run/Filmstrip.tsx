/** The run at a glance: a card for each step, and confidence over time. */
import { FileWarning, Hand, MessageSquare } from "lucide-react";
import { memo, type PointerEvent, useEffect, useMemo, useState } from "react";
import { commands, type PictureRef, type Step, thumbnailUrl } from "../../backend";
import { Meter } from "../../components/bars";
import { actionName } from "../../components/decision";
import { List } from "../../components/List";
import { percent } from "../../format";
import { useKeys } from "../../shell/keys";
import type { Frame } from "./follow";
import { choose, useRun } from "./store";

const CARD_WIDTH = 148;
/** A card that only flies past asks for no picture. */
const LINGER_MS = 90;

export function Filmstrip({ folder, frames, selected }: { folder: string; frames: Frame[]; selected: Frame }) {
  const about = useRun((run) => run.about);
  const threshold = about?.min_confidence ?? 0;
  const move = (by: number) => () => choose((frames[frames.indexOf(selected) + by] ?? selected).number);
  useKeys({ "[": move(-1), "]": move(1) });
  return (
    <div className="filmstrip">
      <List
        label="Steps"
        horizontal
        size={CARD_WIDTH}
        rows={frames}
        selected={selected}
        onSelect={({ number }) => choose(number)}
        render={(frame) =>
          "damage" in frame ? (
            <div className="card" title={frame.damage} data-tone="danger">
              <span className="card-picture damaged">
                <FileWarning size={20} aria-hidden />
              </span>
              <span className="small">
                <span className="muted">{frame.number}</span> Damaged
              </span>
              <span className="small">&nbsp;</span>
            </div>
          ) : (
            <Card folder={folder} step={frame} threshold={threshold} />
          )
        }
      />
      {!about?.client && <Trend selected={selected.number} threshold={threshold} />}
    </div>
  );
}

/** Where a step lands on its capture. */
export const targetOf = (step: Step) => (step.kind === "press_offscreen" ? undefined : step.item?.box);

const Card = memo(function Card({ folder, step, threshold }: { folder: string; step: Step; threshold: number }) {
  const [picture, setPicture] = useState<PictureRef>();
  useEffect(() => {
    // A picture that is missing is reported when its step is opened.
    const timer = setTimeout(() => commands.stepPicture(folder, step.number).then(setPicture, () => {}), LINGER_MS);
    return () => clearTimeout(timer);
  }, [folder, step.number]);
  const target = targetOf(step);
  return (
    <div className="card" title={step.problem ?? actionName(step)}>
      <svg className="card-picture" viewBox={picture && `0 0 ${picture.size.width} ${picture.size.height}`} aria-hidden>
        {picture && <image href={thumbnailUrl(picture)} {...picture.size} />}
        {picture && target && <rect {...target} />}
      </svg>
      <div className="row small">
        <span className="muted fixed">{step.number}</span>
        <span className="clip grow">{actionName(step)}</span>
      </div>
      <div className="row small muted">
        {step.call ? (
          <span className="toned" data-tone={step.problem ? "danger" : "muted"}>
            {step.problem ? "refused" : step.call.result === null ? "waiting" : step.acted ? "input sent" : "answered"}
          </span>
        ) : (
          <>
            <Meter
              value={step.confidence}
              tone={step.problem ? "danger" : step.confidence < threshold ? "warn" : "good"}
            />
            {percent(step.confidence)}
          </>
        )}
        {step.overruled && <Hand size={12} aria-label="overruled" />}
        {step.handoff && <MessageSquare size={12} aria-label="handed off" />}
      </div>
    </div>
  );
});

/** Pressing or dragging on it chooses a step. */
function Trend({ selected, threshold }: { selected: number; threshold: number }) {
  const steps = useRun((run) => run.steps);
  const path = useMemo(() => steps.map(({ confidence }, at) => `${at + 0.5},${1 - confidence}`).join(" "), [steps]);
  const at = steps.findIndex(({ number }) => number === selected);
  if (steps.length < 2) return null;
  function scrub({ buttons, clientX, currentTarget }: PointerEvent) {
    const { left, width } = currentTarget.getBoundingClientRect();
    const step = steps[Math.floor(((clientX - left) / width) * steps.length)];
    if (buttons === 1 && step) choose(step.number);
  }
  const lowest = steps.reduce((lowest, step) => (step.confidence < lowest.confidence ? step : lowest));
  const here = steps[at];
  return (
    <div className="trend column">
      <div className="row small muted">
        <span className="grow">Confidence</span>
        <button type="button" title={`Go to step ${lowest.number}`} onClick={() => choose(lowest.number)}>
          lowest {percent(lowest.confidence)}
        </button>
      </div>
      <svg
        role="img"
        aria-label="Confidence over time"
        viewBox={`0 0 ${steps.length} 1`}
        preserveAspectRatio="none"
        onPointerDown={scrub}
        onPointerMove={scrub}
      >
        <path className="threshold" d={`M0 ${1 - threshold}H${steps.length}`} />
        <polyline points={path} />
        {here && <path className="cursor" d={`M${at + 0.5} 0V1`} />}
        {here && <path className="dot" d={`M${at + 0.5} ${1 - here.confidence}h0.0001`} />}
      </svg>
    </div>
  );
}
