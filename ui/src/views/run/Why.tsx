/** The classifier's reasons: how it read the goal, and each feature's share in the top options' scores. */
import { ArrowRight, Check, Circle } from "lucide-react";
import type { Reason, Why as Reasons } from "../../backend";
import { Hint } from "../../components/feedback";
import { Section } from "../../components/panels";
import { percent, sentence, words } from "../../format";

/** A share below this rounds to nothing. */
const SMALLEST = 0.05;

const signed = (score: number) => `${score < 0 ? "−" : "+"}${Math.abs(score).toFixed(1)}`;

export function Why({ why }: { why?: Reasons | null }) {
  if (!why) return <Hint>This classifier gives no reasons. What if can put the step to the embedded one.</Hint>;
  const { intents, met, options } = why;
  const largest = Math.max(SMALLEST, ...options.flatMap(({ shares }) => shares.map(({ share }) => Math.abs(share))));
  return (
    <div className="scroll">
      <Section title="The goal, as it was read" aside={`${met} of ${intents.length} met`}>
        <ol className="intents">
          {intents.map((intent, at) => {
            const [Icon, tone, standing] =
              at < met
                ? [Check, "good", "met"]
                : at === met
                  ? [ArrowRight, "accent", "in hand"]
                  : [Circle, "muted", "to come"];
            return (
              // biome-ignore lint/suspicious/noArrayIndexKey: a goal may ask for the same thing twice
              <li key={at} className="row" data-tone={tone}>
                <Icon size={13} aria-label={standing} />
                <span className="selectable">{sentence(intent)}</span>
              </li>
            );
          })}
        </ol>
      </Section>
      {options.map((option) => (
        <Option key={`${option.kind} ${option.target}`} {...option} largest={largest} />
      ))}
    </div>
  );
}

function Option({ kind, target, label, probability, score, shares, largest }: Reason & { largest: number }) {
  return (
    <section className="section" aria-label="Option">
      <div className="row">
        <h3 className="clip grow" title={label ?? undefined}>
          {sentence(words(kind.replace("_item", "")))} {label}{" "}
          {label && target !== label && <span className="muted small">#{target}</span>}
        </h3>
        <span className="muted small fixed" title="One point more makes an option 2.7 times as likely">
          score {signed(score)}
        </span>
        <strong className="fixed">{percent(probability)}</strong>
      </div>
      <div className="bars">
        {shares
          .filter(({ share }) => Math.abs(share) >= SMALLEST)
          .map(({ feature, meaning, value, share }) => (
            <div key={feature} className="bar feature" title={`${meaning} (${feature} = ${value.toFixed(2)})`}>
              <span>{sentence(meaning)}</span>
              <span className="share" data-tone={share < 0 ? "danger" : "good"}>
                <span
                  style={{ width: `${(50 * Math.abs(share)) / largest}%`, [share < 0 ? "right" : "left"]: "50%" }}
                />
              </span>
              <span>{signed(share)}</span>
            </div>
          ))}
      </div>
    </section>
  );
}
