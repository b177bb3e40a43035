/** Whether this machine has all that a run needs: the checks of `clicker doctor`. */
import { Stethoscope } from "lucide-react";
import { create } from "zustand";
import { type Check, commands, type Health } from "../../backend";
import { Badge, Button } from "../../components/controls";
import { prose } from "../../format";
import { attempt, notify } from "../../shell/store";
import { Card, Row } from "./fields";

const useChecks = create<{ checks?: Check[]; busy: boolean }>(() => ({ busy: false }));

async function examine() {
  useChecks.setState({ busy: true });
  const checks = await attempt("Checking this machine", commands.doctor);
  useChecks.setState({ checks, busy: false });
  return checks ?? [];
}

const EXAMINED = "examined";

/** At each launch until one has found nothing that keeps a run from working. */
export async function examineAtFirstLaunch() {
  if (localStorage.getItem(EXAMINED)) return;
  const checks = await examine();
  // Inspect explains Wayland itself, and there is nothing to fix.
  const failures = checks.filter(({ health, says }) => health === "failure" && !says.startsWith("on Wayland"));
  for (const { name, says } of failures) notify({ tone: "warn", title: `${name}:`, message: says });
  const weaker = checks.filter(({ health }) => health === "warning").map(({ name }) => name);
  if (weaker.length > 0) {
    const offer = { label: "See the fixes", view: "settings" };
    notify({ tone: "accent", title: "A run works here, but could work better.", message: weaker.join(", "), offer });
  }
  if (checks.length && !failures.length) localStorage.setItem(EXAMINED, "yes");
}

const TONES = { ok: "good", warning: "warn", failure: "danger" } as const satisfies Record<Health, string>;

/** It goes first on the page if it has something to fix. */
export const needsAttention = () => !!useChecks.getState().checks?.some(({ health }) => health !== "ok");

export function Doctor() {
  const { checks, busy } = useChecks();
  return (
    <Card title="This machine" about="The display, permissions and models that a run needs.">
      {checks?.map(({ name, health, says }) => (
        <Row key={name + says} label={name}>
          <span className="grow muted selectable">{health === "ok" ? says : prose(says)}</span>
          <Badge tone={TONES[health]}>{health}</Badge>
        </Row>
      ))}
      <Row label={checks ? "" : "Not checked yet"}>
        <Button icon={Stethoscope} disabled={busy} onClick={examine}>
          {checks ? "Check again" : "Check now"}
        </Button>
      </Row>
    </Card>
  );
}
