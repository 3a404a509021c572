import type { Download, Helpdesk } from "../../connectors/helpdesk/helpdesk.ts";
import { type FileHost, GONE } from "../../slack/file-host.ts";
import { type Attachment, type Content, NEEDS_CLAUDE, type Reading, readingsOf } from "../../ticket/intake/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import { fileKindOf, inspect, sha256Of, skipped } from "./inspect.ts";

const MAX_FILES = 10;
const MAX_SIZE = { text: { bytes: 100_000, words: "100 kB" }, media: { bytes: 5_000_000, words: "5 MB" } };
/** As base64, this still fits the API's 32 MB. */
const MAX_BYTES_IN_ALL = 20_000_000;
/** About $0.30 a call on the default model, so that two specialists at once fit the default budget. */
const MAX_TOKENS_IN_ALL = 120_000;

type Media = Reading & { kind: "media" };

export interface Reader {
  /** A reading for each file that has none yet, even if it says only why the file was skipped. */
  readNew(ticket: Ticket): Promise<Reading[]>;
  /** The same bytes as were first read, or the reason why not. */
  fetch(media: Media): Promise<Buffer | string>;
}

interface FileHosts {
  slack: FileHost | undefined;
  helpdesk: Helpdesk | undefined;
  helpdeskTicket: string | undefined;
}

/** For one job, which downloads no file twice and keeps nothing when it ends. */
export function createReader({ slack, helpdesk, helpdeskTicket }: FileHosts, signal: AbortSignal): Reader {
  const downloaded = new Map<string, Buffer>();

  async function download({ id, source }: Attachment, limit: keyof typeof MAX_SIZE): Promise<Buffer | string> {
    if (!("url" in source)) return GONE;
    const { bytes, words } = MAX_SIZE[limit];
    const fetched = (): Promise<Download> | undefined =>
      source.kind === "hosted"
        ? slack?.download(source.url, bytes, signal)
        : helpdesk?.download(source.url, bytes, signal, helpdeskTicket);
    const data = source.bytes > bytes ? "too large" : (downloaded.get(id) ?? (await fetched()) ?? { reason: GONE });
    if (data === "too large") return `it is larger than ${words}`;
    if ("reason" in data) return data.reason;
    downloaded.set(id, data);
    return data;
  }

  async function contentOf(file: Attachment, { engine }: Ticket): Promise<Content> {
    const { source } = file;
    if (source.kind === "external") return skipped("it is kept outside Slack");
    if (!("url" in source)) return skipped(GONE);
    const kind = fileKindOf(source.mediaType);
    if (!kind) return skipped("Backline reads only text, PNG, JPEG, GIF, WebP and PDF");
    if (kind !== "text" && engine === "rules") return skipped(NEEDS_CLAUDE);

    const data = await download(file, kind === "text" ? "text" : "media");
    return typeof data === "string" ? skipped(data) : inspect(data, kind, signal);
  }

  async function read(given: Attachment, ticket: Ticket): Promise<Reading> {
    const file = given.source.kind === "stub" && slack ? await slack.describe(given.id, signal) : given;
    return "reason" in file ? { ...skipped(file.reason), file: given } : { ...(await contentOf(file, ticket)), file };
  }

  return {
    async readNew(ticket) {
      const earlier = readingsOf(ticket);
      const unread = new Map(ticket.attachments.flatMap(({ file, reading }) => (reading ? [] : [[file.id, file]])));
      const room = MAX_FILES - earlier.filter(({ kind }) => kind !== "skipped").length;
      const readings = [...unread.values()].map((file, index) =>
        index < room ? read(file, ticket) : { ...skipped(`Backline reads ${MAX_FILES} files a ticket`), file },
      );
      return thoseThatFit(await Promise.all(readings), earlier);
    },
    async fetch({ file, sha256 }) {
      const data = await download(file, "media");
      return typeof data === "string" || sha256Of(data) === sha256 ? data : "it changed after it was first read";
    },
  };
}

function thoseThatFit(readings: readonly Reading[], earlier: readonly Reading[]): Reading[] {
  const all = [...earlier];
  for (const reading of readings) {
    const tooMuch = { ...skipped("the ticket's files are too large together"), file: reading.file };
    all.push(fit([...all, reading]) ? reading : tooMuch);
  }
  return all.slice(earlier.length);
}

function fit(readings: readonly Reading[]): boolean {
  const tokens = readings.reduce((sum, one) => sum + (one.kind === "skipped" ? 0 : one.tokens), 0);
  const bytes = readings.reduce((sum, one) => sum + (one.kind === "media" ? one.bytes : 0), 0);
  return tokens <= MAX_TOKENS_IN_ALL && bytes <= MAX_BYTES_IN_ALL;
}
