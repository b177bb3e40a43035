import { expect, test } from "vitest";
import type { Event, SavedRun, Step, Summary } from "../../backend";
import { follow, framesOf, merge, NOTHING, type Shown } from "./follow";

const after = (from: Partial<Shown>, ...events: Event[]) =>
  events.reduce((shown, event) => Object.assign(shown, follow(shown, event)), { ...NOTHING, ...from });
const step = (number: number, acted = false) => ({ number, acted }) as Step;

test("an update replaces its own step and no other", () => {
  expect(after({ steps: [step(1), step(2)] }, { event: "updated", data: step(1, true) }).steps).toEqual([
    step(1, true),
    step(2),
  ]);
});

test("a new run keeps nothing of the last", () => {
  const old = { steps: [step(1)], notes: ["old"], chosen: 1, summary: {} as Summary };
  expect(after(old, { event: "started", data: { folder: "new" } })).toEqual({ ...NOTHING, folder: "new", live: true });
});

test("a confirmation shows the step that it is about, and goes when the run is stopped", () => {
  const asked = after({ steps: [step(1), step(2)], chosen: 1 }, { event: "confirm", data: "Pay?" });
  expect([asked.chosen, asked.hold?.data]).toEqual([undefined, "Pay?"]);
  expect(after(asked, { event: "finished", data: {} as Summary }).hold).toBeUndefined();
});

test("reading on keeps the earlier steps, and a damaged one keeps its place", () => {
  const shown = { ...NOTHING, folder: "run", steps: [step(1), step(3)], damaged: [{ number: 2, damage: "cut" }] };
  const more = { folder: "run", about: {}, steps: [step(3, true), step(4)], damaged: [] } as unknown as SavedRun;
  const { steps, damaged } = merge(shown, more, 3);
  expect(framesOf(steps, damaged)).toEqual([step(1), shown.damaged[0], step(3, true), step(4)]);
  expect(merge(shown, { ...more, folder: "other" }, 3).damaged).toEqual([]);
});
