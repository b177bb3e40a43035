/** The run that is shown, and everything that changes it. */
import { create } from "zustand";
import { type Control, commands, type Event, type Mode } from "../../backend";
import { attempt, report, show, useShell } from "../../shell/store";
import { follow, NOTHING, type Shown } from "./follow";

type State = Shown & {
  running: boolean;
  /** Pause was pressed, and the loop has yet to reach its next action. */
  pausing: boolean;
};

export const useRun = create<State>(() => ({ ...NOTHING, running: false, pausing: false }));
const { getState: get, setState: set } = useRun;

export async function startRun(mode: Mode) {
  const { goal, target, startup } = useShell.getState();
  if (get().running) return;
  show("run");
  set({ ...NOTHING, running: true, pausing: false });
  await attempt(mode === "dry" ? "Deciding…" : "Running…", () =>
    commands.startRun(goal, mode, target ?? null, startup?.countdown ?? 3),
  );
  set({ running: false });
}

export async function hear(event: Event) {
  set(follow(get(), event));
  if (event.event === "paused") set({ pausing: false });
  if (event.event === "started") set({ about: (await commands.openRun(event.data.folder)).about });
  if (event.event === "finished") await openRun(event.data.folder);
}

/** Shows a run as it is stored. */
export async function openRun(path: string) {
  const { folder, about, steps, problems } = await commands.openRun(path);
  set({ ...(folder === get().folder ? {} : NOTHING), folder, about, steps, summary: about.summary ?? undefined });
  problems.forEach(report);
}

export function control(pressed: Control) {
  // The loop does not say that it has heard an answer.
  if (pressed.control === "confirm" || pressed.control === "reply") set({ hold: undefined });
  set({ pausing: pressed.control === "pause" });
  return commands.control(pressed);
}
