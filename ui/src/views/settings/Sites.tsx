import { Plus, Trash2 } from "lucide-react";
import { type FormEvent, useState } from "react";
import { Button, Field } from "../../components/controls";
import { Card, Row, Text } from "./fields";
import { edit, type File } from "./store";

const withScheme = (url: string) => (url.includes("://") ? url : `https://${url}`);
const setSite = (name: string, url: string | null) =>
  edit(({ sites }) => (url ? Object.assign(sites, { [name]: withScheme(url) }) : delete sites[name]));

export function Sites({ file }: { file: File }) {
  const [name, setName] = useState("");
  const [url, setUrl] = useState("");
  async function add(event: FormEvent) {
    event.preventDefault();
    if (!(await setSite(name.trim(), url.trim()))) return;
    setName("");
    setUrl("");
  }
  return (
    <Card title="Sites" about="Where a run can take the browser, besides an address in the goal.">
      {Object.entries(file.sites).map(([site, address]) => (
        <Row key={site} label={site}>
          <Text label={`Address of ${site}`} value={address} save={(text) => setSite(site, text)} />
          <Button variant="quiet" icon={Trash2} title={`Remove ${site}`} onClick={() => setSite(site, null)} />
        </Row>
      ))}
      <form className="setting-row" onSubmit={add}>
        <Field label="Name of a new site" placeholder="Name" value={name} onChange={setName} />
        <div className="row">
          <Field label="Address of a new site" placeholder="https://" value={url} onChange={setUrl} />
          <Button type="submit" icon={Plus} title="Add the site" disabled={!name.trim() || !url.trim()} />
        </div>
      </form>
    </Card>
  );
}
