import { post } from "~/api/http";

export type Picked = { file: File; path: string };

type Result = {
  status: "added" | "replaced" | "relabelled" | "unchanged" | "refused";
  message?: string;
};

const SOME_REFUSED = 422;

/** One file a request, so that each has its own progress and its own error. */
export async function upload({ file, path }: Picked, replacing?: string) {
  const form = new FormData();
  form.set("path", path);
  if (replacing) form.set("document_id", replacing);
  form.set("file", file);
  const response = await post("/documents", form, SOME_REFUSED);
  const { documents }: { documents: [Result] } = await response.json();
  const [{ status, message }] = documents;
  if (status === "refused") throw new Error(message?.replace(`${path}: `, ""));
  return status;
}

export function chosenFiles(files: FileList | null): Picked[] {
  return [...(files ?? [])]
    .map((file) => ({ file, path: file.webkitRelativePath || file.name }))
    .filter(({ path }) => !path.split("/").slice(1).some(isHidden));
}

export async function droppedFiles({ items }: DataTransfer): Promise<Picked[]> {
  // The items can be read only until the first await.
  const found = [...items].map((item) => {
    const entry = item.webkitGetAsEntry();
    if (entry) return filesUnder(entry);
    const file = item.getAsFile();
    return file ? [{ file, path: file.name }] : [];
  });
  return (await Promise.all(found)).flat();
}

async function filesUnder(entry: FileSystemEntry): Promise<Picked[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((...settle) =>
      (entry as FileSystemFileEntry).file(...settle),
    );
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Picked[] = [];
  for (;;) {
    // A folder is read in batches, of which the last is empty.
    const batch = await new Promise<FileSystemEntry[]>((...settle) =>
      reader.readEntries(...settle),
    );
    if (batch.length === 0) return found;
    const shown = batch.filter(({ name }) => !isHidden(name));
    found.push(...(await Promise.all(shown.map(filesUnder))).flat());
  }
}

function isHidden(name: string) {
  return name.startsWith(".");
}
