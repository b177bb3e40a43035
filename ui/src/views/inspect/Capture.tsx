/** The picture, with the boxes that belong to the open tab. */
import { Eye, EyeOff, FlaskConical } from "lucide-react";
import { useMemo, useState } from "react";
import type { Inspection } from "../../backend";
import { Badge, Button } from "../../components/controls";
import { heatMarks } from "../../components/decision";
import type { Mark } from "../../components/picture/marks";
import { Picture } from "../../components/picture/Picture";
import { smallestAt } from "../../components/picture/viewport";
import { useKeys } from "../../shell/keys";
import { useShell } from "../../shell/store";
import { startFixture } from "../fixtures";
import { hover, probe, useInspect } from "./store";
import { filterItems, markOf, matcher, type Thing } from "./things";

export function Capture({ inspection }: { inspection: Inspection }) {
  const { tab, query, hidden, hovered, selected, preview, live, probe: probed } = useInspect();
  const [boxes, showBoxes] = useState(true);
  const { scene, items, dropped, reading } = inspection;
  const keep = () => startFixture({ capture: inspection.picture.id, goal: useShell.getState().goal });
  useKeys({ b: () => showBoxes(!boxes), f: keep });

  const things = useMemo((): Thing[] => {
    if (tab === "tree") return scene.tree.nodes.filter(matcher(query));
    if (tab === "dropped") return dropped.filter(matcher(query));
    return tab === "timing" ? [] : filterItems(items, tab === "items" ? query : "", hidden);
  }, [tab, query, hidden, scene, items, dropped]);

  const marks = useMemo((): Mark[] => {
    if (tab === "timing") return reading.reread.map((box) => ({ box, tone: "warn", heat: 0.2 }));
    const probabilities = tab === "tree" || tab === "dropped" ? undefined : preview?.decision.probabilities;
    const heat = probabilities ? heatMarks(items, probabilities) : [];
    return [...things.map(markOf), ...heat];
  }, [tab, things, items, reading, preview]);

  const highlights = useMemo(
    () => [hovered, selected].flatMap((thing) => (thing ? [{ ...markOf(thing), strong: true }] : [])),
    [hovered, selected],
  );

  return (
    <Picture
      key={`${scene.window.id} ${scene.size.width} ${scene.size.height}`}
      picture={inspection.picture}
      label="Capture"
      marks={boxes ? marks : undefined}
      highlights={highlights}
      focus={selected?.box}
      pin={probed?.pixel}
      onHover={(pixel) => hover(pixel && smallestAt(things, pixel))}
      onPick={probe}
    >
      {live && <Badge tone="good">Live</Badge>}
      <span className="clip grow" title={[scene.window.app, scene.window.title, scene.url].filter(Boolean).join("\n")}>
        <strong>{scene.window.title}</strong> <span className="muted">{scene.url ?? scene.window.app}</span>
      </span>
      <Button variant="quiet" icon={FlaskConical} title="Label this as a fixture (F)" onClick={keep} />
      <Button
        variant="quiet"
        icon={boxes ? Eye : EyeOff}
        title={boxes ? "Hide the boxes (B)" : "Show the boxes (B)"}
        onClick={() => showBoxes(!boxes)}
      />
    </Picture>
  );
}
