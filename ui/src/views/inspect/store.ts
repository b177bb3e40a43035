/** What Inspect shows, and everything that changes it. */
import { create } from "zustand";
import { commands, type Explanation, type Inspection, type Point, type Preview, type Source } from "../../backend";
import { attempt, report, show, useShell } from "../../shell/store";
import { findAgain, type Thing } from "./things";

export type TabId = "items" | "tree" | "offscreen" | "dropped" | "payload" | "timing";

type State = {
  inspection?: Inspection;
  preview?: Preview;
  /** The classifier is remote, and waits to be asked. */
  withheld: boolean;
  busy: boolean;
  live: boolean;
  tab: TabId;
  query: string;
  hidden: Source[];
  hovered?: Thing;
  selected?: Thing;
  probe?: Explanation & { pixel: Point };
};

export const useInspect = create<State>(() => ({
  withheld: false,
  busy: false,
  live: false,
  tab: "items",
  query: "",
  hidden: [],
}));
const { getState: get, setState: set } = useInspect;

/** Live mode looks again at once while the window changes, and ever less often while it rests. */
const LIVE_PAUSE_MS = { least: 15, most: 300 };
const TYPING_PAUSE_MS = 250;

export const hover = (hovered?: Thing) => set({ hovered });
export const select = (selected?: Thing) => set({ selected, probe: undefined });

function relist(inspection: Inspection) {
  const { selected } = get();
  set({
    inspection,
    hovered: undefined,
    selected: selected && findAgain(selected, inspection, inspection.scene.tree.nodes),
  });
}

function replace(inspection: Inspection) {
  if (inspection.picture.id === get().inspection?.picture.id) return relist(inspection);
  set({ inspection, preview: undefined, hovered: undefined, selected: undefined, probe: undefined });
  show("inspect");
}

/** The tree's items come first. One that arrives after its whole capture is of no use. */
export function glimpse(inspection: Inspection) {
  if (get().busy) replace(inspection);
}

async function load(label: string, look: () => Promise<Inspection>) {
  if (get().busy) return;
  set({ busy: true, live: false });
  const { desktop } = useShell.getState();
  const inspection = await attempt(label, look);
  set({ busy: false });
  if (!inspection || (inspection.scene.placement && desktop !== useShell.getState().desktop)) return;
  replace(inspection);
  if (inspection.scene.placement) useShell.setState({ target: inspection.scene.window });
  await decide();
}

export const capture = (seconds = useShell.getState().startup?.countdown ?? 3) =>
  load("Capturing…", () => commands.capture(seconds));
export const open = (path: string | null) => load("Reading the image…", () => commands.inspectFile(path));
export const openStep = (folder: string, step: number) =>
  load("Reading the step…", () => commands.inspectStep(folder, step));
export const paste = () => load("Reading the clipboard…", commands.inspectPasted);

/** Counts changes of goal, so that a slow answer cannot replace a newer one. */
let asked = 0;

/** A remote classifier is asked only when the user `insists`, never as they type. */
export async function decide(insists = false) {
  const { inspection } = get();
  const { goal } = useShell.getState();
  if (!inspection || (!goal.trim() && !get().preview && !get().withheld)) return;
  const turn = ++asked;
  const weighed = await attempt("Deciding…", () => commands.weigh(inspection.picture.id, goal, insists));
  if (turn !== asked || get().inspection?.picture.id !== inspection.picture.id) return;
  if (weighed) relist(weighed.inspection);
  set({ preview: weighed?.preview ?? undefined, withheld: weighed?.preview === null && goal.trim() !== "" });
}

let typing: ReturnType<typeof setTimeout> | undefined;
useShell.subscribe(({ goal }, before) => {
  if (goal === before.goal) return;
  clearTimeout(typing);
  typing = setTimeout(decide, TYPING_PAUSE_MS);
});

// A window of the desktop that was in use can be neither followed nor run on.
useShell.subscribe(({ desktop }, before) => {
  if (desktop === before.desktop || !get().inspection?.scene.placement) return;
  set({ inspection: undefined, preview: undefined, live: false });
});

export function decideNow() {
  clearTimeout(typing);
  return decide(true);
}

export async function probe(pixel: Point) {
  const { inspection, tab } = get();
  if (!inspection) return;
  const found = await commands.explain(inspection.picture.id, pixel);
  if (get().inspection !== inspection) return;
  const item = inspection.items.find(({ index }) => index === found.item);
  set({ probe: { ...found, pixel }, selected: tab === "tree" ? inspection.scene.tree.nodes[found.node ?? -1] : item });
}

let watching = false;

export async function setLive(live: boolean) {
  set({ live });
  if (watching) return;
  watching = true;
  try {
    let pause = LIVE_PAUSE_MS.least;
    while (get().live) {
      const changed = useShell.getState().view === "inspect" && (await refresh());
      pause = changed ? LIVE_PAUSE_MS.least : Math.min(2 * pause, LIVE_PAUSE_MS.most);
      await new Promise((wake) => setTimeout(wake, pause));
    }
  } catch (thrown) {
    if (get().live) report(thrown);
    set({ live: false });
  }
  watching = false;
}

async function refresh() {
  const shown = get().inspection;
  const changed = shown && (await commands.recapture(shown.picture.id, useShell.getState().goal));
  if (!changed || !get().live) return false;
  relist(changed);
  set({ probe: undefined });
  await decide();
  return true;
}
