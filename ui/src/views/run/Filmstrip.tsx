import { commands, type Step, thumbnailUrl } from "../../backend";
import { Meter } from "../../components/bars";
import { actionName } from "../../components/decision";
import { List } from "../../components/List";
import { percent } from "../../format";
import { useLoaded } from "../../shell/useLoaded";
import { useRun } from "./store";

const CARD_WIDTH = 156;

export function Filmstrip({ folder, steps, selected }: { folder: string; steps: Step[]; selected: Step }) {
  return (
    <div className="filmstrip column">
      <List
        label="Steps"
        horizontal
        size={CARD_WIDTH}
        rows={steps}
        selected={selected}
        onSelect={(step) => useRun.setState({ chosen: step === steps.at(-1) ? undefined : step.number })}
        render={(step) => <Card folder={folder} step={step} />}
      />
    </div>
  );
}

function Card({ folder, step }: { folder: string; step: Step }) {
  const threshold = useRun(({ about }) => about?.min_confidence ?? 0);
  const picture = useLoaded(`${folder} ${step.number}`, () => commands.stepPictures(folder, step.number)).value?.before;
  const target = step.kind === "press_offscreen" ? undefined : step.item?.box;
  return (
    <div className="card" title={actionName(step)}>
      <svg className="card-picture" viewBox={picture && `0 0 ${picture.size.width} ${picture.size.height}`} aria-hidden>
        {picture && <image href={thumbnailUrl(picture)} {...picture.size} />}
        {picture && target && <rect {...target} />}
      </svg>
      <div className="row small">
        <span className="muted fixed">{step.number}</span>
        <span className="clip grow">{actionName(step)}</span>
      </div>
      <div className="row small muted">
        <Meter value={step.confidence} tone={step.problem ? "danger" : step.confidence < threshold ? "warn" : "good"} />
        {percent(step.confidence)}
      </div>
    </div>
  );
}
