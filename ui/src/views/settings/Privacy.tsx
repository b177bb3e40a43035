/** Whether anything leaves this machine: the sign in the status bar, and the consents behind it. */
import { CircleAlert, CloudUpload, ShieldCheck } from "lucide-react";
import { type Consent, commands, type Snapshot } from "../../backend";
import { Button } from "../../components/controls";
import { show } from "../../shell/store";
import { Card } from "./fields";
import { change, useSettings } from "./store";

function standing(now: Snapshot) {
  const outside = now.providers.filter(({ local, awaits }) => !local && !awaits);
  const hosts = [...new Set(outside.map(({ base_url }) => new URL(base_url).host))];
  return hosts.length
    ? { tone: "warn", Icon: CloudUpload, words: `Screens go to ${hosts.join(" and ")}` }
    : { tone: "good", Icon: ShieldCheck, words: "Screens stay on this machine" };
}

export function Sign() {
  const { now, problem } = useSettings();
  const sign = now ? standing(now) : problem && { tone: "danger", Icon: CircleAlert, words: "Settings cannot be read" };
  return (
    sign && (
      <button
        type="button"
        className="privacy-sign row"
        data-tone={sign.tone}
        title="Open the settings"
        onClick={() => show("settings")}
      >
        <sign.Icon size={13} aria-hidden />
        <span className="clip">{sign.words}</span>
      </button>
    )
  );
}

export function Privacy({ now }: { now: Snapshot }) {
  const { tone, Icon, words } = standing(now);
  return (
    <Card title="Privacy" about="An endpoint off this machine gets nothing until you allow it.">
      <div className="row privacy-standing" data-tone={tone}>
        <Icon size={18} aria-hidden />
        <strong>{words}</strong>
      </div>
      {now.pending.map((consent) => (
        <Permit key={JSON.stringify(consent)} consent={consent} allowed={false} />
      ))}
      {now.granted.map((consent) => (
        <Permit key={JSON.stringify(consent)} consent={consent} allowed />
      ))}
    </Card>
  );
}

export function Permit({ consent, allowed }: { consent: Consent; allowed: boolean }) {
  return (
    <div className="row">
      <p className="grow selectable">
        {allowed ? "Clicker may " : "Allow Clicker to "}
        {consent.kind === "endpoint" ? (
          <>
            send what is on screen, with secrets masked, to <strong>{consent.origin}</strong>
          </>
        ) : (
          <>
            start <strong>{consent.program}</strong>, the browser that {consent.dotenv} names
          </>
        )}
        {allowed ? "." : "?"}
      </p>
      <Button
        variant={allowed ? "plain" : "primary"}
        onClick={() => change(() => commands.setConsent(consent, !allowed))}
      >
        {allowed ? "Withdraw" : "Allow"}
      </Button>
    </div>
  );
}
