/** All that is known of the selection, and of the pixel that was clicked. */
import type { Explanation, Inspection, Item, Line, Node, Point } from "../../backend";
import { Badge } from "../../components/controls";
import { Hint } from "../../components/feedback";
import { SOURCES } from "../../components/items";
import { Facts, Section } from "../../components/panels";
import { percent, place, prose, sentence, words } from "../../format";
import { hover, select, useInspect } from "./store";
import { ancestors, isDropped, isItem, isNode } from "./things";

export function Details({ inspection }: { inspection: Inspection }) {
  const selected = useInspect((state) => state.selected);
  const probe = useInspect((state) => state.probe);
  const { nodes } = inspection.scene.tree;
  if (!selected && !probe)
    return (
      <Hint>Select an item, or click any pixel to see what OCR and the tree found there and what became of it.</Hint>
    );
  return (
    <div className="scroll">
      {isItem(selected) && <ItemDetails item={selected} nodes={nodes} />}
      {isNode(selected) && <NodeDetails node={selected} nodes={nodes} />}
      {isDropped(selected) && (
        <Section title="Dropped" aside={selected.source}>
          <Facts
            of={{
              Rule: prose(selected.reason),
              Text: selected.text,
              Role: words(selected.role),
              Box: place(selected.box),
            }}
          />
        </Section>
      )}
      {probe && <Pixel {...probe} nodes={nodes} />}
    </div>
  );
}

function ItemDetails({ item, nodes }: { item: Item; nodes: Node[] }) {
  const node = nodes[item.node ?? -1];
  const { tone, meaning } = SOURCES[item.source];
  const badges = (
    <>
      {item.doubtful && (
        <Badge tone="warn" title="Only OCR saw it, and was not sure">
          doubtful
        </Badge>
      )}
      <Badge tone={tone} title={meaning}>
        {item.source}
      </Badge>
    </>
  );
  return (
    <Section title={`Item ${item.index}`} aside={badges}>
      <Facts
        of={{
          Text: item.text,
          Role: [words(item.role), ...item.flags].map(words).join(" · "),
          Value: item.value,
          Placeholder: item.placeholder,
          Facts: item.facts.join(" · "),
          Box: place(item.box),
          "Tree path": node && <Path nodes={nodes} node={node} />,
        }}
      />
    </Section>
  );
}

function NodeDetails({ node, nodes }: { node: Node; nodes: Node[] }) {
  return (
    <Section title="Tree node">
      <Facts
        of={{
          Name: node.name,
          Role: words(node.role),
          Description: node.description,
          Value: node.value,
          State: node.flags.map(words).join(" · "),
          ...node.attributes,
          Box: place(node.box),
          "Tree path": <Path nodes={nodes} node={node} />,
        }}
      />
    </Section>
  );
}

const NEAREST_RULES = 2;

const origin = (line: Line) =>
  line.spelled ? "the tree's words, whose shape the ink has" : `${percent(line.confidence)} sure`;

function Pixel({ pixel, item, lines, node, dropped, nodes }: Explanation & { pixel: Point; nodes: Node[] }) {
  const found = nodes[node ?? -1];
  const none = (what: string) => <span className="muted">{what}</span>;
  const named = (role: string, text: string) => (text ? `${words(role)} “${text}”` : words(role));
  const rules = dropped.map(({ source, role, text, reason }, at) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: these have no identity, and the list is replaced whole
    <p key={at}>
      {sentence(reason)}{" "}
      <span className="muted">
        ({source}: {named(role, text)})
      </span>
    </p>
  ));
  return (
    <Section title={`Pixel ${pixel.x}, ${pixel.y}`} aside={item === null && "no item here"}>
      <Facts
        of={{
          "Raw OCR": lines.map((line) => `“${line.text}”, ${origin(line)}`).join("\n") || none("No text was read here"),
          "Tree node": found ? (
            <NodeLink node={found}>{named(found.role, found.name)}</NodeLink>
          ) : (
            none("No node lies here")
          ),
          Rules: rules.length > 0 && (
            <>
              {rules.slice(0, NEAREST_RULES)}
              {rules.length > NEAREST_RULES && (
                <details>
                  <summary className="muted">{rules.length - NEAREST_RULES} more, for what lies around it</summary>
                  {rules.slice(NEAREST_RULES)}
                </details>
              )}
            </>
          ),
        }}
      />
    </Section>
  );
}

function Path({ nodes, node }: { nodes: Node[]; node: Node }) {
  return (
    <span className="tree-path">
      {[...ancestors(nodes, node), node].map((step) => (
        <NodeLink key={nodes.indexOf(step)} node={step}>
          {words(step.role)}
        </NodeLink>
      ))}
    </span>
  );
}

function NodeLink({ node, children }: { node: Node; children: string }) {
  function reveal() {
    useInspect.setState({ tab: "tree", query: "" });
    select(node);
  }
  return (
    <button
      type="button"
      className="node-link"
      title={node.name}
      onClick={reveal}
      onMouseEnter={() => hover(node)}
      onMouseLeave={() => hover()}
    >
      {children}
    </button>
  );
}
