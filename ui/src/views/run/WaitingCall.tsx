/** A tool call that waits for the user's verdict. */
import { useState } from "react";
import type { CallHeld } from "../../backend";
import { Button, Field } from "../../components/controls";
import { actionName } from "../../components/decision";
import { Notice } from "../../components/feedback";
import { answer, showCall, useAgent } from "./agent";
import { useRun } from "./store";

export function WaitingCall() {
  const first = useAgent(({ calls }) => calls[0]);
  return first && <Asking key={first.id} held={first} />;
}

function Asking({ held }: { held: CallHeld }) {
  const { folder, step } = held.call;
  const moved = useAgent((agent) => agent.moved);
  const running = useRun((run) => run.running);
  // Nobody should approve what they cannot see.
  const isShown = useRun(
    (run) =>
      run.folder === folder && run.rival === undefined && (run.chosen ?? run.steps.at(-1)?.number) === step.number,
  );
  const [words, setWords] = useState("");
  const deny = () => answer(held, { verdict: "deny", data: words.trim() });
  const actions = (
    <>
      <span className="row reason">
        <Field
          label="Reason"
          placeholder="Why not? (optional)"
          value={words}
          onChange={setWords}
          onKeyDown={({ key }) => key === "Enter" && deny()}
        />
      </span>
      <Button onClick={deny}>Deny</Button>
      {!isShown ? (
        <Button variant="primary" disabled={running} onClick={showCall}>
          Show
        </Button>
      ) : moved ? (
        <>
          <Button onClick={() => useAgent.setState({ moved: undefined })}>Undo</Button>
          <Button variant="primary" onClick={() => answer(held, { verdict: "retarget", data: moved.point })}>
            Retarget
          </Button>
        </>
      ) : (
        <Button variant="primary" onClick={() => answer(held, { verdict: "approve" })}>
          Approve
        </Button>
      )}
    </>
  );
  const there = moved && (moved.item ? `“${moved.item.text}”` : `${moved.point.x}, ${moved.point.y}`);
  return (
    <section className="column fixed" aria-label="Held call">
      <Notice tone="warn" title={`${held.reason}.`} actions={actions}>
        Your agent asks: {actionName(step)}.{" "}
        <span className="muted">
          {there ? `You moved it to ${there}.` : step.call?.points.length ? "To retarget it, click the picture." : ""}
        </span>
      </Notice>
    </section>
  );
}
