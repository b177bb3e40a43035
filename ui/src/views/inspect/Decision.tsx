/** What the classifier would do on this screen. Nothing is clicked. */
import type { Inspection } from "../../backend";
import { Button } from "../../components/controls";
import { actionName, Confidence, Questions } from "../../components/decision";
import { Notice } from "../../components/feedback";
import { count, duration } from "../../format";
import { useShell } from "../../shell/store";
import { decideNow, hover, select, useInspect } from "./store";

export function Decision({ inspection: { items, offscreen } }: { inspection: Inspection }) {
  const withheld = useInspect((state) => state.withheld);
  const preview = useInspect((state) => state.preview);
  const threshold = useShell((shell) => shell.startup?.min_confidence ?? 0);
  if (withheld) {
    return (
      <Notice tone="accent" actions={<Button onClick={decideNow}>Ask</Button>}>
        The classifier is a remote one, so it gets this screen only when you ask.
      </Notice>
    );
  }
  if (!preview) return null;
  const { decision, confidence, decide_ms } = preview;
  return (
    <section className="decision" aria-label="Decision">
      <header className="row">
        <h2 className="clip">{actionName(preview)}</h2>
        <span className="muted small grow clip">
          {preview.classifier}, {duration(decide_ms)}
          {decision.left_out > 0 && `, ${count(decision.left_out, "item")} not offered`}
        </span>
        <Confidence value={confidence} threshold={threshold} />
      </header>
      <div className="decision-questions scroll">
        <Questions
          probabilities={decision.probabilities}
          items={items}
          offscreen={offscreen}
          onHover={hover}
          onSelect={select}
        />
      </div>
    </section>
  );
}
