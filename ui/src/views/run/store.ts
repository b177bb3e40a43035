/** The run that is shown, and everything that changes it. */
import { create } from "zustand";
import { type Control, commands, type Event, type Mode } from "../../backend";
import { attempt, dismiss, notify, show, useShell } from "../../shell/store";
import { useBreakpoints } from "./breakpoints";
import { follow, merge, NOTHING, type Shown } from "./follow";

export type TabId = "decision" | "why" | "what-if" | "changes" | "items" | "payload";

type State = Shown & {
  /** Whether the app itself is running a goal. */
  running: boolean;
  /** Pause was pressed, and the loop has yet to reach its next action. */
  pausing: boolean;
  tab: TabId;
  /** The run beside the shown one. Null while it is being chosen. */
  rival?: string | null;
  /** The run whose deletion waits for a yes. */
  doomed?: { folder: string; name: string };
  exported?: { done: number; total: number };
};

export const useRun = create<State>(() => ({ ...NOTHING, running: false, pausing: false, tab: "decision" }));
const { getState: get, setState: set } = useRun;

export async function startRun(mode: Mode) {
  const { goal, target, startup } = useShell.getState();
  if (get().running) return;
  show("run");
  closeRun();
  set({ running: true, pausing: false, tab: "decision" });
  await attempt(mode === "dry" ? "Deciding…" : "Running…", () =>
    commands.startRun(goal, mode, useBreakpoints.getState().breakpoints, target ?? null, startup?.countdown ?? 3),
  );
  set({ running: false });
}

export async function hear(event: Event) {
  set(follow(get(), event));
  if (event.event === "paused") set({ pausing: false });
  if (event.event === "started") set({ about: (await commands.openRun(event.data.folder, 1)).about });
}

/** Shows a run as it is stored, at `step` or else at its last. With no folder, the user chooses one. */
export function openRun(folder?: string, step?: number) {
  return attempt("Opening the run…", async () => {
    const saved = await commands.openRun(folder ?? (await commands.chooseRun()), 1);
    if (get().running) return;
    set({ ...merge(get(), saved, 1), chosen: step, rival: undefined, doomed: undefined });
    // So that Run tries this goal again, but not in the window that was chosen for another.
    const { goal, client } = saved.about;
    if (!client && goal !== useShell.getState().goal) useShell.setState({ goal, target: undefined });
    show("run");
  });
}

/** Reads on in a run that another process is writing. */
export async function catchUp() {
  const { folder, steps } = get();
  const from = steps.at(-1)?.number ?? 1;
  const saved = folder && (await commands.openRun(folder, from));
  if (saved && get().folder === folder) set(merge(get(), saved, from));
}

export const closeRun = () => set({ ...NOTHING, rival: undefined, doomed: undefined });

/** Choosing the last step is following the run. */
export function choose(number: number) {
  const { steps, damaged } = get();
  const last = Math.max(steps.at(-1)?.number ?? 0, damaged.at(-1)?.number ?? 0);
  set({ chosen: number === last ? undefined : number });
}

export async function deleteRun(folder: string) {
  await attempt("Deleting…", async () => {
    await commands.deleteRun(folder);
    if (get().folder === folder) closeRun();
  });
  set({ doomed: undefined });
}

export async function exportRun(folder: string) {
  dismiss(({ tone }) => tone === "good");
  const path = await attempt("Exporting the report…", () => commands.exportRun(folder));
  set({ exported: undefined });
  if (path) notify({ tone: "good", title: "Exported.", message: `The masked report is in ${path}` });
}

export function control(pressed: Control) {
  // The loop does not say that it has heard an answer.
  if (pressed.control === "confirm" || pressed.control === "reply") set({ hold: undefined });
  set({ pausing: pressed.control === "pause" });
  return commands.control(pressed);
}
