/** The accessibility tree. Left and Right fold and unfold; a search shows the matches under their ancestors. */
import { ChevronDown, ChevronRight } from "lucide-react";
import { type KeyboardEvent, useEffect, useMemo, useState } from "react";
import type { Node } from "../../backend";
import { Hint } from "../../components/feedback";
import { List } from "../../components/List";
import { words } from "../../format";
import { hover, select, useInspect } from "./store";
import { ancestors, isNode, matcher } from "./things";

const INDENT = 10;
const DEEPEST_INDENT = 18;

export function Tree({ nodes }: { nodes: Node[] }) {
  const query = useInspect((state) => state.query);
  const selected = useInspect(({ selected }) => (isNode(selected) ? selected : undefined));
  const hovered = useInspect(({ hovered }) => (isNode(hovered) ? hovered : undefined));
  // By handle, which a node keeps from one live capture to the next.
  const [folded, setFolded] = useState<string[]>([]);
  const parents = useMemo(() => new Set(nodes.map(({ parent }) => nodes[parent ?? -1])), [nodes]);
  const rows = useMemo(() => {
    const wanted = new Set(nodes.filter(matcher(query)).flatMap((node) => [node, ...ancestors(nodes, node)]));
    return nodes.filter(
      (node) => wanted.has(node) && (query || !ancestors(nodes, node).some(({ handle }) => folded.includes(handle))),
    );
  }, [nodes, query, folded]);

  useEffect(() => {
    const above = selected ? ancestors(nodes, selected).map(({ handle }) => handle) : [];
    setFolded((folded) =>
      folded.some((handle) => above.includes(handle)) ? folded.filter((handle) => !above.includes(handle)) : folded,
    );
  }, [nodes, selected]);

  const isOpen = (node: Node) => parents.has(node) && !folded.includes(node.handle);
  const fold = ({ handle }: Node, shut: boolean) =>
    setFolded([...folded.filter((other) => other !== handle), ...(shut ? [handle] : [])]);

  function onKeyDown({ key }: KeyboardEvent) {
    if (selected && key === "ArrowRight") fold(selected, false);
    if (!selected || key !== "ArrowLeft") return;
    if (isOpen(selected)) fold(selected, true);
    else select(nodes[selected.parent ?? -1] ?? selected);
  }

  function render(node: Node) {
    const Chevron = isOpen(node) ? ChevronDown : ChevronRight;
    return (
      <>
        <span
          className="tree-fold"
          style={{ marginLeft: Math.min(ancestors(nodes, node).length, DEEPEST_INDENT) * INDENT }}
        >
          {parents.has(node) && <Chevron size={14} onClick={() => fold(node, isOpen(node))} />}
        </span>
        <span className="tree-role mono fixed">{words(node.role)}</span>
        <span className={node.flags.includes("offscreen") ? "clip muted" : "clip"}>{node.name}</span>
      </>
    );
  }

  if (rows.length === 0) return <Hint>No node matches.</Hint>;
  return (
    <List
      label="Accessibility tree"
      size={22}
      {...{ rows, render, selected, hovered, onKeyDown }}
      onSelect={select}
      onHover={hover}
    />
  );
}
