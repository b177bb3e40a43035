import type { View } from "../shell/view";
import { desktops } from "./desktops";
import { fixtures } from "./fixtures";
import { images } from "./images";
import { inspect } from "./inspect";
import { run } from "./run";
import { settings } from "./settings";
import { sheets } from "./sheets";

/** In the order of the rail, and of Ctrl+1, Ctrl+2 and so on. */
export const VIEWS: [View, ...View[]] = [inspect, run, sheets, images, fixtures, desktops, settings];
