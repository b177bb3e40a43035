/** The user's own agent: the calls that `clicker mcp` holds for the app. */
import { create } from "zustand";
import { type CallHeld, commands, type Item, type Point, type Verdict } from "../../backend";
import { attempt } from "../../shell/store";
import { useBreakpoints } from "./breakpoints";
import { openRun, useRun } from "./store";

type State = {
  attached: boolean;
  everyCall: boolean;
  /** Oldest first. Several agents may wait at once. */
  calls: CallHeld[];
  /** Where the user would have the first call land instead. */
  moved?: { point: Point; item?: Item };
};

export const useAgent = create<State>(() => ({ attached: false, everyCall: false, calls: [] }));
const { getState: get, setState: set } = useAgent;

export async function attach(change: Partial<Pick<State, "attached" | "everyCall">> = {}) {
  const { attached, everyCall } = { ...get(), ...change };
  await attempt("Attaching…", async () => {
    await commands.attach(
      attached ? { every_call: everyCall, breakpoints: useBreakpoints.getState().breakpoints } : null,
    );
    set({ attached, everyCall, ...(attached ? {} : { calls: [], moved: undefined }) });
  });
}

export function hearCall(held: CallHeld) {
  set({ calls: [...get().calls, held] });
  if (get().calls.length === 1) showCall();
}

export function showCall() {
  const [first] = get().calls;
  if (first) openRun(first.call.folder);
}

export async function answer({ id }: CallHeld, verdict: Verdict | null) {
  set({ calls: get().calls.filter((other) => other.id !== id), moved: undefined });
  await attempt("Answering…", () => commands.answerCall(id, verdict));
  showCall();
}

/** An agent may cancel a call, or end, while the call waits. */
export function forgetAbandoned() {
  const { folder, live, steps } = useRun.getState();
  const isOver = ({ call }: CallHeld) =>
    call.folder === folder &&
    (!live || steps.some((step) => step.number === call.step.number && typeof step.call?.result === "string"));
  for (const held of get().calls.filter(isOver)) answer(held, null);
}

/** The call that waits, if it is this step. */
export const useHeldCall = (folder?: string, step?: number) =>
  useAgent(({ calls: [first] }) =>
    first?.call.folder === folder && first?.call.step.number === step ? first : undefined,
  );
