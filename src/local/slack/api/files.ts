import type { IncomingMessage, ServerResponse } from "node:http";
import { z } from "zod";
import { newId, TEAM } from "../ids.ts";
import { parseOrRefuse, Refusal } from "../refusal.ts";
import type { Download, HostedFile, Upload } from "../types.ts";
import type { Answer, Arguments } from "./arguments.ts";

export const FILES_PATH = "/files-pri/";
/** Stands for slack-files.com. */
const PDF_VIEWER = "https://slack-files.invalid";
const PREVIEW_LINES = 5;
const PREVIEW_LENGTH = 1_000;
const LOGIN_PAGE = "<!DOCTYPE html><html><title>Slack</title><body>Sign in to your workspace</body></html>";

const InfoArguments = z.object({ file: z.string() });

type FilesOptions = { host: string; botToken: string; scopes: readonly string[] };

/** Uploads, and the host that serves them to a token with `files:read`. */
export class Files {
  readonly downloads: Download[] = [];
  readonly #files = new Map<string, { file: HostedFile; content: Buffer }>();
  readonly #options: FilesOptions;

  constructor(options: FilesOptions) {
    this.#options = options;
  }

  upload({ name, content: given, mimetype = "text/plain" }: Upload): HostedFile {
    const id = newId("F");
    const content = Buffer.from(given);
    const folder = `http://${this.#options.host}${FILES_PATH}${TEAM.id}-${id}`;
    const file = {
      id,
      name,
      title: name,
      mimetype,
      size: content.length,
      is_external: false,
      file_access: "visible",
      url_private: `${folder}/${encodeURIComponent(name)}`,
      url_private_download: `${folder}/download/${encodeURIComponent(name)}`,
      ...(mimetype === "text/plain" ? { mode: "snippet", preview: previewOf(content) } : { mode: "hosted" }),
    };
    this.#files.set(id, { file, content });
    return file;
  }

  delete(id: string): void {
    this.#files.delete(id);
  }

  info(args: Arguments): Answer {
    const stored = this.#files.get(parseOrRefuse(InfoArguments, args).file);
    if (!stored) throw new Refusal("file_not_found");
    return { file: stored.file };
  }

  serve({ url = "", headers }: IncomingMessage, response: ServerResponse): void {
    const { botToken, scopes } = this.#options;
    const id = /-(F\w+)\//.exec(url)?.[1] ?? "";
    const stored = this.#files.get(id);
    this.downloads.push({ id, authorization: headers.authorization });

    if (headers.authorization !== `Bearer ${botToken}` || !scopes.includes("files:read")) {
      // Slack does not refuse: it answers with its login page, and a status that says all is well.
      response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(LOGIN_PAGE);
    } else if (!stored) {
      response.writeHead(404).end();
    } else if (url.includes(`${id}/download/`)) {
      response.writeHead(200, { "content-type": stored.file.mimetype, "content-disposition": "attachment" });
      response.end(stored.content);
    } else if (stored.file.mimetype === "application/pdf") {
      response.writeHead(302, { "content-type": "text/html", location: `${PDF_VIEWER}/${TEAM.id}-${id}` }).end();
    } else {
      const { mimetype } = stored.file;
      response.writeHead(200, { "content-type": mimetype.startsWith("text/") ? "text/plain" : mimetype });
      response.end(stored.content);
    }
  }
}

function previewOf(content: Buffer): string {
  return content.toString().slice(0, PREVIEW_LENGTH).split("\n", PREVIEW_LINES).join("\n");
}
