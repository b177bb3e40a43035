import { CirclePlay, FlaskConical, Goal, Pause, Play, Square, StepForward } from "lucide-react";
import { useEffect, useMemo } from "react";
import { commands, type Mode } from "../../backend";
import { Badge, Button, Divider, Field, Toolbar } from "../../components/controls";
import { Empty, Hint, Spinner } from "../../components/feedback";
import { prose } from "../../format";
import { keyName, useKeys } from "../../shell/keys";
import { setGoal, useShell } from "../../shell/store";
import { WindowChoice } from "../../shell/WindowChoice";
import { forgetAbandoned, useAgent } from "./agent";
import { Banner } from "./Banner";
import { BreakpointMenu } from "./BreakpointMenu";
import { Compare } from "./Compare";
import { Filmstrip } from "./Filmstrip";
import { framesOf } from "./follow";
import { Library } from "./Library";
import { ConfirmDelete, RunBar } from "./RunBar";
import { StepView } from "./StepView";
import { catchUp, control, startRun, useRun } from "./store";
import { TourTip } from "./Tour";
import { WaitingCall } from "./WaitingCall";
import "./run.css";

const FOLLOW_MS = 500;

export function Run() {
  const { folder, rival, running } = useRun();
  return (
    <>
      <Tools running={running} />
      <WaitingCall />
      <ConfirmDelete />
      {folder && rival ? (
        <Compare key={rival} left={folder} right={rival} />
      ) : folder && rival === undefined ? (
        <ShownRun key={folder} folder={folder} />
      ) : running ? (
        <Looking />
      ) : (
        <Library />
      )}
    </>
  );
}

/** Apart from the rest, so that typing a goal redraws nothing else. */
function Tools({ running }: { running: boolean }) {
  const goal = useShell((shell) => shell.goal);
  return (
    <Toolbar>
      <Field
        label="Goal"
        icon={Goal}
        placeholder="What should be done? For example: open the settings"
        value={goal}
        disabled={running}
        onChange={setGoal}
      />
      <WindowChoice disabled={running} />
      <BreakpointMenu />
      <Divider />
      {running ? <Steering /> : <Starting ready={goal.trim() !== ""} />}
    </Toolbar>
  );
}

function Looking() {
  return (
    <Empty icon={CirclePlay} title="Looking at the window" actions={<Spinner />}>
      <p>The first step appears here as soon as it is decided.</p>
    </Empty>
  );
}

function ShownRun({ folder }: { folder: string }) {
  const { steps, damaged, chosen, running, live } = useRun();
  const frames = useMemo(() => framesOf(steps, damaged), [steps, damaged]);
  const frame = frames.find(({ number }) => number === chosen) ?? frames.at(-1);
  useEffect(() => {
    if (!live || running) return;
    const timer = setInterval(() => catchUp().then(forgetAbandoned), FOLLOW_MS);
    return () => clearInterval(timer);
  }, [live, running]);
  return (
    <>
      {!running && <RunBar folder={folder} />}
      <Banner />
      {frame && <Filmstrip folder={folder} frames={frames} selected={frame} />}
      {!frame ? (
        live ? (
          <Looking />
        ) : (
          <Hint>The run ended before its first step.</Hint>
        )
      ) : "damage" in frame ? (
        <Hint>{prose(frame.damage)}</Hint>
      ) : (
        <StepView folder={folder} step={frame} />
      )}
      <TourTip />
    </>
  );
}

export function Status() {
  const { attached, calls } = useAgent();
  if (calls.length > 0) return <Badge tone="warn">An agent waits for you in Run</Badge>;
  return attached && <Badge tone="accent">Attached to clicker mcp</Badge>;
}

function Starting({ ready }: { ready: boolean }) {
  const start = (mode: Mode) => () => ready && startRun(mode);
  useKeys({ "mod+enter": start("run"), "mod+shift+enter": start("dry"), f10: start("step") });
  return (
    <>
      <Button
        icon={FlaskConical}
        title={`Decide one step, and send no input (${keyName("mod+shift+enter")})`}
        disabled={!ready}
        onClick={start("dry")}
      >
        Dry run
      </Button>
      <Button icon={StepForward} title="Hold before every action (F10)" disabled={!ready} onClick={start("step")}>
        Step
      </Button>
      <Button
        variant="primary"
        icon={Play}
        title={`Use the real mouse and keyboard (${keyName("mod+enter")})`}
        disabled={!ready}
        onClick={start("run")}
      >
        Run
      </Button>
    </>
  );
}

function Steering() {
  const paused = useRun(({ hold }) => hold?.event === "paused");
  const pausing = useRun((state) => state.pausing);
  const toggle = () => control({ control: paused ? "continue" : "pause" });
  const step = () => paused && control({ control: "step" });
  // Escape closes an open menu first.
  function stop() {
    const menu = document.querySelector<HTMLElement>(":popover-open");
    return menu ? menu.hidePopover() : commands.stop();
  }
  useKeys({ escape: stop, f8: toggle, f10: step, n: () => paused && control({ control: "aim_next" }) });
  return (
    <>
      <Button icon={paused ? Play : Pause} title="F8" disabled={pausing} onClick={toggle}>
        {paused ? "Continue" : "Pause"}
      </Button>
      <Button
        icon={StepForward}
        title="Take this action, and hold before the next (F10)"
        disabled={!paused}
        onClick={step}
      >
        Step
      </Button>
      <Button variant="danger" icon={Square} title="Esc" onClick={commands.stop}>
        Stop
      </Button>
    </>
  );
}
