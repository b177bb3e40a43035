import { CirclePlay } from "lucide-react";
import { events } from "../../backend";
import type { View } from "../../shell/view";
import { Run } from "./Run";
import { hear } from "./store";

export const run: View = {
  id: "run",
  title: "Run",
  icon: CirclePlay,
  Page: Run,
  start: () => events.runEvent.listen(({ payload }) => hear(payload)),
};
