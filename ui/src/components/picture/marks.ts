/** Boxes drawn over a picture, on one canvas so that thousands stay smooth. */
import type { Rect, Size } from "../../backend";
import type { Tone } from "../../design/tone";
import { toPane, type Viewport } from "./viewport";

export type Mark = {
  box: Rect;
  tone: Tone;
  label?: string;
  /** From 0 to 1: how strongly the box is filled. */
  heat?: number;
  /** Drawn heavier, with a halo. */
  strong?: boolean;
};

/** These lie on the picture, so they ignore the theme. Sources differ in line as well as in colour. */
const PENS: Record<Tone, { colour: string; dash?: number[] }> = {
  ocr: { colour: "#d06a06", dash: [5, 3] },
  ax: { colour: "#2570eb", dash: [2, 2] },
  both: { colour: "#0a9463" },
  accent: { colour: "#6a58f5" },
  good: { colour: "#0a9463" },
  warn: { colour: "#d06a06" },
  danger: { colour: "#e0242d" },
  muted: { colour: "#7b8090", dash: [3, 3] },
};

const LABEL_HEIGHT = 12;
/** With less of the pane than this for each, in square pixels, labels would bury the picture. Zooming in brings them back. */
const ROOM_FOR_A_LABEL = 1000;

export function drawMarks(canvas: HTMLCanvasElement, pane: Size, view: Viewport, marks: readonly Mark[]) {
  canvas.width = pane.width * devicePixelRatio;
  canvas.height = pane.height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  if (!pen) return;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = '600 9px "Inter Variable", sans-serif';
  const shown = marks
    .map((mark) => ({ ...mark, box: snap(toPane(view, mark.box)) }))
    .filter(({ box }) => box.x < pane.width && box.y < pane.height && box.x + box.width > 0 && box.y + box.height > 0);
  for (const mark of shown) outline(pen, mark);
  const crowded = shown.length * ROOM_FOR_A_LABEL > pane.width * pane.height;
  for (const mark of shown) if (!crowded || mark.strong || mark.heat) label(pen, mark);
}

/** Just outside the box, and between pixels so that a thin line is sharp. */
const snap = (box: Rect): Rect => ({
  x: Math.round(box.x) - 1.5,
  y: Math.round(box.y) - 1.5,
  width: Math.round(box.width) + 3,
  height: Math.round(box.height) + 3,
});

function outline(pen: CanvasRenderingContext2D, { box, tone, heat, strong }: Mark) {
  const { colour, dash = [] } = PENS[tone];
  const edges = [box.x, box.y, box.width, box.height] as const;
  pen.fillStyle = colour;
  pen.strokeStyle = colour;
  if (heat) {
    pen.globalAlpha = 0.45 * Math.sqrt(heat);
    pen.fillRect(...edges);
  }
  if (strong) {
    pen.globalAlpha = 0.28;
    pen.lineWidth = 9;
    pen.lineJoin = "round";
    pen.setLineDash([]);
    pen.strokeRect(...edges);
  }
  pen.globalAlpha = 1;
  pen.lineWidth = strong ? 2 : 1;
  pen.setLineDash(strong ? [] : dash);
  pen.strokeRect(...edges);
}

/**
 * To the left of text, where it hides neither that nor the line above. Over an icon, whose neighbours are beside it,
 * and over heat, which may have a number on its left already.
 */
function label(pen: CanvasRenderingContext2D, { box, tone, label: text, heat }: Mark) {
  if (!text) return;
  const width = Math.ceil(pen.measureText(text).width) + 4;
  const above = !!heat || box.width < 1.4 * box.height;
  const x = Math.max(0, above ? box.x - 0.5 : box.x + 0.5 - width);
  const y = Math.max(0, above ? box.y + (heat ? 0.5 : 3.5) - LABEL_HEIGHT : box.y - 0.5);
  pen.fillStyle = PENS[tone].colour;
  pen.beginPath();
  pen.roundRect(x, y, width, LABEL_HEIGHT, above ? 3 : [3, 0, 0, 3]);
  pen.fill();
  pen.fillStyle = "#fff";
  pen.fillText(text, x + 2, y + LABEL_HEIGHT - 3);
}
