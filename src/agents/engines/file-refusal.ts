import type { APIError } from "@anthropic-ai/sdk";
import type { FileRefusal } from "./engine.ts";

const BY_CODE = new Map<string | null, FileRefusal>([
  ["media_processing_failed", {}],
  ["image_dimensions_too_large", { type: "image" }],
  ["document_text_limit_exceeded", { type: "document" }],
]);
const FILE_BLOCK = /\bmessages\.0\.content\.(\d+)\.(?:image|document|pdf)\b/;

/** Nothing when an error cannot be put down to an attached file. */
export function fileRefusalIn({ status, errorCode, apiMessage }: APIError): FileRefusal | undefined {
  if (status === 413) return {};
  if (status !== 400) return undefined;
  const block = FILE_BLOCK.exec(apiMessage ?? "")?.[1];
  if (block) return { block: Number(block) };
  return BY_CODE.get(errorCode) ?? (/\b(image|pdf)\b/i.test(apiMessage ?? "") ? {} : undefined);
}
