/** The classifier and the writer: where each is, its key, and a test of the connection. */
import { CircleAlert, CircleCheck, KeyRound, PlugZap } from "lucide-react";
import { type FormEvent, useState } from "react";
import {
  asProblem,
  type ClassifierKind,
  commands,
  type ProviderStatus,
  type Snapshot,
  type WriterApi,
} from "../../backend";
import { Button, Field } from "../../components/controls";
import { Spinner } from "../../components/feedback";
import { duration, sentence } from "../../format";
import { Card, Check, Choice, Row, SetBy, Text, Whole } from "./fields";
import { Permit } from "./Privacy";
import { change, edit, type File, inTurn, useSettings } from "./store";

type Props = { file: File; provider?: ProviderStatus };

export function Classifier({ file: { classifier }, provider }: Props) {
  const set = (part: Partial<typeof classifier>) => edit((file) => Object.assign(file.classifier, part));
  return (
    <Card title="Classifier" about="Picks each action. The embedded one needs no key and no network.">
      <Row label="Provider" variable={provider?.chosen_by ?? undefined}>
        <Choice<ClassifierKind>
          label="Classifier provider"
          value={classifier.kind}
          options={[
            ["embedded", "Embedded"],
            ["typesafe", "TypeSafe or System One"],
          ]}
          save={(kind) => set({ kind })}
        />
      </Row>
      {provider?.chosen_by && <Chosen provider={provider} />}
      {provider && !provider.chosen_by && (
        <>
          <Row label="Base URL">
            <Text
              label="Classifier base URL"
              value={classifier.base_url}
              placeholder={provider.base_url}
              save={(base_url) => set({ base_url })}
            />
          </Row>
          <Row label="Model" variable="TYPESAFE_DEFAULT_MODEL">
            <Text
              label="Classifier model"
              value={classifier.model}
              placeholder={provider.models[0]}
              save={(model) => set({ model })}
            />
          </Row>
          <Row label="Option cap" variable="CLICKER_MAX_OPTIONS">
            <Whole
              label="Option cap"
              value={classifier.max_options}
              usual={provider.max_options}
              unit="in one question; Ollama takes 26"
              save={(max_options) => set({ max_options })}
            />
          </Row>
          <Timeout provider={provider} variable="CLICKER_CLASSIFIER_TIMEOUT" value={classifier.timeout} set={set} />
        </>
      )}
      {provider && <Access provider={provider} />}
    </Card>
  );
}

export function Writer({ file: { writer }, provider }: Props) {
  const set = (part: Partial<typeof writer>) => edit((file) => Object.assign(file.writer, part));
  return (
    <Card title="Writer" about="Writes text for fields and judges each stop. With none, text comes from the goal.">
      <Row label="Provider" variable={provider?.chosen_by ?? undefined}>
        <Choice<WriterApi | null>
          label="Writer provider"
          value={writer.api}
          options={[
            [null, "None"],
            ["anthropic", "Anthropic"],
            ["openai", "OpenAI-compatible"],
          ]}
          save={(api) => set({ api })}
        />
      </Row>
      {provider?.chosen_by && <Chosen provider={provider} />}
      {writer.api && !provider?.chosen_by && (
        <Row label="Base URL" hint={!provider && "Of llama.cpp, Ollama, LM Studio, vLLM or a hosted service."}>
          <Text
            label="Writer base URL"
            value={writer.base_url}
            placeholder={writer.api === "openai" ? "Such as http://localhost:8080/v1" : provider?.base_url}
            save={(base_url) => set({ base_url })}
          />
        </Row>
      )}
      {provider && !provider.chosen_by && (
        <>
          <Row label="Model for text" variable="CLICKER_WRITER_MODEL">
            <Text
              label="Model for text"
              value={writer.model}
              placeholder={provider.models[0]}
              save={(model) => set({ model })}
            />
          </Row>
          <Row label="Model for stops" variable="CLICKER_ANSWER_MODEL">
            <Text
              label="Model for stops"
              value={writer.answer_model}
              placeholder={provider.models[1]}
              save={(answer_model) => set({ answer_model })}
            />
          </Row>
          <Row label="Vision" variable="CLICKER_WRITER_VISION">
            <Check value={writer.vision ?? true} save={(vision) => set({ vision })}>
              Show it the capture at a stop, with secrets painted over
            </Check>
          </Row>
          <Timeout provider={provider} variable="CLICKER_WRITER_TIMEOUT" value={writer.timeout} set={set} />
        </>
      )}
      {provider && <Access provider={provider} />}
    </Card>
  );
}

