/** The window: the rail of views, the notices, the view itself and the status bar. */
import { Bug, ImageDown, Moon, Sun, SunMoon } from "lucide-react";
import { Component, type ReactNode, useEffect, useState } from "react";
import icon from "../../../icons/icon.svg";
import { onFileDrag } from "../backend";
import { Meter } from "../components/bars";
import { Button } from "../components/controls";
import { Empty, Notice, Spinner } from "../components/feedback";
import { megabytes, prose } from "../format";
import { VIEWS } from "../views";
import { keyName, useKeys } from "./keys";
import { dismiss, show, useShell } from "./store";
import { nextTheme, useTheme } from "./theme";
import "./Shell.css";

const viewOf = (id: string) => VIEWS.find((view) => view.id === id) ?? VIEWS[0];

export function Shell() {
  const view = viewOf(useShell((shell) => shell.view));
  useKeys(Object.fromEntries(VIEWS.map(({ id }, index) => [`mod+${index + 1}`, () => show(id)])));
  return (
    <div className="shell">
      <Rail active={view.id} />
      <main className="column" aria-label={view.title}>
        <Fence key={view.id}>
          <view.Page />
        </Fence>
        <Notices />
      </main>
      <StatusBar />
      <DropZone />
    </div>
  );
}

function Rail({ active }: { active: string }) {
  const theme = useTheme();
  return (
    <nav className="rail" aria-label="Views">
      <img src={icon} alt="Clicker" />
      {VIEWS.map(({ id, title, icon: Icon }, index) => (
        <button
          key={id}
          type="button"
          className="rail-view"
          aria-current={id === active}
          title={keyName(`mod+${index + 1}`)}
          onClick={() => show(id)}
        >
          <Icon size={18} strokeWidth={1.8} aria-hidden />
          {title}
        </button>
      ))}
      <span className="grow" />
      <Button
        variant="quiet"
        icon={{ system: SunMoon, light: Sun, dark: Moon }[theme]}
        title={`Theme: ${theme}`}
        onClick={nextTheme}
      />
    </nav>
  );
}

function Notices() {
  return useShell((shell) => shell.notes).map((note) => {
    const { tone, title, message, offer } = note;
    const onDismiss = () => dismiss((other) => other === note);
    const actions = offer && (
      <Button
        onClick={() => {
          onDismiss();
          show(offer.view);
        }}
      >
        {offer.label}
      </Button>
    );
    return (
      <Notice key={message} {...{ tone, title, actions, onDismiss }}>
        {prose(message)}
      </Notice>
    );
  });
}

function StatusBar() {
  const task = useShell((shell) => shell.tasks.at(-1));
  const download = useShell((shell) => shell.download);
  return (
    <footer className="status">
      <div className="row grow" role="status">
        {(download || task) && <Spinner />}
        {download ? (
          <>
            <span className="clip">Downloading {download.file}</span>
            <span className="status-meter">
              <Meter value={download.done / Math.max(1, download.total)} />
            </span>
            {megabytes(download.done)} of {megabytes(download.total)}
          </>
        ) : (
          (task?.label ?? "Ready")
        )}
      </div>
      {VIEWS.map(({ id, Status }) => Status && <Status key={id} />)}
    </footer>
  );
}

function DropZone() {
  const [over, hover] = useState(false);
  useEffect(() => {
    function drop(paths: string[]) {
      const taker = [viewOf(useShell.getState().view), ...VIEWS].find((view) => view.onDrop);
      if (!taker) return;
      show(taker.id);
      taker.onDrop?.(paths);
    }
    const listening = onFileDrag({ hover, drop });
    return () => void listening.then((stop) => stop());
  }, []);
  return (
    over && (
      <div className="drop-zone">
        <Empty icon={ImageDown} title="Drop to open" />
      </div>
    )
  );
}

/** A fault in one view leaves the rail, and so the other views, in working order. */
class Fence extends Component<{ children: ReactNode }, { fault?: string }> {
  state: { fault?: string } = {};
  static getDerivedStateFromError = (thrown: unknown) => ({ fault: String(thrown) });

  render() {
    if (!this.state.fault) return this.props.children;
    return (
      <Empty
        icon={Bug}
        title="This view could not be drawn"
        actions={<Button onClick={() => this.setState({ fault: undefined })}>Try again</Button>}
      >
        <p className="mono selectable">{this.state.fault}</p>
      </Empty>
    );
  }
}
