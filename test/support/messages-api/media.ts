import { Rejection } from "./rejection.ts";
import { type Block, type Request, withNested } from "./request.ts";

const MAX_IMAGE_BASE64 = 10 * 1024 * 1024;
const MAX_SIDE = 8_000;
const MAX_PAGES = 600;
const MAX_IMAGE_TOKENS = 4_784;
/** An image whose size this server cannot read, and the picture that is made of a page. */
const USUAL_IMAGE_TOKENS = 1_600;
const PAGE_TEXT_TOKENS = 3_000;

const SIGNATURES: Record<string, RegExp> = {
  "image/png": /^89504e470d0a1a0a/,
  "image/jpeg": /^ffd8ff/,
  "image/gif": /^47494638/,
  "image/webp": /^52494646.{8}57454250/,
  "application/pdf": /^255044462d/,
};

type Source = { media_type: string; data: string };

/** Sizes are read from PNGs only, and pages from PDFs that do not compress their page tree. */
export function checkMedia({ messages }: Request): void {
  for (const [turn, { content }] of messages.entries()) {
    for (const [index, outer] of content.entries()) {
      for (const block of withNested(outer))
        checkBlock(block, `messages.${turn}.content.${index}.${block.type}.source`);
    }
  }
}

function checkBlock(block: Block, path: string): void {
  if ((block.type !== "image" && block.type !== "document") || block.source.type !== "base64") return;
  const { media_type, data } = block.source;
  const bytes = Buffer.from(data, "base64");
  const refuse = (why: string, errorCode = "media_processing_failed"): never => {
    throw new Rejection(`${path}: ${why}`, 400, errorCode);
  };

  if (bytes.toString("base64") !== data) refuse("invalid base64 data");
  if (!SIGNATURES[media_type]?.test(bytes.toString("hex", 0, 12))) refuse(`the data is not ${media_type}`);
  if (block.type === "image") {
    if (data.length > MAX_IMAGE_BASE64) refuse("the image exceeds 10 MB");
    if (sidesOf(block.source)?.some((side) => side > MAX_SIDE))
      refuse(`a side exceeds ${MAX_SIDE} pixels`, "image_dimensions_too_large");
  } else {
    if (bytes.includes("/Encrypt")) refuse("the PDF is encrypted");
    if (pagesOf(block.source) > MAX_PAGES) refuse(`the PDF has more than ${MAX_PAGES} pages`);
  }
}

export function mediaTokens(source: Source): number {
  if (source.media_type === "application/pdf") return pagesOf(source) * (PAGE_TEXT_TOKENS + USUAL_IMAGE_TOKENS);
  const patches = sidesOf(source)?.reduce((product, side) => product * Math.ceil(side / 28), 1);
  return Math.min(patches ?? USUAL_IMAGE_TOKENS, MAX_IMAGE_TOKENS);
}

function sidesOf({ media_type, data }: Source): number[] | undefined {
  const header = Buffer.from(data.slice(0, 32), "base64");
  return media_type === "image/png" && header.length === 24
    ? [header.readUInt32BE(16), header.readUInt32BE(20)]
    : undefined;
}

function pagesOf({ data }: Source): number {
  return (
    Buffer.from(data, "base64")
      .toString("latin1")
      .match(/\/Type\s*\/Page\b/g)?.length ?? 1
  );
}
