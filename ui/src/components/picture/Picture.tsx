/** A picture with boxes on it. The wheel zooms and a drag pans; with the focus on it, so do + − 0 1 and the arrows. */
import { Maximize, Minus, Plus } from "lucide-react";
import {
  type KeyboardEvent,
  type MouseEvent,
  type PointerEvent,
  type ReactNode,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
  type WheelEvent,
} from "react";
import { type PictureRef, type Point, pictureUrl, type Rect, type Size } from "../../backend";
import { Button } from "../controls";
import { drawMarks, type Mark } from "./marks";
import { between, centre, confine, contains, fitted, reveal, toPane, toPixel, type Viewport, zoom } from "./viewport";
import "./Picture.css";

type Props = {
  picture: PictureRef;
  label: string;
  marks?: readonly Mark[];
  /** A few marks that change often, such as the hovered one. Changing them does not redraw the others. */
  highlights?: readonly Mark[];
  /** Brought into view when it changes. */
  focus?: Rect;
  /** A pixel to pin. */
  pin?: Point;
  onHover?: (pixel: Point | undefined) => void;
  onPick?: (pixel: Point, withShift: boolean) => void;
  /** With this, a drag draws a box instead of panning. */
  onDraw?: (box: Rect) => void;
  /** The picture has arrived, or will not. */
  onLoad?: () => void;
  /** Pictures that share one of these zoom and pan together. */
  viewport?: ReturnType<typeof useViewport>;
  /** Goes in the bar above the picture, before the zoom buttons. */
  children?: ReactNode;
};

const NONE: Mark[] = [];
const ZOOM_STEP = 1.4;
const PAN_STEP = 60;
/** A press that moves less than this is a click. */
const DRAG_START = 4;

/** None means fitted, and so follows the pane's size. */
export const useViewport = (first?: Viewport) => useState(first);

export function Picture({
  picture,
  label,
  marks = NONE,
  highlights = NONE,
  focus,
  pin,
  onHover,
  onPick,
  onDraw,
  onLoad,
  viewport,
  children,
}: Props) {
  const { size } = picture;
  const [stage, pane] = useSize();
  const own = useViewport();
  const [chosen, choose] = viewport ?? own;
  const [drawn, draw] = useState<Rect>();
  const whole = fitted(size, pane);
  const view = chosen && chosen.scale > whole.scale ? confine(chosen, size, pane) : whole;
  const press = useRef<{ at: Point; view: Viewport; dragged: boolean }>(undefined);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a resize must not undo the user's panning
  useEffect(() => {
    if (focus) choose((view) => view && reveal(view, focus, pane));
  }, [focus]);

  const zoomBy = (factor: number, anchor = centre({ x: 0, y: 0, ...pane })) =>
    choose(zoom(view, factor, anchor, whole.scale));
  const panBy = (x: number, y: number, from = view) => choose({ ...from, x: from.x + x, y: from.y + y });

  function inPane(event: MouseEvent): Point {
    const { left, top } = event.currentTarget.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }
  function pixelAt(event: MouseEvent) {
    const pixel = toPixel(view, inPane(event));
    return contains({ x: 0, y: 0, ...size }, pixel) ? pixel : undefined;
  }
  const boxTo = (event: MouseEvent) =>
    press.current?.dragged ? between(toPixel(view, press.current.at), toPixel(view, inPane(event)), size) : undefined;
  function onPointerDown(event: PointerEvent) {
    if (event.button > 1) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    press.current = { at: inPane(event), view, dragged: false };
  }
  function onPointerMove(event: PointerEvent) {
    if (!press.current) return onHover?.(pixelAt(event));
    const now = inPane(event);
    const [x, y] = [now.x - press.current.at.x, now.y - press.current.at.y];
    press.current.dragged ||= Math.hypot(x, y) > DRAG_START;
    if (!press.current.dragged) return;
    if (onDraw) draw(boxTo(event));
    else panBy(x, y, press.current.view);
  }
  function onPointerUp(event: PointerEvent) {
    const pixel = pixelAt(event);
    if (pixel && press.current?.dragged === false) onPick?.(pixel, event.shiftKey);
    const box = boxTo(event);
    if (box) onDraw?.(box);
    draw(undefined);
    press.current = undefined;
  }
  function onWheel(event: WheelEvent) {
    if (event.shiftKey) panBy(0, -event.deltaY - event.deltaX);
    else zoomBy(Math.exp(-event.deltaY / 400), inPane(event));
  }
  function onKeyDown(event: KeyboardEvent) {
    const act = {
      "+": () => zoomBy(ZOOM_STEP),
      "=": () => zoomBy(ZOOM_STEP),
      "-": () => zoomBy(1 / ZOOM_STEP),
      "0": () => choose(undefined),
      "1": () => zoomBy(1 / view.scale),
      ArrowLeft: () => panBy(PAN_STEP, 0),
      ArrowRight: () => panBy(-PAN_STEP, 0),
      ArrowUp: () => panBy(0, PAN_STEP),
      ArrowDown: () => panBy(0, -PAN_STEP),
    }[event.key];
    if (!act || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    act();
  }

  const shown = toPane(view, { x: 0, y: 0, ...size });
  const pinned = pin && centre(toPane(view, { ...pin, width: 1, height: 1 }));
  return (
    <div className="column grow">
      <div className="picture-bar">
        <div className="row grow">{children}</div>
        <Button
          variant="quiet"
          icon={Minus}
          title="Zoom out (−)"
          disabled={view === whole}
          onClick={() => zoomBy(1 / ZOOM_STEP)}
        />
        <button type="button" className="picture-scale" title="Actual size (1)" onClick={() => zoomBy(1 / view.scale)}>
          {Math.round(view.scale * 100)}%
        </button>
        <Button variant="quiet" icon={Plus} title="Zoom in (+)" onClick={() => zoomBy(ZOOM_STEP)} />
        <Button
          variant="quiet"
          icon={Maximize}
          title="Fit (0)"
          disabled={view === whole}
          onClick={() => choose(undefined)}
        />
      </div>
      <div
        ref={stage}
        className={onPick || onDraw ? "picture pickable" : "picture"}
        role="application"
        aria-label={label}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the zoom and pan keys
        tabIndex={0}
        onPointerLeave={() => onHover?.(undefined)}
        {...{ onPointerDown, onPointerMove, onPointerUp, onWheel, onKeyDown }}
      >
        <img
          src={pictureUrl(picture)}
          alt=""
          draggable={false}
          onLoad={onLoad}
          onError={onLoad}
          style={{
            left: shown.x,
            top: shown.y,
            width: shown.width,
            height: shown.height,
            imageRendering: view.scale >= 3 ? "pixelated" : "auto",
          }}
        />
        <Layer pane={pane} view={view} marks={marks} />
        <Layer pane={pane} view={view} marks={drawn ? [{ box: drawn, tone: "accent", heat: 0.1 }] : highlights} />
        {pinned && <span className="picture-pin" style={{ left: pinned.x, top: pinned.y }} />}
      </div>
    </div>
  );
}

function Layer({ pane, view: { x, y, scale }, marks }: { pane: Size; view: Viewport; marks: readonly Mark[] }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (canvas.current) drawMarks(canvas.current, pane, { x, y, scale }, marks);
  }, [pane, x, y, scale, marks]);
  return <canvas ref={canvas} />;
}

function useSize() {
  const element = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState<Size>({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const watched = element.current;
    if (!watched) return;
    const measure = () => setSize({ width: watched.clientWidth, height: watched.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(watched);
    measure();
    return () => observer.disconnect();
  }, []);
  return [element, size] as const;
}
