import type { View } from "../shell/view";
import { inspect } from "./inspect";
import { run } from "./run";
import { settings } from "./settings";

/** In the order of the rail, and of Ctrl+1, Ctrl+2 and so on. */
export const VIEWS: [View, ...View[]] = [inspect, run, settings];
