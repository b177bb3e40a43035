/** A classifier's answer: bars for each question, confidence against the threshold, and heat for the picture. */
import type { Item, Probabilities, Step } from "../backend";
import { percent, sentence, words } from "../format";
import { Meter, ProbabilityBars, ranked } from "./bars";
import { ItemName } from "./items";
import { Section } from "./panels";
import type { Mark } from "./picture/marks";

/** What was asked and answered. */
type Answers = { probabilities: Probabilities; items: Item[]; offscreen: Item[] };

type Question = keyof Probabilities;

/** The question that says where a kind of action lands. */
export function targetQuestion(kind: string): Question | undefined {
  if (kind.endsWith("_item")) return "item";
  return ({ press_offscreen: "offscreen", use_browser: "site" } as Record<string, Question>)[kind];
}

const pickedKind = ({ kind }: Probabilities) => ranked(kind)[0]?.[0] ?? "none";
const numbered = (items: Item[], option: string) => items.find((item) => String(item.index) === option);

/** `Click “Buy”`, of a step or a preview. */
export function actionName({ kind, item, text, call }: Pick<Step, "kind" | "item"> & Partial<Step>): string {
  const target = text ?? (item && (item.text || words(item.role)));
  if (call) return sentence(words(call.tool)) + (target ? ` “${target}”` : "");
  if (kind === "none") return "Nothing here helps";
  if (!target) return sentence(words(kind));
  const verb = sentence(words(kind.replace(/_(item|offscreen|text|email)$/, "")));
  return kind.startsWith("type") && !text ? `Type into “${target}”` : `${verb} “${target}”`;
}

/** The start of an item's row, if it takes that to tell the item from its namesakes. */
export const rowOf = (item?: Item | null) => (item?.facts[0]?.startsWith("in the row of") ? item.row[0] : undefined);

/** Below this, heat would not be seen. */
const FAINTEST = 0.01;

const LABELLED = 3;

/** The likeliest item comes last, and so lies on top. There is no heat where the action is not aimed at an item. */
export function heatMarks(items: Item[], probabilities: Probabilities): Mark[] {
  if (targetQuestion(pickedKind(probabilities)) !== "item") return [];
  const warm = ranked(probabilities.item).filter(([, heat]) => heat >= FAINTEST);
  return warm
    .flatMap(([option, heat], rank): Mark[] => {
      const box = numbered(items, option)?.box;
      const label = rank < LABELLED ? `${option} · ${percent(heat)}` : undefined;
      return box ? [{ box, heat, label, tone: "accent" }] : [];
    })
    .reverse();
}

export function Confidence({ value, threshold }: { value: number; threshold: number }) {
  const enough = value >= threshold;
  return (
    <div className="row" title="The less sure of the answers that the action rests on. The line is the threshold.">
      <span className="muted fixed">Confidence</span>
      <Meter value={value} threshold={threshold} tone={enough ? "good" : "warn"} />
      <span className="fixed">
        <strong>{percent(value)}</strong>{" "}
        <span className="muted small">
          {enough ? "≥" : "<"} {percent(threshold)}
        </span>
      </span>
    </div>
  );
}

type QuestionsProps = Answers & { onHover?: (item: Item | undefined) => void; onSelect?: (item: Item) => void };

/** One section for each question that was asked; those that the action rests on come first. */
export function Questions({ probabilities, items, offscreen, onHover, onSelect }: QuestionsProps) {
  const decisive: Question[] = ["kind", targetQuestion(pickedKind(probabilities)) ?? "kind"];
  const questions = new Set<Question>([...decisive, "item", "offscreen", "site"]);
  return [...questions]
    .filter((question) => Object.keys(probabilities[question]).length > 0)
    .map((question) => {
      const options = { kind: [], site: [], item: items, offscreen }[question];
      const used = decisive.includes(question);
      return (
        <Section key={question} title={question} aside={!used && "not used"}>
          <ProbabilityBars
            distribution={probabilities[question]}
            decisive={used}
            describe={(option) => {
              const item = numbered(options, option);
              return item ? <ItemName item={item} /> : <span className="clip">{option}</span>;
            }}
            onHover={(option) => onHover?.(option === undefined ? undefined : numbered(options, option))}
            onSelect={
              onSelect && options.length > 0 ? (option) => onSelect(numbered(options, option) as Item) : undefined
            }
          />
        </Section>
      );
    });
}
