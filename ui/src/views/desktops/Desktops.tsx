import { Check, Monitor, MonitorOff, MonitorPlay, Play, ScanSearch, Square, Terminal } from "lucide-react";
import { useEffect, useMemo, useRef } from "react";
import type { PrivateDesktop } from "../../backend";
import { Badge, Button, Field, Toolbar } from "../../components/controls";
import { Empty, Notice, Spinner } from "../../components/feedback";
import { List } from "../../components/List";
import { Section, Split } from "../../components/panels";
import { prose } from "../../format";
import { useKeys } from "../../shell/keys";
import { show } from "../../shell/store";
import { capture } from "../inspect/store";
import { Screen } from "./Screen";
import { refresh, startDesktop, stopDesktop, useDesktops, workOn } from "./store";
import "./desktops.css";

const REFRESH_MS = 1500;

export function Desktops() {
  const { supported, refusal, in_use, running, command, starting, shown = in_use } = useDesktops();
  const field = useRef<HTMLInputElement>(null);
  useKeys({ "/": () => field.current?.select() });
  // Others start and end desktops too.
  useEffect(() => {
    const timer = setInterval(refresh, REFRESH_MS);
    refresh();
    return () => clearInterval(timer);
  }, []);

  if (!supported) {
    return (
      <Empty icon={MonitorOff} title="A private desktop needs Linux">
        <p>On this system Clicker works on your own desktop, and a run uses your mouse and keyboard.</p>
      </Empty>
    );
  }
  const desktop = running.find(({ name }) => name === shown);
  const stage = desktop && !starting ? <Watch key={desktop.name} desktop={desktop} /> : <Welcome />;
  return (
    <>
      <Toolbar>
        <Field
          ref={field}
          label="Command"
          icon={Terminal}
          placeholder="An address or a command. Leave it empty for a browser"
          value={command}
          onChange={(command) => useDesktops.setState({ command })}
          onKeyDown={(event) => event.key === "Enter" && startDesktop(command)}
        />
        <Button variant="primary" icon={Play} disabled={starting} onClick={() => startDesktop(command)}>
          Start
        </Button>
      </Toolbar>
      {refusal && !in_use && <Notice tone="warn">{prose(refusal)}</Notice>}
      {in_use && !running.some(({ name }) => name === in_use) && (
        <Notice
          tone="warn"
          title={`${in_use} has ended.`}
          actions={<Button onClick={() => workOn(null)}>Use my desktop</Button>}
        >
          Start or choose another desktop to go on.
        </Notice>
      )}
      {running.length === 0 || starting ? (
        stage
      ) : (
        <Split name="desktop panel" side="right" size={280} panel={<Panel shown={desktop} />}>
          {stage}
        </Split>
      )}
    </>
  );
}

function Watch({ desktop: { name, command } }: { desktop: PrivateDesktop }) {
  const inUse = useDesktops(({ in_use }) => in_use === name);
  return (
    <Screen name={name}>
      <Badge tone="good">Live</Badge>
      <strong className="clip grow">{name}</strong>
      {inUse && (
        <Button variant="quiet" icon={ScanSearch} title="Inspect its front window" onClick={() => capture()}>
          Inspect
        </Button>
      )}
      {command !== null && (
        <Button
          variant="quiet"
          icon={Square}
          title="End it, with every program on it"
          onClick={() => stopDesktop(name)}
        >
          Stop
        </Button>
      )}
    </Screen>
  );
}

const OWN = { name: null, command: null };

function Panel({ shown }: { shown?: PrivateDesktop }) {
  const { running, in_use } = useDesktops();
  const rows = useMemo(() => [OWN, ...running], [running]);
  const selected = shown ?? OWN;
  const detail = ({ name, command }: (typeof rows)[number]) =>
    name ? (command === "" ? "Browser" : (command ?? "From clicker sandbox")) : "Shares your mouse";
  return (
    <>
      <List
        label="Desktops"
        size={48}
        rows={rows}
        selected={selected}
        onSelect={({ name }) => useDesktops.setState({ shown: name })}
        onKeyDown={(event) => event.key === "Enter" && workOn(selected.name)}
        render={(row) => (
          <>
            {row.name ? <MonitorPlay size={16} aria-hidden /> : <Monitor size={16} aria-hidden />}
            <div className="grow">
              <div className="clip">{row.name ?? "Your desktop"}</div>
              <div className="clip muted small">{detail(row)}</div>
            </div>
            {row.name === in_use ? (
              <Badge tone="accent">
                <Check size={11} aria-hidden /> In use
              </Badge>
            ) : (
              <Button
                title="Inspect, Run and Sheets will work on it (Enter)"
                tabIndex={-1}
                onClick={() => workOn(row.name)}
              >
                Use
              </Button>
            )}
          </>
        )}
      />
      {shown && (
        <div className="desktop-help">
          <Section title="For clicker run and mcp">
            <p className="mono selectable">--sandbox={shown.name}</p>
            <p className="muted small">
              {shown.command === null ? "Ctrl-C in the terminal that started it ends it." : "It ends with the app."} It
              separates input, not files.
            </p>
          </Section>
        </div>
      )}
    </>
  );
}

function Welcome() {
  const { starting, command } = useDesktops();
  if (starting) {
    return (
      <Empty icon={MonitorPlay} title="Starting a private desktop" actions={<Spinner />}>
        <p>It appears here when its program has opened a window.</p>
      </Empty>
    );
  }
  const actions = (
    <Button variant="primary" icon={Play} onClick={() => startDesktop(command)}>
      {command.trim() ? "Start a private desktop" : "Start one with a browser"}
    </Button>
  );
  return (
    <Empty icon={MonitorPlay} title="Give Clicker a desktop of its own" actions={actions}>
      <p>
        A private desktop has its own screen, mouse and browser profile. Inspect, Run and Sheets work on it while your
        mouse stays free, and you can watch it here. It separates input, not files.
      </p>
      <p>
        One started with <span className="mono">clicker sandbox</span> shows up here too.
      </p>
    </Empty>
  );
}

/** Always says where input would go. */
export function Status() {
  const { supported, in_use } = useDesktops();
  if (!supported) return null;
  const Icon = in_use ? MonitorPlay : Monitor;
  return (
    <button
      type="button"
      className={in_use ? "desktop-sign private row" : "desktop-sign row"}
      title="The desktop that Inspect, Run and Sheets work on"
      onClick={() => show("desktops")}
    >
      <Icon size={12} aria-hidden />
      {in_use ? `Private desktop ${in_use}` : "Your desktop"}
    </button>
  );
}
