/** A list of any length: only the rows in view exist. Arrow keys, Home, End and the page keys move the selection. */
import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef } from "react";
import "./List.css";

type Props<Row> = {
  label: string;
  rows: readonly Row[];
  render: (row: Row) => ReactNode;
  selected?: Row;
  hovered?: Row;
  onSelect?: (row: Row) => void;
  onHover?: (row: Row | undefined) => void;
  /** Sees each key first; `preventDefault` keeps it from the list. */
  onKeyDown?: (event: KeyboardEvent) => void;
  /** A row's height, or its width in a horizontal list. */
  size?: number;
  horizontal?: boolean;
};

export function List<Row>({
  label,
  rows,
  render,
  selected,
  hovered,
  onSelect,
  onHover,
  size = 26,
  horizontal,
  ...props
}: Props<Row>) {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => size,
    overscan: 8,
    horizontal,
  });
  const at = selected === undefined ? -1 : rows.indexOf(selected);
  useEffect(() => {
    if (at >= 0) virtual.scrollToIndex(at);
  }, [at, virtual]);

  function onKeyDown(event: KeyboardEvent) {
    props.onKeyDown?.(event);
    const [back, forward] = horizontal ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
    const moves = { [back]: -1, [forward]: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity };
    const by = (moves as Record<string, number>)[event.key];
    const row = by && rows[Math.max(0, Math.min(at + by, rows.length - 1))];
    if (!by || row === undefined || !onSelect || event.defaultPrevented) return;
    event.preventDefault();
    onSelect(row as Row);
  }

  const [length, start] = horizontal ? ["width", "left"] : ["height", "top"];
  return (
    <div
      ref={scroller}
      className={horizontal ? "list horizontal" : "list"}
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-orientation={horizontal ? "horizontal" : "vertical"}
      aria-activedescendant={at < 0 ? undefined : `${id}${at}`}
      onKeyDown={onKeyDown}
      onMouseLeave={() => onHover?.(undefined)}
    >
      <div style={{ [length]: virtual.getTotalSize() }}>
        {virtual.getVirtualItems().map(({ index, start: offset }) => {
          const row = rows[index] as Row;
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list holds the focus and the keys
            <div
              key={index}
              id={`${id}${index}`}
              role="option"
              aria-selected={index === at}
              aria-posinset={index + 1}
              aria-setsize={rows.length}
              className={row === hovered ? "hovered" : undefined}
              style={{ [length]: size, [start]: offset }}
              onClick={() => onSelect?.(row)}
              onMouseMove={() => row !== hovered && onHover?.(row)}
            >
              {render(row)}
            </div>
          );
        })}
      </div>
    </div>
  );
}
