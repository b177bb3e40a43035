import { ClipboardPaste, FolderOpen, Images as Icon, ImageOff, ShieldAlert, X } from "lucide-react";
import { type ImageStatus, thumbnailUrl } from "../../backend";
import { Badge, Button, Toolbar } from "../../components/controls";
import { Empty, Spinner } from "../../components/feedback";
import { List } from "../../components/List";
import { sentence } from "../../format";
import { keyName, useKeys } from "../../shell/keys";
import { Asking } from "./Asking";
import { Reading } from "./Reading";
import { ask, choose, close, type OpenImage, open, paste, useImages } from "./store";
import "./images.css";

const CARD_WIDTH = 216;

export function Images() {
  const { images, chosen } = useImages();
  const image = images.find(({ id }) => id === chosen);
  useKeys({ "mod+o": () => open(null), "mod+v": paste, delete: () => image && close(image.id) });
  return (
    <>
      <Toolbar>
        <Button variant="primary" icon={FolderOpen} title={keyName("mod+o")} onClick={() => open(null)}>
          Open
        </Button>
        <Button icon={ClipboardPaste} title={keyName("mod+v")} onClick={paste}>
          Paste
        </Button>
        {image?.look?.whole && image.look.report.status !== "blocked" && <Asking key={image.id} image={image} />}
      </Toolbar>
      {image ? (
        <>
          <div className="image-strip column">
            <List
              label="Open images"
              horizontal
              size={CARD_WIDTH}
              rows={images}
              selected={image}
              onSelect={({ id }) => choose(id)}
              render={(image) => <Card image={image} />}
            />
          </div>
          <Shown key={image.id} image={image} />
        </>
      ) : (
        <Welcome />
      )}
    </>
  );
}

const VERDICTS = {
  ok: <Badge tone="good">Passed</Badge>,
  blocked: <Badge tone="danger">Blocked</Badge>,
  error: <Badge tone="warn">Unreadable</Badge>,
} satisfies Record<ImageStatus, unknown>;

function Card({ image: { id, name, look } }: { image: OpenImage }) {
  return (
    <>
      <span className="thumbnail">
        {look?.whole ? <img src={thumbnailUrl(look.whole)} alt="" /> : look ? <ImageOff size={16} /> : <Spinner />}
      </span>
      <div className="grow" title={look?.report.path}>
        <div className="clip">{name}</div>
        {look ? VERDICTS[look.report.status] : <span className="muted small">Screening…</span>}
      </div>
      <Button
        variant="quiet"
        icon={X}
        title={`Close ${name}`}
        tabIndex={-1}
        onClick={(event) => {
          event.stopPropagation();
          close(id);
        }}
      />
    </>
  );
}

function Shown({ image }: { image: OpenImage }) {
  const { id, name, look, busy } = image;
  if (look?.whole) return <Reading image={image} look={look} whole={look.whole} />;
  if (!look) {
    const actions = busy ? <Spinner /> : <Button onClick={() => ask(id, {})}>Read it now</Button>;
    return (
      <Empty icon={Icon} title={busy ? "Looking for secrets" : "Not read yet"} actions={actions}>
        <p>The guard reads the text and QR codes of each image in turn. The first time, it loads the OCR model.</p>
      </Empty>
    );
  }
  const withheld = look.report.status === "blocked";
  return (
    <Empty
      icon={withheld ? ShieldAlert : ImageOff}
      title={withheld ? `${name} could not be screened, so it is withheld` : `${name} could not be read`}
      actions={<Button onClick={() => close(id)}>Close it</Button>}
    >
      <p className="selectable">{sentence(look.report.reason ?? "")}</p>
    </Empty>
  );
}

function Welcome() {
  const actions = (
    <Button variant="primary" icon={FolderOpen} onClick={() => open(null)}>
      Open images
    </Button>
  );
  return (
    <Empty icon={Icon} title="See what a model would get from an image" actions={actions}>
      <p>
        Drop, paste or open up to four files. The guard looks for secrets in each; then you can read its text, find
        words and zoom in. Nothing leaves this machine.
      </p>
      <p className="small">PNG, JPEG, WebP, GIF, BMP or TIFF</p>
    </Empty>
  );
}
