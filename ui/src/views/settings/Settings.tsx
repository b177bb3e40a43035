import { FileWarning } from "lucide-react";
import { useEffect, useState } from "react";
import type { OcrKind, Snapshot } from "../../backend";
import { Badge, Button } from "../../components/controls";
import { Empty } from "../../components/feedback";
import { prose, sentence } from "../../format";
import { dismiss } from "../../shell/store";
import { Doctor, needsAttention } from "./Doctor";
import { Card, Check, Choice, Row, Text, where } from "./fields";
import { Privacy } from "./Privacy";
import { Classifier, Writer } from "./Providers";
import { Shortcuts } from "./Shortcuts";
import { Sites } from "./Sites";
import { Storage } from "./Storage";
import { edit, type File, reload, useSettings } from "./store";
import "./settings.css";

export function Settings() {
  const { now, problem } = useSettings();
  const [doctorFirst] = useState(needsAttention);
  useEffect(() => {
    // This page says what the notices about the settings do.
    dismiss(({ message }) => useSettings.getState().now?.notes.includes(message) ?? false);
    // The files may have been edited by hand in the meantime.
    reload();
    addEventListener("focus", reload);
    return () => removeEventListener("focus", reload);
  }, []);
  if (problem) {
    return (
      <Empty
        icon={FileWarning}
        title="The settings cannot be read"
        actions={<Button onClick={reload}>Try again</Button>}
      >
        <p className="selectable">{prose(problem.message)}</p>
      </Empty>
    );
  }
  if (!now) return null;
  const file = now.file as File;
  const provider = (wanted: string) => now.providers.find(({ role }) => role === wanted);
  return (
    <div className="scroll grow">
      <div className="settings">
        {doctorFirst && <Doctor />}
        <Privacy now={now} />
        <Classifier file={file} provider={provider("classifier")} />
        <Writer file={file} provider={provider("writer")} />
        <Reading file={file} />
        <Acting file={file} />
        <Shortcuts file={file} />
        <Sites file={file} />
        {!doctorFirst && <Doctor />}
        <Storage />
        <Sources now={now} />
      </div>
    </div>
  );
}

const set = (part: Partial<File>) => edit((file) => Object.assign(file, part));

const ENGINES: Record<OcrKind, string> = {
  ppocr: "The most accurate. Reads Latin scripts, Chinese and Japanese.",
  ocrs: "The smallest download. Reads the Latin alphabet.",
  tesseract: "The system's own program. Also reads Thai, Korean, Cyrillic and Arabic.",
};

function Reading({ file }: { file: File }) {
  return (
    <Card
      title="Reading"
      about="How text is read from pixels. Secrets are always looked for with ppocr, if it is there."
    >
      <Row label="OCR engine" hint={ENGINES[file.ocr]}>
        <Choice
          label="OCR engine"
          value={file.ocr}
          options={Object.keys(ENGINES).map((engine) => [engine as OcrKind, engine])}
          save={(ocr) => set({ ocr })}
        />
      </Row>
      <Row label="Language">
        <Text
          label="Language"
          value={file.lang}
          placeholder="A code such as ja, ko or de+en"
          save={(lang) => set({ lang })}
        />
      </Row>
      <Row label="Without ppocr" hint="A weaker engine misses more secrets.">
        <Check value={file.weak_ocr_consent} save={(weak_ocr_consent) => set({ weak_ocr_consent })}>
          Send pixels that only a weaker engine has screened
        </Check>
      </Row>
    </Card>
  );
}

function Acting({ file }: { file: File }) {
  return (
    <Card title="Acting" about="What a run may type and start for you.">
      <Row label="Your email" variable="CLICKER_EMAIL">
        <Text
          label="Your email"
          value={file.email}
          placeholder="For fields that ask for it"
          save={(email) => set({ email })}
        />
      </Row>
      <Row label="Browser" variable="CLICKER_BROWSER">
        <Text label="Browser" value={file.browser} placeholder="The usual one" save={(browser) => set({ browser })} />
      </Row>
    </Card>
  );
}

function Sources({ now }: { now: Snapshot }) {
  return (
    <Card title="Sources" about="The environment beats .env, which beats this page.">
      {(["environment", "dotenv"] as const).map((layer) => {
        const names = now.variables.filter(([, from]) => from === layer).map(([name]) => name);
        return (
          <Row key={layer} label={sentence(where(layer))}>
            <div className="row setting-names">
              {names.map((name) => (
                <Badge key={name} tone="accent">
                  {name}
                </Badge>
              ))}
              {!names.length && <span className="muted">Sets nothing</span>}
            </div>
          </Row>
        );
      })}
      <Row label="This page">
        <span className="mono muted selectable">{now.path}</span>
      </Row>
      {now.notes.map((note) => (
        <p key={note} className="muted selectable">
          {note}
        </p>
      ))}
    </Card>
  );
}
