/** One step: the screen before and after it, and tabs on why its action was picked. */
import { FlaskConical, ScanSearch } from "lucide-react";
import { useMemo, useState } from "react";
import { commands, type Item, type OpenStep, type Point, type Step } from "../../backend";
import { Code } from "../../components/Code";
import { Button } from "../../components/controls";
import { heatMarks } from "../../components/decision";
import { Hint } from "../../components/feedback";
import { itemMark } from "../../components/items";
import { Split, type Tab, Tabs } from "../../components/panels";
import type { Mark } from "../../components/picture/marks";
import { Picture } from "../../components/picture/Picture";
import { centre, smallestAt } from "../../components/picture/viewport";
import { prose } from "../../format";
import { useKeys } from "../../shell/keys";
import { useLoaded } from "../../shell/useLoaded";
import { startFixture } from "../fixtures";
import { openStep } from "../inspect/store";
import { useAgent, useHeldCall } from "./agent";
import { ChangeList, changeCount, changeMarks } from "./Changes";
import { targetOf } from "./Filmstrip";
import { Items } from "./Items";
import { Reasons } from "./Reasons";
import { control, type TabId, useRun } from "./store";
import { useWhatIf, WhatIf } from "./WhatIf";
import { Why } from "./Why";

export function StepView({ folder, step }: { folder: string; step: Step }) {
  // What came after a step is written with the next one, or at the end of the run.
  const followed = useRun(({ steps, summary }) => !!summary || steps.at(-1)?.number !== step.number);
  const { value, problem } = useLoaded(`${step.number} ${followed} ${step.call?.pictures.length}`, async () => ({
    step,
    opened: await commands.openStep(folder, step.number),
  }));
  if (problem) return <Hint>{prose(problem.message)}</Hint>;
  if (!value) return <div className="grow" />;
  // Until the next step's inputs are here, the last one stays whole: item numbers mean nothing across steps.
  return <Opened folder={folder} step={value.step.number === step.number ? step : value.step} opened={value.opened} />;
}

