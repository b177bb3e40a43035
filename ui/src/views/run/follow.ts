/** How the loop's events change what the view shows. Pure. */
import type { About, Event, Step, Summary } from "../../backend";

/** What a run is held for. */
export type Hold = Extract<Event, { event: "paused" | "confirm" | "question" }>;

export type Shown = {
  folder?: string;
  about?: About;
  steps: Step[];
  summary?: Summary;
  hold?: Hold;
  notes: string[];
  /** The number of the step that the user chose. With none, the view follows the latest. */
  chosen?: number;
};

export const NOTHING: Shown = {
  folder: undefined,
  about: undefined,
  steps: [],
  summary: undefined,
  hold: undefined,
  notes: [],
  chosen: undefined,
};

export function follow(shown: Shown, happened: Event): Partial<Shown> {
  switch (happened.event) {
    case "started":
      return { ...NOTHING, folder: happened.data.folder };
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
      return { summary: happened.data, hold: undefined };
  }
}
