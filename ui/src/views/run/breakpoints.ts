/** What holds a run or an agent's call. Breakpoints outlast the app. */
import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Breakpoint } from "../../backend";

export const useBreakpoints = create(persist(() => ({ breakpoints: [] as Breakpoint[] }), { name: "breakpoints" }));

export const isSame = (a: Breakpoint) => (b: Breakpoint) =>
  a.on === b.on && (a.on === "confidence_under" || JSON.stringify(a) === JSON.stringify(b));

/** There is one confidence limit at most, so setting one replaces another. */
export function setBreakpoint(breakpoint: Breakpoint, on: boolean) {
  const others = useBreakpoints.getState().breakpoints.filter((other) => !isSame(breakpoint)(other));
  useBreakpoints.setState({ breakpoints: on ? [...others, breakpoint] : others });
}
