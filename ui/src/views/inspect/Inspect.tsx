import {
  Camera,
  ClipboardPaste,
  FolderOpen,
  Goal,
  MonitorPlay,
  Play,
  Radio,
  ScanSearch,
  TriangleAlert,
} from "lucide-react";
import { useRef } from "react";
import type { Inspection } from "../../backend";
import { Badge, Button, Divider, Field, Toolbar } from "../../components/controls";
import { Empty, Notice, Spinner } from "../../components/feedback";
import { Split } from "../../components/panels";
import { count, duration, prose } from "../../format";
import { keyName, useKeys } from "../../shell/keys";
import { setGoal, show, useShell } from "../../shell/store";
import { startRun } from "../run/store";
import { TourButton } from "../run/Tour";
import { Capture } from "./Capture";
import { Decision } from "./Decision";
import { Details } from "./Details";
import { Lists } from "./Lists";
import { capture, decideNow, open, paste, select, setLive, useInspect } from "./store";
import "./inspect.css";

export function Inspect() {
  const inspection = useInspect((state) => state.inspection);
  return (
    <>
      <Tools />
      {inspection ? <Workbench inspection={inspection} /> : <Welcome />}
    </>
  );
}

function Tools() {
  const busy = useInspect((state) => state.busy);
  const live = useInspect((state) => state.live);
  const isWindow = useInspect((state) => !!state.inspection?.scene.placement);
  const goal = useShell((shell) => shell.goal);
  const field = useRef<HTMLInputElement>(null);
  const runnable = isWindow && goal.trim() !== "";
  useKeys({
    c: () => capture(),
    l: () => isWindow && setLive(!live),
    g: () => field.current?.select(),
    escape: () => select(undefined),
    "mod+o": () => open(null),
    "mod+v": paste,
    "mod+enter": () => runnable && startRun("run"),
  });
  return (
    <Toolbar>
      <Button
        variant="primary"
        icon={Camera}
        title="Capture the front window (C)"
        disabled={busy}
        onClick={() => capture()}
      >
        Capture
      </Button>
      <Button
        icon={Radio}
        title="Follow the captured window as it changes (L)"
        pressed={live}
        disabled={!isWindow}
        onClick={() => setLive(!live)}
      >
        Live
      </Button>
      <Button
        variant="quiet"
        icon={FolderOpen}
        title={`Open an image (${keyName("mod+o")})`}
        disabled={busy}
        onClick={() => open(null)}
      />
      <Button
        variant="quiet"
        icon={ClipboardPaste}
        title={`Paste an image (${keyName("mod+v")})`}
        disabled={busy}
        onClick={paste}
      />
      <Divider />
      <Field
        ref={field}
        label="Goal"
        icon={Goal}
        placeholder="Type a goal to see what the classifier would pick"
        value={goal}
        onChange={setGoal}
        onKeyDown={(event) => event.key === "Enter" && !event.ctrlKey && !event.metaKey && decideNow()}
      />
      <Button
        icon={Play}
        title={`Run the goal in the captured window, with the real mouse (${keyName("mod+enter")})`}
        disabled={!runnable}
        onClick={() => startRun("run")}
      >
        Run
      </Button>
    </Toolbar>
  );
}

function Workbench({ inspection }: { inspection: Inspection }) {
  const lists = (
    <Split name="details" side="bottom" size={236} panel={<Details inspection={inspection} />}>
      <Lists inspection={inspection} />
    </Split>
  );
  return (
    <>
      {inspection.notes.map((note) => (
        <Notice key={note} tone="warn">
          {prose(note)}
        </Notice>
      ))}
      <Split name="item panel" side="right" size={410} panel={lists}>
        <Capture inspection={inspection} />
        <Decision inspection={inspection} />
      </Split>
    </>
  );
}

function Welcome() {
  const busy = useInspect((state) => state.busy);
  const startup = useShell((shell) => shell.startup);
  const desktop = useShell((shell) => shell.desktop);
  if (busy) {
    return (
      <Empty icon={ScanSearch} title="Reading the picture" actions={<Spinner />}>
        <p>The first time, this fetches and loads the OCR model. After that it takes a moment.</p>
      </Empty>
    );
  }
  const isOnWayland = startup?.wayland && !desktop;
  const actions = (
    <>
      {isOnWayland ? (
        <Button variant="primary" icon={MonitorPlay} onClick={() => show("desktops")}>
          Start a private desktop
        </Button>
      ) : (
        <Button variant="primary" icon={Camera} onClick={() => capture()}>
          Capture a window
        </Button>
      )}
      <Button icon={FolderOpen} onClick={() => open(null)}>
        Open an image
      </Button>
      <TourButton untilTaken />
    </>
  );
  return (
    <Empty icon={ScanSearch} title="See a screen as an agent does" actions={actions}>
      <p>
        {desktop
          ? "Capture takes the front window of the private desktop."
          : isOnWayland
            ? "This is a Wayland session, where Clicker sees only XWayland windows and acts on none. Start your app on a private desktop, and capture it there."
            : "Capture, then bring a window to the front while Clicker counts down."}{" "}
        Everything that can be picked in it gets a numbered box. You can also drop or paste a screenshot here.
      </p>
      {startup?.capture_keys && !startup.wayland && (
        <p>
          <kbd>{keyName(startup.capture_keys)}</kbd> captures at once, from any app.
        </p>
      )}
    </Empty>
  );
}

export function Status() {
  const inspection = useInspect((state) => state.inspection);
  const isShown = useShell((shell) => shell.view === "inspect");
  if (!inspection || !isShown) return null;
  const { reading, items, timing } = inspection;
  return (
    <>
      <span>
        {count(items.length, "item")} in {duration(timing.total)}
      </span>
      {reading.fallback ? (
        <Badge tone="warn" title={reading.fallback}>
          <TriangleAlert size={11} aria-hidden /> OCR: {reading.engine}, as a fallback
        </Badge>
      ) : (
        <span>OCR: {reading.engine}</span>
      )}
    </>
  );
}