function Chosen({ provider }: { provider: ProviderStatus }) {
  return (
    <>
      <Row label="Base URL">
        <span className="selectable">{provider.base_url}</span>
      </Row>
      <Row label="Model">
        <span className="selectable">{[...new Set(provider.models)].join(", ")}</span>
      </Row>
    </>
  );
}

type TimeoutProps = {
  provider: ProviderStatus;
  variable: string;
  value: number | null;
  set: (part: { timeout: number | null }) => Promise<boolean>;
};

function Timeout({ provider, variable, value, set }: TimeoutProps) {
  return (
    <Row label="Timeout" variable={variable}>
      <Whole
        label={`${sentence(provider.role)} timeout`}
        value={value}
        usual={provider.timeout}
        unit="seconds for one try"
        save={(timeout) => set({ timeout })}
      />
    </Row>
  );
}

function Access({ provider }: { provider: ProviderStatus }) {
  return (
    <>
      <Row label="Key">
        {/* Keyed, so that a key typed for one address is never saved for the next. */}
        <Key key={provider.base_url} provider={provider} />
      </Row>
      <Row label="Connection">
        {provider.awaits ? (
          <div className="grow">
            <Permit consent={provider.awaits} allowed={false} />
          </div>
        ) : (
          <Test provider={provider} />
        )}
      </Row>
    </>
  );
}

function Key({ provider: { key, role, base_url } }: { provider: ProviderStatus }) {
  const [typed, setTyped] = useState("");
  async function save(event: FormEvent) {
    event.preventDefault();
    if (await change(() => commands.saveKey(base_url, typed))) setTyped("");
  }
  if (key.kind === "variable") return <SetBy name={key.name} layer={key.layer} />;
  if (key.kind === "keychain") {
    return (
      <>
        <KeyRound size={14} className="muted" aria-hidden />
        <span className="grow">In the system keychain, for this address only</span>
        <Button onClick={() => change(() => commands.saveKey(base_url, null))}>Remove key</Button>
      </>
    );
  }
  if (!key.can_save) return <span className="muted">None. An address from .env gets only a key from that file.</span>;
  return (
    <form className="row grow" onSubmit={save}>
      <Field
        type="password"
        label={`${sentence(role)} key`}
        placeholder="Kept in the system keychain; local servers often need none"
        value={typed}
        onChange={setTyped}
      />
      <Button type="submit" disabled={!typed.trim()}>
        Save key
      </Button>
    </form>
  );
}

function Test({ provider }: { provider: ProviderStatus }) {
  // A result holds only for the settings that were tested, which the click itself may be saving.
  const subjectIn = ({ now }: { now?: Snapshot }) =>
    JSON.stringify([now?.file[provider.role], now?.providers.find(({ role }) => role === provider.role)]);
  const shown = useSettings(subjectIn);
  const [last, setLast] = useState<{ subject: string; tone?: "good" | "danger"; words?: string }>();
  const result = last?.subject === shown ? last : undefined;
  async function test() {
    const subject = await inTurn(async () => subjectIn(useSettings.getState()));
    setLast({ subject });
    const outcome = await commands.testConnection(provider.role).then(
      (ms) => ({ tone: "good" as const, words: `It answered in ${duration(ms)}.` }),
      (thrown) => ({ tone: "danger" as const, words: sentence(asProblem(thrown).message) }),
    );
    setLast({ subject, ...outcome });
  }
  const Icon = result?.tone === "good" ? CircleCheck : CircleAlert;
  return (
    <>
      <Button icon={PlugZap} disabled={result && !result.tone} onClick={test}>
        Test connection
      </Button>
      <span className="row grow setting-result" role="status" data-tone={result?.tone ?? "muted"}>
        {result && (result.tone ? <Icon size={14} aria-hidden /> : <Spinner />)}
        <span className="selectable">
          {result ? result.words : "Sends a made-up question, nothing from the screen."}
        </span>
      </span>
    </>
  );
}
