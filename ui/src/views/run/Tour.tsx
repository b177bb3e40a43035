/** A stepped run on the built-in practice page, with a tip for each stage. */
import { GraduationCap } from "lucide-react";
import { create } from "zustand";
import { commands } from "../../backend";
import { Button } from "../../components/controls";
import { Notice } from "../../components/feedback";
import { attempt, show, useShell } from "../../shell/store";
import { startRun, useRun } from "./store";

const GOAL = "Click Add for the green tea, then click Add for the lemon cake, then ring the bell";
const TAKEN = "tour taken";

const useTour = create<"opening" | "on" | undefined>(() => undefined);

async function startTour() {
  useTour.setState("opening", true);
  const target = await attempt("Opening the practice page…", commands.openPractice);
  useTour.setState(target && "on", true);
  if (!target) return;
  localStorage.setItem(TAKEN, "yes");
  useShell.setState({ goal: GOAL, target });
  show("run");
  await startRun("step");
}

export function TourButton({ untilTaken }: { untilTaken?: boolean }) {
  const opening = useTour() === "opening";
  const running = useRun((run) => run.running);
  if (untilTaken && localStorage.getItem(TAKEN)) return null;
  return (
    <Button
      icon={GraduationCap}
      title="Step through a goal on a practice page"
      disabled={opening || running}
      onClick={startTour}
    >
      Take the tour
    </Button>
  );
}

const TIPS = [
  "Clicker holds before its first action. The picture outlines its pick, and the bars show what else it weighed. Press Step to let it click on the practice page.",
  "You can overrule it. Click another Add button on the picture, then press Step. The Why tab says what the score is made of.",
  "Press Continue to let it finish. To stop any run at once, push the pointer into the top-left corner of the screen.",
];
const LAST_TIP =
  "Every run is saved. Choose step 1 in the filmstrip, open What if, and change “green tea” to “espresso” to see the pick move. Then try a goal in an app of your own.";

export function TourTip() {
  const { steps, summary, about } = useRun();
  if (useTour() !== "on" || about?.goal !== GOAL || steps.length === 0) return null;
  const stage = summary ? TIPS.length : Math.min(steps.length, TIPS.length) - 1;
  return (
    <Notice
      tone="good"
      title={`Tour, ${stage + 1} of ${TIPS.length + 1}.`}
      onDismiss={() => useTour.setState(undefined, true)}
    >
      {TIPS[stage] ?? LAST_TIP}
    </Notice>
  );
}
