import { type RefObject, useEffect, useEffectEvent, useRef, useState } from "react";
import { upload } from "./api.ts";
import type { Draft } from "./drafts.ts";
import { sizeInWords } from "./file-list.tsx";
import { useSession } from "./session.ts";
import type { Stored } from "./tab-storage.ts";

type Attaching = {
  /** Resolves to whether all of them were attached. */
  attach(files: File[]): Promise<boolean>;
  /** Resolves to false if a file that was still on its way has been refused. */
  finished(): Promise<boolean>;
  problems: string[];
  clearProblems(): void;
};

/** Uploads files one after another, and adds each to the draft. */
export function useAttaching(draft: Stored<Draft>): Attaching {
  const { limits } = useSession();
  const [problems, setProblems] = useState<string[]>([]);
  const underWay = useRef<Promise<boolean>>(undefined);

  /** Resolves to the reason why not, if there is one. */
  async function attachOne(file: File): Promise<string | undefined> {
    const refused = `${file.name} was not attached.`;
    if (file.size > limits.fileBytes) return `${refused} A file can be up to ${sizeInWords(limits.fileBytes)}.`;
    if (draft.get().files.length >= limits.files) return `${refused} A message can have ${limits.files} files.`;

    const uploaded = await upload(file);
    if ("problem" in uploaded) return uploaded.problem;
    const current = draft.get();
    draft.set({ ...current, files: [...current.files, uploaded] });
    return undefined;
  }

  async function attachAfter(earlier: Promise<boolean> | undefined, files: File[]): Promise<boolean> {
    let attachedAll = (await earlier) ?? true;
    for (const file of files) {
      const problem = await attachOne(file);
      if (!problem) continue;
      attachedAll = false;
      setProblems((shown) => [...shown, problem]);
    }
    return attachedAll;
  }

  return {
    async attach(files) {
      setProblems([]);
      const batch = attachAfter(underWay.current, files);
      underWay.current = batch;
      const attachedAll = await batch;
      if (underWay.current === batch) underWay.current = undefined;
      return attachedAll;
    },
    finished: () => underWay.current ?? Promise.resolve(true),
    problems,
    clearProblems: () => setProblems([]),
  };
}

/** Takes files that are dropped anywhere on the pane around that element. True while some are held over it. */
export function useDropOnPane(inside: RefObject<HTMLElement | null>, onDrop: (files: File[]) => unknown): boolean {
  const [hovering, setHovering] = useState(false);
  const onDrag = useEffectEvent((event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setHovering(event.type === "dragover");
    if (event.type === "drop") onDrop(Array.from(event.dataTransfer.files));
  });

  useEffect(() => {
    const pane = inside.current?.closest<HTMLElement>(".pane");
    const unmounted = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      pane?.addEventListener(type, (event) => onDrag(event), { signal: unmounted.signal });
    }
    return () => unmounted.abort();
  }, [inside]);

  return hovering;
}

/** A word processor or a spreadsheet puts a picture of the copied text beside the text, and the text is what is meant. */
export function pastedFiles({ types, files }: DataTransfer): File[] {
  return types.includes("text/html") && types.includes("text/plain") ? [] : Array.from(files);
}
