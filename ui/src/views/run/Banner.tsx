/** Where the run stands: what it is held for, or how it ended. */
import { MousePointerClick } from "lucide-react";
import { useState } from "react";
import type { Kind, Outcome, Step } from "../../backend";
import { ranked } from "../../components/bars";
import { Choice } from "../../components/Choice";
import { Button, Field } from "../../components/controls";
import { actionName, rowOf } from "../../components/decision";
import { Notice, type NoticeTone } from "../../components/feedback";
import { count, prose, sentence, words } from "../../format";
import { startFixture } from "../fixtures";
import type { Hold } from "./follow";
import { choose, control, useRun } from "./store";

export const TONES: Partial<Record<Outcome, NoticeTone>> = { done: "good", dry_run: "accent", failed: "danger" };
/** A run that was stopped says so itself, and by what. */
const titleOf = (outcome: Outcome) =>
  outcome === "aborted" ? undefined : outcome === "none" ? "Nothing to do." : `${sentence(words(outcome))}.`;

const setOffered = (offered: number) => useRun.setState({ offered });

export function Banner() {
  const { hold, summary, notes, steps, damaged, live, about, folder } = useRun();
  const offered = useRun((run) => run.offered ?? 0);
  const taken = hold?.event === "paused" ? steps.slice(0, -1) : steps;
  const overruled = taken.findLast((step) => step.overruled && !step.call && step.number > offered);
  // Those about one screen are shown with their step.
  const general = notes.filter((note) => !steps.some((step) => step.notes.includes(note)));
  const [answer = "", ...rest] = summary?.answer.split(/\n+/) ?? [];
  // A writer's answer is shown whole. Without one, the further lines only quote the screen.
  const isWritten = !!summary?.calls.writer;
  const evidence = isWritten ? [] : rest;
  return (
    <section className="column fixed" aria-label="Outcome">
      {general.map((note) => (
        <Notice key={note} tone="warn">
          {prose(note)}
        </Notice>
      ))}
      {hold && <Held key={hold.data} hold={hold} />}
      {folder && overruled && (
        <Notice
          tone="accent"
          actions={
            <Button
              onClick={() => {
                setOffered(overruled.number);
                startFixture({ run: folder, step: overruled.number });
              }}
            >
              Save as fixture
            </Button>
          }
          onDismiss={() => setOffered(overruled.number)}
        >
          You overruled step {overruled.number}. A fixture with your pick as its label keeps that mistake from coming
          back.
        </Notice>
      )}
      {damaged[0] && (
        <Notice tone="danger" actions={<Button onClick={() => choose(damaged[0]?.number ?? 1)}>Show</Button>}>
          {count(damaged.length, "step")} could not be read. The others are shown.
        </Notice>
      )}
      {about && !summary && !live && (
        <Notice tone="warn" title="Interrupted.">
          Its process ended before the run did. Every step that it finished is here.
        </Notice>
      )}
      {summary && (
        <Notice tone={TONES[summary.outcome] ?? "warn"} title={titleOf(summary.outcome)}>
          {prose(answer)}
          {isWritten && rest.map((line) => `\n${line}`)}
          <div className="row muted">
            {evidence.length > 0 && (
              <span className="clip" title={evidence.join("\n")}>
                {evidence.join(" · ")}
              </span>
            )}
            <span className="calls mono fixed">{summary.calls_line}</span>
          </div>
        </Notice>
      )}
    </section>
  );
}

function Held({ hold: { event, data } }: { hold: Hold }) {
  const next = useRun(({ steps }) => steps.at(-1));
  const [reply, setReply] = useState("");
  if (event === "paused") return next && <Paused reason={data} step={next} />;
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

function Paused({ reason, step }: { reason: string; step: Step }) {
  const threshold = useRun(({ about }) => about?.min_confidence ?? 0);
  const { kind, item, overruled, decision } = step;
  const aim = (kind: Kind, item: number | null) => control({ control: "aim", data: { kind, item } });
  const kinds = ranked(decision.probabilities.kind).map(([kind]): [Kind, string] => [kind as Kind, words(kind)]);
  const unsure = !overruled && kind !== "none" && step.confidence < threshold;
  const actions = (
    <>
      {unsure && (
        <Button onClick={() => control({ control: "overrule", data: { kind, item: item?.index ?? null } })}>
          Take it anyway
        </Button>
      )}
      {overruled && <Button onClick={() => aim(kinds[0]?.[0] ?? kind, null)}>Undo</Button>}
      <Choice
        label="Kind of action"
        icon={MousePointerClick}
        width={170}
        value={kind}
        options={kinds}
        onChange={(other) =>
          aim(other, kind.endsWith("_item") && other.endsWith("_item") ? (item?.index ?? null) : null)
        }
      />
    </>
  );
  return (
    <Notice tone={unsure ? "warn" : "accent"} title={`${reason}.`} actions={actions}>
      {unsure ? `Too unsure to act, so Step stops here. Best guess: ${actionName(step)}` : `Next: ${actionName(step)}`}
      {rowOf(item) && ` in the row of “${rowOf(item)}”`}.{" "}
      <span className="muted">{overruled ? "This is your pick." : "To overrule, click another item."}</span>
    </Notice>
  );
}
