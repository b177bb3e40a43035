import { CirclePlay, FlaskConical, Goal, Pause, Play, Square, StepForward } from "lucide-react";
import { commands, type Mode } from "../../backend";
import { Button, Divider, Field, Toolbar } from "../../components/controls";
import { Empty, Spinner } from "../../components/feedback";
import { keyName, useKeys } from "../../shell/keys";
import { setGoal, useShell } from "../../shell/store";
import { WindowChoice } from "../../shell/WindowChoice";
import { Banner } from "./Banner";
import { Filmstrip } from "./Filmstrip";
import { StepView } from "./StepView";
import { control, startRun, useRun } from "./store";
import "./run.css";

export function Run() {
  const { folder, steps, chosen, running } = useRun();
  const goal = useShell((shell) => shell.goal);
  const step = steps.find(({ number }) => number === chosen) ?? steps.at(-1);
  return (
    <>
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
        <Divider />
        {running ? <Steering /> : <Starting ready={goal.trim() !== ""} />}
      </Toolbar>
      <Banner />
      {folder && step ? (
        <>
          <Filmstrip folder={folder} steps={steps} selected={step} />
          <StepView key={folder} folder={folder} step={step} />
        </>
      ) : running ? (
        <Empty icon={CirclePlay} title="Looking at the window" actions={<Spinner />}>
          <p>The first step appears here as soon as it is decided.</p>
        </Empty>
      ) : (
        <Empty icon={CirclePlay} title="Give Clicker a goal">
          <p>
            A dry run decides one step and touches nothing. Step holds before every action. Run uses the real mouse and
            keyboard until the goal is reached.
          </p>
          <p>To stop a run at any time, push the pointer into the top-left corner of the screen.</p>
        </Empty>
      )}
    </>
  );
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
  useKeys({ escape: commands.stop, f8: toggle, f10: step });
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
