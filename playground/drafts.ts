import type { Attachment } from "../src/local/playground/protocol.ts";
import { hrefOf, type Route } from "./route.ts";
import { type Stored, stored } from "./tab-storage.ts";

/** A message that has not been sent. */
export type Draft = { text: string; files: Attachment[] };

const EMPTY: Draft = { text: "", files: [] };

export function draftAt(place: Route): Stored<Draft> {
  return stored(`draft ${hrefOf(place)}`, EMPTY);
}

export function takeDraft(draft: Stored<Draft>): Draft {
  const taken = draft.get();
  draft.set(EMPTY);
  return taken;
}

/** Keeps whatever has been typed or attached there since. */
export function prependToDraft(draft: Stored<Draft>, earlier: Draft): void {
  const { text, files } = draft.get();
  draft.set({ text: [earlier.text, text].filter(Boolean).join("\n"), files: [...earlier.files, ...files] });
}
