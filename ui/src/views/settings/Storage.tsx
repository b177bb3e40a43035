/** What Clicker keeps on this machine: models, runs and fixtures. */
import { Download } from "lucide-react";
import { useState } from "react";
import { commands } from "../../backend";
import { Button } from "../../components/controls";
import { megabytes } from "../../format";
import { attempt } from "../../shell/store";
import { useLoaded } from "../../shell/useLoaded";
import { Card, Row } from "./fields";

export function Storage() {
  const [fetched, setFetched] = useState(0);
  const [busy, setBusy] = useState(false);
  const { value } = useLoaded(String(fetched), commands.storage);
  async function download(name: string) {
    setBusy(true);
    await attempt(`Fetching ${name}`, () => commands.fetchModel(name));
    setBusy(false);
    setFetched(fetched + 1);
  }
  return (
    <>
      <Card title="Models" about="Each is downloaded from Hugging Face at first need, and then works offline.">
        {value?.models.map(({ name, path, bytes }) => (
          <Row key={name} label={name}>
            {path ? (
              <Kept path={path} bytes={bytes} />
            ) : (
              <>
                <span className="grow muted">Not on this machine</span>
                <Button icon={Download} disabled={busy} onClick={() => download(name)}>
                  Download
                </Button>
              </>
            )}
          </Row>
        ))}
      </Card>
      <Card title="Disk use" about="Clicker deletes a run or fixture only when you ask.">
        {value?.folders.map(({ name, path, bytes }) => (
          <Row key={name} label={name}>
            <Kept path={path} bytes={bytes} />
          </Row>
        ))}
      </Card>
    </>
  );
}

function Kept({ path, bytes }: { path: string | null; bytes: number }) {
  return (
    <>
      <span className="grow mono muted selectable">{path}</span>
      <span className="fixed">{megabytes(bytes)}</span>
    </>
  );
}
