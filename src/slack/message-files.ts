import type { Attachment } from "../ticket/intake/index.ts";
import { isLinkPreview, type Part, parts, string } from "./message-text.ts";

/** A message's uploads and those of the messages that it forwards. Nothing when it has none. */
export function messageFiles(message: Part): { files?: Attachment[] } {
  const forwards = parts(message.attachments).filter((attachment) => !isLinkPreview(attachment));
  const files = [message, ...forwards].flatMap(({ files }) => parts(files)).flatMap(filesIn);
  return files.length > 0 ? { files } : {};
}

/** An email's own words arrive in the event, so only what was attached to it is left to read. */
function filesIn(file: Part): Attachment[] {
  if (!string(file.id)) return [];
  if (file.filetype !== "email") return [attachmentOf(file)];
  return parts(file.attachments).map(({ filename: name, url: url_private, mimetype, size }, index) =>
    attachmentOf({ id: `${file.id}/${index}`, name, url_private, mimetype, size }),
  );
}

export function attachmentOf(file: Part): Attachment {
  return { id: string(file.id), name: string(file.name) || "a file", source: sourceOf(file) };
}

function sourceOf(file: Part): Attachment["source"] {
  if (file.is_external || file.mode === "external") return { kind: "external" };
  if (file.file_access === "check_file_info") return { kind: "stub" };
  // For a PDF, `url_private` only redirects to a viewer.
  const url = string(file.url_private_download) || string(file.url_private);
  if (!url) return { kind: "gone" };

  const mediaType = file.mode === "snippet" ? "text/plain" : string(file.mimetype).toLowerCase();
  return { kind: "hosted", url, mediaType, bytes: typeof file.size === "number" ? file.size : 0 };
}
