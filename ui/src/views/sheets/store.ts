/** The saved shots, the one on show, and everything that changes them. */
import { create } from "zustand";
import { commands, type SavedShot } from "../../backend";
import { attempt, dismiss, notify, useShell } from "../../shell/store";

export type Side = "sheet" | "compare" | "panorama";

type State = {
  /** Newest first. None until they have been listed. */
  shots?: SavedShot[];
  chosen?: string;
  side: Side;
  /** Of the chosen shot, from 0. */
  frame: number;
  pages: number;
  busy: boolean;
  scrollingTo?: number;
};

export const useSheets = create<State>(() => ({ side: "sheet", frame: 0, pages: 4, busy: false }));
const { getState: get, setState: set } = useSheets;

const STARTED_ANEW = "The window had moved since that shot, so this one starts from where it was found.";

export const choose = (chosen?: string) => set({ chosen, frame: 0 });

/** The command line and the MCP server save shots too. */
export async function list() {
  const { shots, problems } = await commands.shots().catch((thrown) => {
    set({ shots: [] });
    throw thrown;
  });
  set({ shots });
  for (const { message } of problems) notify({ tone: "warn", title: "A saved shot is damaged.", message });
}

async function shoot(taking: () => Promise<SavedShot>) {
  if (get().busy) return;
  dismiss(({ title, message }) => title === "Stopped." || message === STARTED_ANEW);
  set({ busy: true, scrollingTo: undefined });
  const shot = await attempt("Taking a long shot…", taking);
  set({ busy: false });
  if (!shot) return;
  set({ shots: [shot, ...(get().shots ?? []).filter(({ folder }) => folder !== shot.folder)] });
  choose(shot.folder);
  return shot;
}

export function take() {
  const { target, startup } = useShell.getState();
  return shoot(() => commands.takeShot(target ?? null, get().pages, startup?.countdown ?? 3));
}

export const canContinue = ({ record }: SavedShot) => !record.at_bottom && !record.plain && get().pages > 1;

export async function continueBelow(shot: SavedShot) {
  const next = await shoot(() => commands.continueShot(shot.folder, get().pages));
  if (next?.record.continued === false) notify({ tone: "accent", message: STARTED_ANEW });
}

export async function remove(shot: SavedShot) {
  const { shots = [] } = get();
  const at = shots.findIndex(({ folder }) => folder === shot.folder);
  await attempt("Deleting…", () => commands.deleteShot(shot.folder));
  await list();
  choose((get().shots?.[at] ?? get().shots?.at(-1))?.folder);
}
