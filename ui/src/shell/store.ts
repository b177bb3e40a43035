/** What all views share: which one is shown, the goal, the notices, and what Rust is busy with. */
import { create } from "zustand";
import { asProblem, type Code, type Download, type Startup, type Window } from "../backend";
import type { NoticeTone } from "../components/feedback";

export type Note = { tone: NoticeTone; title?: string; message: string; offer?: { label: string; view: string } };

type Shell = {
  view: string;
  goal: string;
  /** The private desktop in use, if it is not the user's own. */
  desktop?: string;
  /** The window that was captured last, which a run then works in. */
  target?: Window;
  notes: Note[];
  /** What is being waited for, oldest first. */
  tasks: { label: string }[];
  download?: Download;
  startup?: Startup;
};

export const useShell = create<Shell>(() => ({ view: "inspect", goal: "", notes: [], tasks: [] }));

export const show = (view: string) => useShell.setState({ view });
export const setGoal = (goal: string) => useShell.setState({ goal });

const MOST_NOTES = 3;

export function notify(note: Note) {
  const others = useShell.getState().notes.filter(({ message }) => message !== note.message);
  useShell.setState({ notes: [...others, note].slice(-MOST_NOTES) });
}

export const dismiss = (gone: (note: Note) => boolean) =>
  useShell.setState(({ notes }) => ({ notes: notes.filter((note) => !gone(note)) }));

const TITLES: Record<Code, string> = {
  busy: "Clicker is busy.",
  cancelled: "Cancelled.",
  desktop: "The desktop could not be used.",
  elsewhere: "Not on this desktop.",
  engine: "That did not work.",
  image: "That image could not be read.",
  internal: "Clicker made a mistake.",
  model: "A model could not be used.",
  settings: "The settings could not be used.",
  shortcut: "A shortcut is not available.",
  stopped: "Stopped.",
};

export function report(thrown: unknown) {
  const { code, message } = asProblem(thrown);
  if (code === "cancelled") return;
  const offer = code === "elsewhere" ? { label: "Use a private desktop", view: "desktops" } : undefined;
  notify({ tone: code === "shortcut" || code === "stopped" ? "warn" : "danger", title: TITLES[code], message, offer });
}

/** Shows `label` in the status bar while `work` lasts. A failure becomes a notice, and `undefined`. */
export async function attempt<T>(label: string, work: () => Promise<T>): Promise<T | undefined> {
  const task = { label };
  dismiss(({ tone }) => tone === "danger");
  useShell.setState(({ tasks }) => ({ tasks: [...tasks, task] }));
  try {
    return await work();
  } catch (thrown) {
    report(thrown);
    return undefined;
  } finally {
    useShell.setState(({ tasks }) => ({ tasks: tasks.filter((other) => other !== task), download: undefined }));
  }
}