function Opened({ folder, step, opened }: { folder: string; step: Step; opened: OpenStep }) {
  const { decision, inputs, changes } = opened;
  const { items, offscreen } = inputs.state;
  const tab = useRun((run) => run.tab);
  const isHeld = useRun(({ hold, steps }) => hold?.event === "paused" && steps.at(-1)?.number === step.number);
  const canMove = !!useHeldCall(folder, step.number) && !!step.call?.points.length;
  const moved = useAgent((agent) => (canMove ? agent.moved : undefined));
  const supposing = tab === "what-if" && !step.call;
  const whatIf = useWhatIf(folder, step.number, supposing);
  const [lastHovered, hover] = useState<Item>();
  const [lastSelected, select] = useState<Item>();
  const [hovered, selected] = [lastHovered, lastSelected].map((item) =>
    item && items.includes(item) ? item : undefined,
  );

  const sides = [
    { name: "Before", picture: opened.before },
    { name: "After", picture: step.acted ? opened.after : null },
    ...opened.sent.map((picture, at) => ({ name: opened.sent.length > 1 ? `Sent ${at + 1}` : "Sent", picture })),
  ];
  const [wantedSide, setSide] = useState("Before");
  const side = sides.find(({ name, picture }) => name === wantedSide && picture) ?? sides[0];
  const isBefore = side?.name === "Before";
  const inspect = () => openStep(folder, step.number);
  const label = () => !step.call && startFixture({ run: folder, step: step.number });
  useKeys({
    i: inspect,
    f: label,
    b: () => setSide("Before"),
    a: () => setSide("After"),
    s: () => setSide(sides[2]?.name ?? wantedSide),
  });

  /** What choosing an item means depends on what the user is doing. */
  function pick(item?: Item, pixel?: Point) {
    select(item);
    if (supposing) return item && items.includes(item) && whatIf.toggle(item);
    if (canMove) {
      const point = item ? centre(item.box) : pixel;
      return point && useAgent.setState({ moved: { item, point: { x: Math.floor(point.x), y: Math.floor(point.y) } } });
    }
    if (!item) return;
    if (!isHeld) return pixel && useRun.setState({ tab: "items" });
    const kind = offscreen.includes(item) ? "press_offscreen" : step.kind.endsWith("_item") ? step.kind : "click_item";
    return control({ control: "aim", data: { kind, item: item.index } });
  }

  const target = targetOf(step);
  const dropAt = step.call?.points[1];
  const marks = useMemo((): Mark[] => {
    if (side?.name === "After") return changes ? changeMarks(changes, "after") : [];
    if (!isBefore) return [];
    if (supposing && whatIf.marks) return whatIf.marks;
    const aimed: Mark[] = target ? [{ box: target, tone: step.overruled ? "warn" : "accent", strong: true }] : [];
    if (dropAt) aimed.push({ box: { ...dropAt, width: 1, height: 1 }, tone: "accent", strong: true, label: "to here" });
    if (tab === "items") return [...items.map(itemMark), ...aimed];
    if (tab === "changes" && changes) return [...changeMarks(changes, "before"), ...aimed];
    return [...aimed, ...heatMarks(items, decision.probabilities)];
  }, [side?.name, isBefore, supposing, whatIf.marks, tab, items, decision, changes, target, dropAt, step.overruled]);
  const highlights = useMemo((): Mark[] => {
    const pointed = [hovered, tab === "items" ? selected : undefined].flatMap((item) =>
      item ? [{ ...itemMark(item), strong: true }] : [],
    );
    return moved?.item ? [...pointed, { box: moved.item.box, tone: "warn", strong: true }] : pointed;
  }, [hovered, selected, tab, moved]);

  const why = <Why why={decision.why} />;
  const tabs: (Tab<TabId> | false)[] = [
    {
      id: "decision",
      title: step.call ? "Call" : "Decision",
      content: <Reasons {...{ step, opened }} onHover={hover} onSelect={pick} />,
    },
    !step.call && { id: "why", title: "Why", content: why },
    !step.call && { id: "what-if", title: "What if", content: <WhatIf {...{ whatIf, opened }} onHover={hover} /> },
    {
      id: "changes",
      title: "Changes",
      count: changes ? changeCount(changes) : undefined,
      content: changes ? (
        <ChangeList changes={changes} />
      ) : (
        <Hint>No items were read after this step, so there is nothing to hold it against.</Hint>
      ),
    },
    {
      id: "items",
      title: "Items",
      count: items.length,
      content: <Items {...{ items, selected, hovered }} onHover={hover} onSelect={pick} />,
    },
    !step.call && {
      id: "payload",
      title: "Payload",
      content: tab === "payload" && (
        <Code text={JSON.stringify(inputs.payload, null, 2)}>What the classifier was given</Code>
      ),
    },
  ];
  return (
    <Split
      name="step panel"
      side="right"
      size={410}
      panel={
        <Tabs
          label="About the step"
          tabs={tabs.filter((tab) => !!tab)}
          active={tab}
          onChange={(tab) => useRun.setState({ tab })}
        />
      }
    >
      <Picture
        picture={side?.picture ?? opened.before}
        label={`The screen ${side?.name.toLowerCase()} step ${step.number}`}
        marks={marks}
        highlights={isBefore ? highlights : undefined}
        focus={selected?.box}
        pin={isBefore ? (moved?.point ?? step.call?.points[0]) : undefined}
        onHover={(pixel) => hover(pixel && isBefore ? smallestAt(items, pixel) : undefined)}
        onPick={isBefore ? (pixel) => pick(smallestAt(items, pixel), pixel) : undefined}
      >
        <span className="sides">
          {sides.map(({ name, picture }) => (
            <Button
              key={name}
              variant="quiet"
              title={name[0]}
              pressed={name === side?.name}
              disabled={!picture}
              onClick={() => setSide(name)}
            >
              {name}
            </Button>
          ))}
        </span>
        <span className="clip muted grow">
          {side?.name.startsWith("Sent") ? "As the agent got it" : inputs.state.window}
        </span>
        <span className="sides">
          <Button
            variant="quiet"
            icon={ScanSearch}
            title="Inspect this screen, to see why something is no item (I)"
            onClick={inspect}
          />
          <Button
            variant="quiet"
            icon={FlaskConical}
            title="Make a fixture of this step (F)"
            disabled={!!step.call}
            onClick={label}
          />
        </span>
      </Picture>
    </Split>
  );
}
