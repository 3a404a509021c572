import type { WebClient } from "@slack/web-api";
import pRetry from "p-retry";
import { bodyUpTo } from "../common/response-body.ts";
import type { Attachment } from "../ticket/intake/index.ts";
import { slackErrorCode } from "./errors.ts";
import { attachmentOf } from "./message-files.ts";

/** What is attached to an email is on the second. */
const FILE_HOSTS = ["https://files.slack.com", "https://files-origin.slack.com"];
const MAX_REDIRECTS = 3;
const DOWNLOAD_TIMEOUT_MS = 15_000;
const RETRIES = { retries: 2, minTimeout: 250 };

const NO_ANSWER = "Slack did not hand it over";
const NO_ACCESS = "Slack asked for a login, so the app may lack the files:read scope";
const ELSEWHERE = "Slack sent Backline to an address that is not its file host";
export const GONE = "it was deleted, or is hidden from Backline";

/** The reason is for the card. */
type Unread = { reason: string };

export interface FileHost {
  /** The whole reference behind a stub. */
  describe(fileId: string, signal: AbortSignal): Promise<Attachment | Unread>;
  /** Stops at `maxBytes`, whatever size the file was said to be. */
  download(url: string, maxBytes: number, signal: AbortSignal): Promise<Buffer | Unread | "too large">;
}

export function fileHost(client: WebClient, botToken: string, apiUrl: string | undefined): FileHost {
  const trusted = [...FILE_HOSTS, ...(apiUrl ? [new URL(apiUrl).origin] : [])];
  const isTrusted = (url: string): boolean => URL.canParse(url) && trusted.includes(new URL(url).origin);

  async function describe(fileId: string): Promise<Attachment | Unread> {
    try {
      const { file } = await client.files.info({ file: fileId });
      return attachmentOf({ ...file, id: fileId });
    } catch (error) {
      const code = slackErrorCode(error);
      if (!code) throw error;
      if (code === "missing_scope") return { reason: "the app lacks the files:read scope" };
      return { reason: /^(file_|not_visible|access_denied)/.test(code) ? GONE : NO_ANSWER };
    }
  }

  async function download(
    url: string,
    maxBytes: number,
    signal: AbortSignal,
    redirects = 0,
  ): Promise<Buffer | Unread | "too large"> {
    const response = await fetch(url, {
      headers: { authorization: `Bearer ${botToken}` },
      redirect: "manual",
      signal: AbortSignal.any([signal, AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS)]),
    });
    const { status, headers, body } = response;
    if (status === 200 && !isLoginPage(headers)) return bodyUpTo(response, maxBytes);

    await body?.cancel();
    if (status === 429 || status >= 500) throw new Error(`Slack's file host answered ${status}.`);
    const location = headers.get("location");
    if (!location) return { reason: status === 404 || status === 410 ? GONE : NO_ACCESS };

    const next = new URL(location, url);
    // The login page is told where to send the visitor afterwards.
    if (next.searchParams.has("redir")) return { reason: NO_ACCESS };
    if (!isTrusted(next.href)) return { reason: ELSEWHERE };
    return redirects < MAX_REDIRECTS ? download(next.href, maxBytes, signal, redirects + 1) : { reason: NO_ANSWER };
  }

  return {
    describe: (fileId, signal) => persist(() => describe(fileId), signal),
    async download(url, maxBytes, signal) {
      if (!isTrusted(url)) return { reason: "it is not on Slack's file host" };
      return persist(() => download(url, maxBytes, signal), signal);
    },
  };
}

/** An uploaded web page comes as plain text or as an attachment, so any other HTML is Slack's own. */
function isLoginPage(headers: Headers): boolean {
  const isHtml = headers.get("content-type")?.startsWith("text/html") ?? false;
  return isHtml && !headers.get("content-disposition")?.startsWith("attachment");
}

/** A file is not worth holding a ticket up for, so a few quick tries are all that it gets. */
async function persist<T>(attempt: () => Promise<T>, signal: AbortSignal): Promise<T | Unread> {
  // p-retry takes a TypeError for a bug, and fetch throws one for a connection that broke.
  const wrapped = (): Promise<T> => attempt().catch((cause) => Promise.reject(new Error(NO_ANSWER, { cause })));
  return pRetry(wrapped, { ...RETRIES, signal }).catch(() => {
    signal.throwIfAborted();
    return { reason: NO_ANSWER };
  });
}
