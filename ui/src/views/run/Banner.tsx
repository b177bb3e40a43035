/** Where the run stands: what it is held for, or how it ended. */
import { useState } from "react";
import type { Outcome } from "../../backend";
import { Button, Field } from "../../components/controls";
import { actionName } from "../../components/decision";
import { Notice, type NoticeTone } from "../../components/feedback";
import { sentence, words } from "../../format";
import type { Hold } from "./follow";
import { control, useRun } from "./store";

const TONES: Partial<Record<Outcome, NoticeTone>> = { done: "good", dry_run: "accent", failed: "danger" };
/** A run that was stopped says so itself, and by what. */
const titleOf = (outcome: Outcome) =>
  outcome === "aborted" ? undefined : outcome === "none" ? "Nothing to do." : `${sentence(words(outcome))}.`;

export function Banner() {
  const { hold, summary, notes, steps } = useRun();
  // Those about one screen are shown with their step.
  const general = notes.filter((note) => !steps.some((step) => step.notes.includes(note)));
  const [answer = "", ...evidence] = summary?.answer.split(/\n+/) ?? [];
  return (
    <section className="column fixed" aria-label="Outcome">
      {general.map((note) => (
        <Notice key={note} tone="warn">
          {sentence(note)}
        </Notice>
      ))}
      {hold && <Held key={hold.data} hold={hold} />}
      {summary && (
        <Notice tone={TONES[summary.outcome] ?? "warn"} title={titleOf(summary.outcome)}>
          {sentence(answer)}
          {evidence.length > 0 && <div className="muted">{evidence.join(" · ")}</div>}
          <div className="calls mono muted">{summary.calls_line}</div>
        </Notice>
      )}
    </section>
  );
}

function Held({ hold: { event, data } }: { hold: Hold }) {
  const next = useRun(({ steps }) => steps.at(-1));
  const [reply, setReply] = useState("");
  if (event === "paused")
    return (
      <Notice tone="accent" title={`${data}.`}>
        {next && `Next: ${actionName(next)}`}
      </Notice>
    );
  if (event === "confirm") {
    const answer = (yes: boolean) => () => control({ control: "confirm", data: yes });
    const actions = (
      <>
        <Button autoFocus onClick={answer(false)}>
          No
        </Button>
        <Button variant="danger" onClick={answer(true)}>
          Yes, go ahead
        </Button>
      </>
    );
    return (
      <Notice tone="warn" title="This needs your yes." actions={actions}>
        {sentence(data)}
      </Notice>
    );
  }
  const send = (text: string) => control({ control: "reply", data: text });
  const actions = (
    <>
      <Field
        autoFocus
        label="Reply"
        value={reply}
        onChange={setReply}
        onKeyDown={({ key }) => key === "Enter" && reply && send(reply)}
      />
      <Button onClick={() => send("")}>Decline</Button>
      <Button variant="primary" disabled={!reply.trim()} onClick={() => send(reply)}>
        Send
      </Button>
    </>
  );
  return (
    <Notice tone="accent" title="The writer asks:" actions={actions}>
      {data}
    </Notice>
  );
}
