import { createHash } from "node:crypto";
import { fileTypeFromBuffer } from "file-type";
import { IMAGE_TOKENS, pdfTokens } from "../../agents/engines/prices.ts";
import type { Content, MediaType } from "../../ticket/intake/index.ts";
import { storable } from "../../ticket/privacy/index.ts";
import { measurePdf } from "./pdf.ts";

const MAX_PDF_PAGES = 10;

export type Kind = "text" | "image" | "pdf";

const IMAGE_TYPES: readonly MediaType[] = ["image/png", "image/jpeg", "image/gif", "image/webp"];
const TEXT_TYPE = /^text\/|^application\/(json|x-ndjson|xml|(x-)?yaml)$/;
const utf8 = new TextDecoder("utf-8", { fatal: true });

/** What a file says that it is, if that is something Backline reads. */
export function fileKindOf(mediaType: string): Kind | undefined {
  if (mediaType === "application/pdf") return "pdf";
  if (IMAGE_TYPES.some((type) => type === mediaType)) return "image";
  return TEXT_TYPE.test(mediaType) ? "text" : undefined;
}

export function skipped(reason: string): Content {
  return { kind: "skipped", reason };
}

export function sha256Of(data: Buffer): string {
  return createHash("sha256").update(data).digest("base64url");
}

/** Checks the bytes against that claim, and works out the most that they can cost a model. */
export async function inspect(data: Buffer, claimed: Kind, signal: AbortSignal): Promise<Content> {
  if (claimed === "text") return textIn(data);

  const found = (await fileTypeFromBuffer(data).catch(() => undefined))?.mime;
  const media = { kind: "media", bytes: data.length, sha256: sha256Of(data) } as const;
  if (claimed === "image") {
    // A JPEG that was named .png is still a screenshot, and the API wants its true type.
    const mediaType = IMAGE_TYPES.find((type) => type === found);
    return mediaType
      ? { ...media, mediaType, tokens: IMAGE_TOKENS }
      : skipped("it is not the image that it claims to be");
  }

  if (found !== "application/pdf") return skipped("it is not the PDF that it claims to be");
  const size = await measurePdf(data, MAX_PDF_PAGES, signal);
  if (!size) return skipped("it is damaged or has a password");
  if (size.pages > MAX_PDF_PAGES) return skipped(`it has more than ${MAX_PDF_PAGES} pages`);
  return { ...media, mediaType: found, tokens: pdfTokens(size.pages, size.textBytes) };
}

function textIn(data: Buffer): Content {
  let text: string;
  try {
    text = utf8.decode(data);
  } catch {
    return skipped("it is not UTF-8 text");
  }
  return { kind: "text", text: storable(text).trim(), tokens: data.length };
}
