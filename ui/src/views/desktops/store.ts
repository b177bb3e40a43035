/** The desktops that there are, and everything that changes them. */
import { create } from "zustand";
import { commands, type Desktops } from "../../backend";
import { attempt, useShell } from "../../shell/store";

type State = Desktops & {
  command: string;
  starting: boolean;
  /** The one on show: a private desktop's name, or null for the user's own. */
  shown?: string | null;
};

export const useDesktops = create<State>(() => ({
  supported: true,
  refusal: null,
  in_use: null,
  running: [],
  command: "",
  starting: false,
}));
const { getState: get, setState: set } = useDesktops;

/** Counts the calls, so that a slow answer cannot replace a newer one. */
let asked = 0;
let answered = 0;

export async function refresh() {
  const turn = ++asked;
  const desktops = await commands.desktops();
  if (turn < answered) return;
  answered = turn;
  set(desktops);
  const desktop = desktops.in_use ?? undefined;
  // A window's id means another window on another desktop.
  if (desktop !== useShell.getState().desktop) useShell.setState({ desktop, target: undefined });
}

async function change(label: string, command: () => Promise<unknown>) {
  const done = (await attempt(label, command)) !== undefined;
  await refresh();
  if (done) set({ shown: undefined });
  return done;
}

/**
 * Starts a private desktop with a command, or with the browser on an address, and makes it the desktop in use.
 * Resolves when it has a window, to whether that worked; a failure has been shown as a notice.
 */
export async function startDesktop(commandOrUrl: string) {
  if (get().starting) return false;
  set({ starting: true });
  const started = await change("Starting a private desktop…", () => commands.startDesktop(commandOrUrl));
  set({ starting: false });
  return started;
}

export const workOn = (name: string | null) => change("Changing desktop…", () => commands.useDesktop(name));
export const stopDesktop = (name: string) => change("Stopping the desktop…", () => commands.stopDesktop(name));
