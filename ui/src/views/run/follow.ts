/** How the loop's events change what the view shows. Pure. */
import type { About, DamagedStep, Event, SavedRun, Step, Summary } from "../../backend";

/** What a run is held for. */
export type Hold = Extract<Event, { event: "paused" | "confirm" | "question" }>;

export type Shown = {
  folder?: string;
  about?: About;
  steps: Step[];
  damaged: DamagedStep[];
  /** Whether some process is still writing it. */
  live: boolean;
  summary?: Summary;
  hold?: Hold;
  notes: string[];
  /** The number of the step that the user chose. With none, the view follows the latest. */
  chosen?: number;
  /** The last overruled step whose fixture was taken or declined. */
  offered?: number;
};

export const NOTHING: Shown = {
  folder: undefined,
  about: undefined,
  steps: [],
  damaged: [],
  live: false,
  summary: undefined,
  hold: undefined,
  notes: [],
  chosen: undefined,
  offered: undefined,
};

export function follow(shown: Shown, happened: Event): Partial<Shown> {
  switch (happened.event) {
    case "started":
      return { ...NOTHING, folder: happened.data.folder, live: true };
    case "note":
      return { notes: [...shown.notes, happened.data] };
    case "decided":
      return { steps: [...shown.steps, happened.data] };
    case "updated":
      return { steps: shown.steps.map((step) => (step.number === happened.data.number ? happened.data : step)) };
    case "paused":
    case "confirm":
    case "question":
      // What the user is asked about must be what they see.
      return { hold: happened, chosen: undefined };
    case "resumed":
      return { hold: undefined };
    case "finished":
      return { summary: happened.data, hold: undefined, live: false };
  }
}

/** Takes in what the folder holds from step `from` on. */
export function merge(shown: Shown, { folder, about, live, steps, damaged }: SavedRun, from: number): Shown {
  const base = folder === shown.folder ? shown : NOTHING;
  const earlier = ({ number }: { number: number }) => number < from;
  return {
    ...base,
    ...{ folder, about, live, summary: about.summary ?? undefined },
    steps: [...base.steps.filter(earlier), ...steps],
    damaged: [...base.damaged.filter(earlier), ...damaged],
  };
}

/** A place in the filmstrip. */
export type Frame = Step | DamagedStep;

export const framesOf = (steps: Step[], damaged: DamagedStep[]): Frame[] =>
  [...steps, ...damaged].sort((a, b) => a.number - b.number);
