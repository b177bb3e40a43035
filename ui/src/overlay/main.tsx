/** The small window that stays on top: the countdown before a capture, and the stop marker during a run. */
import "../design/base.css";
import { ArrowUpLeft, ChevronsUpDown, MousePointerClick, Pause, Play, Square } from "lucide-react";
import { createRoot } from "react-dom/client";
import { commands, events, type Overlay, type Status } from "../backend";
import { Button } from "../components/controls";
import { brief, percent, sentence, words } from "../format";
import "./overlay.css";

function Countdown({ seconds }: { seconds: number }) {
  return (
    <div className="overlay countdown">
      <strong className="overlay-corner" role="timer">
        {seconds}
      </strong>
      <span className="grow clip">Bring the target window to the front</span>
      <Button variant="quiet" onClick={commands.stop}>
        Cancel
      </Button>
    </div>
  );
}

/** Not on Wayland. */
let cornerStops = true;

function Marker({ step, action, confidence, paused }: Status) {
  const Sign = cornerStops ? ArrowUpLeft : MousePointerClick;
  return (
    <div className="overlay">
      <span className="overlay-corner">
        <Sign size={22} strokeWidth={2.6} aria-hidden />
      </span>
      <div className="grow">
        <div className="row overlay-title">
          <span className="clip" title={action}>
            {sentence(brief(action).replace(/^\w+/, (kind) => words(kind.replace("_item", "")))) || "Starting…"}
          </span>
          {confidence !== null && <span className="muted fixed">{percent(confidence)}</span>}
        </div>
        <div className="muted overlay-hint clip">
          {step > 0 && `${paused ? "Paused at step" : "Step"} ${step} · `}
          {cornerStops ? "Pointer to the corner stops it" : "On the private desktop"}
        </div>
      </div>
      {paused && (
        <>
          <Button
            variant="quiet"
            icon={ChevronsUpDown}
            title="Aim at the next option"
            onClick={() => commands.control({ control: "aim_next" })}
          />
          <Button
            title="Take this action, and hold before the next"
            onClick={() => commands.control({ control: "step" })}
          >
            Step
          </Button>
        </>
      )}
      <Button
        variant="quiet"
        icon={paused ? Play : Pause}
        title={paused ? "Continue" : "Pause"}
        onClick={() => commands.control({ control: paused ? "continue" : "pause" })}
      />
      <Button variant="danger" icon={Square} onClick={commands.stop}>
        Stop
      </Button>
    </div>
  );
}

const root = createRoot(document.getElementById("root") as HTMLElement);

let shown: Overlay | undefined;

function draw(overlay = shown) {
  shown = overlay;
  if (overlay?.shows === "countdown") root.render(<Countdown {...overlay} />);
  if (overlay?.shows === "marker") root.render(<Marker {...overlay} />);
}

events.overlay
  .listen(({ payload }) => draw(payload))
  .then(commands.overlayLoaded)
  .then((stops) => {
    cornerStops = stops;
    draw();
  });
