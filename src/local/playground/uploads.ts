import { isUtf8 } from "node:buffer";
import type { HostedFile, LocalSlack } from "../slack/local-slack.ts";
import type { Attachment, UploadRequest } from "./protocol.ts";

/** Files are uploaded as they are attached, as in Slack, so that an unsent message keeps them over a reload. */
export class Uploads {
  readonly #slack: LocalSlack;
  readonly #files = new Map<string, HostedFile>();

  constructor(slack: LocalSlack) {
    this.#slack = slack;
  }

  add({ name, type }: UploadRequest, content: Buffer): Attachment {
    const mimetype = type || (isUtf8(content) ? "text/plain" : "application/octet-stream");
    const file = this.#slack.upload({ name, content, mimetype });
    this.#files.set(file.id, file);
    return { id: file.id, name, size: content.length };
  }

  get(id: string): HostedFile {
    const file = this.#files.get(id);
    if (!file) throw new Error("A file was attached before the playground restarted. Remove it and attach it again.");
    return file;
  }
}
