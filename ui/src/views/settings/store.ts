/** The settings as Rust last gave them. Every change is saved at once and takes effect at once. */
import { create } from "zustand";
import { asProblem, commands, type Problem, type SettingsFile, type Snapshot } from "../../backend";
import { attempt, dismiss, useShell } from "../../shell/store";

/** Any field may be left out of the file by hand, but Rust always sends them all. */
export type File = { [Name in keyof SettingsFile]-?: Required<SettingsFile[Name]> };

export const useSettings = create<{ now?: Snapshot; problem?: Problem }>(() => ({}));

/** Leaving a field saves it, and the click that left it must find it saved. */
let queue: Promise<unknown> = Promise.resolve();
export function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const done = queue.then(work);
  queue = done.catch(() => {});
  return done;
}

function take(now: Snapshot) {
  const settled = useSettings.getState().now?.notes.filter((note) => !now.notes.includes(note)) ?? [];
  dismiss(({ message }) => settled.includes(message));
  useSettings.setState({ now, problem: undefined });
  useShell.setState(({ startup }) => ({ startup: startup && { ...startup, capture_keys: now.capture_keys } }));
  return true;
}

export const reload = () =>
  inTurn(() =>
    commands.settings().then(take, (thrown) => useSettings.setState({ now: undefined, problem: asProblem(thrown) })),
  );

/** Resolves to whether it worked. If not, a notice says why. */
export const change = async (command: () => Promise<Snapshot>) =>
  (await attempt("Saving the settings", () => inTurn(() => command().then(take)))) ?? false;

export const edit = (apply: (file: File) => unknown) =>
  change(() => {
    const file = structuredClone(useSettings.getState().now?.file) as File;
    apply(file);
    return commands.saveSettings(file);
  });
