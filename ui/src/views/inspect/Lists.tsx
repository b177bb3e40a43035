/** The tabs beside the picture. */
import { Search } from "lucide-react";
import { type ReactNode, useMemo, useRef } from "react";
import type { Inspection, Source } from "../../backend";
import { TimingBars } from "../../components/bars";
import { Code } from "../../components/Code";
import { Button, Field } from "../../components/controls";
import { Hint } from "../../components/feedback";
import { ItemRow, SOURCES, Swatch } from "../../components/items";
import { List } from "../../components/List";
import { Facts, Section, type Tab, Tabs } from "../../components/panels";
import { count, percent, words } from "../../format";
import { useKeys } from "../../shell/keys";
import { hover, select, type TabId, useInspect } from "./store";
import { Tree } from "./Tree";
import { filterItems, matcher, type Thing } from "./things";

export function Lists({ inspection }: { inspection: Inspection }) {
  const { items, offscreen, dropped, scene } = inspection;
  const tab = useInspect((state) => state.tab);
  const query = useInspect((state) => state.query);
  const hidden = useInspect((state) => state.hidden);
  const shown = useMemo(() => filterItems(items, query, hidden), [items, query, hidden]);
  const noTree = scene.placement
    ? "This window gave no accessibility tree."
    : "An image has no accessibility tree. Capture a window to see one.";

  const tabs: Tab<TabId>[] = [
    {
      id: "items",
      title: "Items",
      count: items.length,
      content: (
        <Searchable
          empty={items.length === 0 && "Nothing was found here: no text, and no controls."}
          filters={<SourceFilters inspection={inspection} />}
        >
          <Things label="Items" rows={shown} render={(item) => <ItemRow item={item} />} />
        </Searchable>
      ),
    },
    {
      id: "tree",
      title: "Tree",
      content: (
        <Searchable empty={scene.tree.nodes.length === 0 && noTree}>
          <Tree nodes={scene.tree.nodes} />
        </Searchable>
      ),
    },
    {
      id: "offscreen",
      title: "Off-screen",
      count: offscreen.length,
      content: (
        <Searchable
          empty={
            offscreen.length === 0 &&
            "No labelled control is out of view. Those that are can be pressed through the tree."
          }
        >
          <Things
            label="Off-screen controls"
            rows={offscreen.filter(matcher(query))}
            render={(item) => <ItemRow item={item} />}
          />
        </Searchable>
      ),
    },
    {
      id: "dropped",
      title: "Dropped",
      content: (
        <Searchable empty={dropped.length === 0 && "Everything that was found became an item."}>
          <Things
            label="Dropped and merged"
            rows={dropped.filter(matcher(query))}
            render={({ source, text, role, reason }) => (
              <>
                <Swatch source={source} />
                <span className="clip dropped-text">{text || <i className="muted">{words(role)}</i>}</span>
                <span className="clip grow muted small" title={reason}>
                  {reason}
                </span>
              </>
            )}
          />
        </Searchable>
      ),
    },
    { id: "payload", title: "Payload", content: <Payload /> },
    { id: "timing", title: "Timing", content: <Timing inspection={inspection} /> },
  ];
  return <Tabs label="About the capture" tabs={tabs} active={tab} onChange={(tab) => useInspect.setState({ tab })} />;
}

/** `empty` says why there is nothing to search. */
function Searchable({ empty, filters, children }: { empty: string | false; filters?: ReactNode; children: ReactNode }) {
  const query = useInspect((state) => state.query);
  const field = useRef<HTMLInputElement>(null);
  useKeys({ "/": () => field.current?.select(), "mod+f": () => field.current?.select() });
  if (empty) return <Hint>{empty}</Hint>;
  return (
    <>
      <search className="filters">
        <Field
          ref={field}
          label="Search"
          icon={Search}
          placeholder="Search"
          value={query}
          onChange={(query) => useInspect.setState({ query })}
          onKeyDown={({ key, currentTarget }) => {
            if (key === "Escape") useInspect.setState({ query: "" });
            if (key === "ArrowDown")
              currentTarget.closest("[role=tabpanel]")?.querySelector<HTMLElement>("[role=listbox]")?.focus();
          }}
        />
        {filters}
      </search>
      {children}
    </>
  );
}

function SourceFilters({ inspection: { items } }: { inspection: Inspection }) {
  const hidden = useInspect((state) => state.hidden);
  return (Object.keys(SOURCES) as Source[]).map((source) => (
    <Button
      key={source}
      variant="quiet"
      title={SOURCES[source].meaning}
      pressed={!hidden.includes(source)}
      onClick={() =>
        useInspect.setState({
          hidden: hidden.includes(source) ? hidden.filter((other) => other !== source) : [...hidden, source],
        })
      }
    >
      <Swatch source={source} />
      {source}
      <span className="muted">{items.filter((item) => item.source === source).length}</span>
    </Button>
  ));
}

function Things<Row extends Thing>({
  label,
  rows,
  render,
}: {
  label: string;
  rows: Row[];
  render: (row: Row) => ReactNode;
}) {
  const selected = useInspect((state) => state.selected) as Row | undefined;
  const hovered = useInspect((state) => state.hovered) as Row | undefined;
  if (rows.length === 0)
    return <Hint>Nothing matches. Missing something? Click its place on the picture to see why.</Hint>;
  return <List {...{ label, rows, render, selected, hovered }} onSelect={select} onHover={hover} />;
}

function Payload() {
  const preview = useInspect((state) => state.preview);
  if (!preview) return <Hint>Type a goal above to see exactly what the classifier is given.</Hint>;
  return (
    <Code text={JSON.stringify(preview.payload, null, 2)}>What the classifier ({preview.classifier}) is given</Code>
  );
}

function Timing({ inspection: { timing, reading, scene } }: { inspection: Inspection }) {
  const area = reading.reread.reduce((sum, { width, height }) => sum + width * height, 0);
  const share = Math.min(1, area / (scene.size.width * scene.size.height));
  const spelled = reading.lines.filter((line) => line.spelled).length;
  return (
    <div className="scroll">
      <Section title="Time" aside="OCR and the tree run side by side">
        <TimingBars ms={timing} />
      </Section>
      <Section title="OCR">
        <Facts
          of={{
            Engine: reading.engine,
            Fallback: reading.fallback,
            Lines: reading.lines.length,
            Spelled:
              spelled > 0 && `${count(spelled, "line")} from the tree, since the ink has the shape of its words.`,
            Read:
              reading.reread.length > 0
                ? `${percent(share)} of the screen in ${count(reading.reread.length, "area")}, shaded on the picture. Any other line was remembered or spelled.`
                : "Nothing: every line was remembered or spelled.",
          }}
        />
      </Section>
    </div>
  );
}
