/** The tools that ask for a closer look at an image. */
import { Grid3x3, Search, TextQuote, Undo2, ZoomIn } from "lucide-react";
import { useRef } from "react";
import type { ReadRequest } from "../../backend";
import { Choice } from "../../components/Choice";
import { Button, Divider, Field } from "../../components/controls";
import { sentence } from "../../format";
import { useKeys } from "../../shell/keys";
import { ALL_OF_IT, ask, type OpenImage } from "./store";

const NINTHS = ["top-left", "top", "top-right", "left", "center", "right", "bottom-left", "bottom", "bottom-right"];
const ZOOMS = [1, 2, 3, 4, 6, 8];
const LONGEST_FIND = 200;

export const looksCloser = ({ find, region, zoom, detail }: ReadRequest) =>
  !!(find?.trim() || region || zoom) || detail !== ALL_OF_IT.detail;

export function Asking({ image: { id, request } }: { image: OpenImage }) {
  const field = useRef<HTMLInputElement>(null);
  const { find, region, zoom, detail } = request;
  const reset = () => ask(id, ALL_OF_IT);
  useKeys({ "/": () => field.current?.select(), "mod+f": () => field.current?.select(), escape: reset });
  return (
    <>
      <Divider />
      <Field
        ref={field}
        label="Find"
        icon={Search}
        placeholder="Find text in the image"
        maxLength={LONGEST_FIND}
        value={find ?? ""}
        onChange={(find) => ask(id, { find })}
      />
      <Choice
        label="Region"
        title="A ninth of the image. For any other part, draw a box (D)"
        icon={Grid3x3}
        width={140}
        value={region}
        options={[
          [null, "Whole image"],
          ...NINTHS.map((ninth) => [ninth, sentence(ninth.replace("-", " ").replace("center", "centre"))] as const),
          ...(region && !NINTHS.includes(region) ? [[region, "Drawn box"] as const] : []),
        ]}
        onChange={(region) => ask(id, { region })}
      />
      <Choice
        label="Zoom"
        icon={ZoomIn}
        width={126}
        value={zoom}
        options={[[null, "Auto zoom"], ...ZOOMS.map((zoom) => [zoom, `Zoom ${zoom}×`] as const)]}
        onChange={(zoom) => ask(id, { zoom })}
      />
      <Choice
        label="Detail"
        title="A chart or a slide gets a sharper snapshot, and a slide is read column by column"
        icon={TextQuote}
        width={112}
        value={detail}
        options={(["text", "chart", "slide"] as const).map((detail) => [detail, `As ${detail}`])}
        onChange={(detail) => ask(id, { detail })}
      />
      <Button
        variant="quiet"
        icon={Undo2}
        title="Back to the whole image (Esc)"
        disabled={!looksCloser(request)}
        onClick={reset}
      />
    </>
  );
}
