/** The open images, what is asked of each, and everything that changes them. */
import { create } from "zustand";
import { type AddedImages, commands, type ImageFile, type ImageLook, type ReadRequest } from "../../backend";
import { attempt, dismiss, notify } from "../../shell/store";

/** `look` answers `request`, or an earlier one while `busy`. */
export type OpenImage = ImageFile & { request: ReadRequest; look?: ImageLook; busy: boolean };

export const useImages = create<{ images: OpenImage[]; chosen?: number }>(() => ({ images: [] }));
const { getState: get, setState: set } = useImages;

export const ALL_OF_IT = { detail: "text", ocr: null, find: null, region: null, zoom: null } satisfies ReadRequest;
const FULL = "Four images is the most at a time.";

const find = (id: number) => get().images.find((image) => image.id === id);
const change = (id: number, to: Partial<OpenImage>) =>
  set({ images: get().images.map((image) => (image.id === id ? { ...image, ...to } : image)) });

export const choose = (chosen: number) => set({ chosen });
export const open = (paths: string[] | null) => add(() => commands.addImages(paths));
export const paste = () => add(commands.pasteImages);

async function add(adding: () => Promise<AddedImages>) {
  const { added = [], refused = [] } = (await attempt("Opening…", adding)) ?? {};
  const fresh = added.map((file) => ({ ...file, request: ALL_OF_IT, busy: false }));
  set({ images: [...get().images, ...fresh], chosen: added[0]?.id ?? get().chosen });
  if (refused.length > 0) {
    notify({ tone: "warn", title: FULL, message: `Not opened: ${refused.join(", ")}. Close an image to make room.` });
  }
  // One by one, since a large file takes much memory while it is read.
  for (const { id } of added) await ask(id, {});
}

/** What changes during a look is asked for when it is over, so that typing never piles them up. */
export async function ask(id: number, wanted: Partial<ReadRequest>) {
  const image = find(id);
  if (!image) return;
  const request = { ...image.request, ...wanted };
  change(id, { request, busy: true });
  if (image.busy) return;
  const look = await attempt(`Reading ${image.name}…`, () =>
    commands.lookAtImage(id, { ...request, find: request.find?.trim() || null }),
  );
  change(id, { look: look ?? image.look, busy: false });
  if (find(id)?.request !== request) await ask(id, {});
}

export function close(id: number) {
  const at = get().images.findIndex((image) => image.id === id);
  const images = get().images.filter((image) => image.id !== id);
  set({ images, chosen: get().chosen === id ? (images[at] ?? images.at(-1))?.id : get().chosen });
  dismiss(({ title }) => title === FULL);
  return commands.closeImage(id);
}
