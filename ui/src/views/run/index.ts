import { CirclePlay } from "lucide-react";
import { commands, events } from "../../backend";
import type { View } from "../../shell/view";
import { attach, hearCall, useAgent } from "./agent";
import { useBreakpoints } from "./breakpoints";
import { Run, Status } from "./Run";
import { hear, useRun } from "./store";

export const run: View = {
  id: "run",
  title: "Run",
  icon: CirclePlay,
  Page: Run,
  Status,
  start() {
    events.runEvent.listen(({ payload }) => hear(payload));
    events.callHeld.listen(({ payload }) => hearCall(payload));
    events.exporting.listen(({ payload }) => useRun.setState({ exported: payload }));
    useBreakpoints.subscribe(({ breakpoints }) => {
      commands.control({ control: "breakpoints", data: breakpoints });
      if (useAgent.getState().attached) attach();
    });
  },
};
