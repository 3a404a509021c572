/** A reference to a file that Slack holds. */
export interface Attachment {
  id: string;
  name: string;
  /** A stub has only its id until Slack is asked for the rest. */
  source:
    | { kind: "hosted"; url: string; mediaType: string; bytes: number }
    | { kind: "stub" }
    | { kind: "external" }
    | { kind: "gone" };
}

export type MediaType = "image/png" | "image/jpeg" | "image/gif" | "image/webp" | "application/pdf";

/** What a file turned out to be. Of an image or a PDF only a description is kept. `tokens` is an upper bound. */
export type Content =
  | { kind: "text"; text: string; tokens: number }
  | { kind: "media"; mediaType: MediaType; bytes: number; sha256: string; tokens: number }
  | { kind: "skipped"; reason: string };

export type Reading = Content & { file: Attachment };

/** `replyTs` is null for the ticket's own post. */
export type AttachmentEvent =
  | { type: "FilesAttached"; replyTs: string | null; files: Attachment[] }
  | { type: "AttachmentsRead"; readings: Reading[] };
