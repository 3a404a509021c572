import pRetry from "p-retry";
import { bodyUpTo } from "../../common/response-body.ts";
import type { Download, HelpdeskAttachment } from "./helpdesk.ts";
import type { Vendor } from "./vendor.ts";

const TIMEOUT_MS = 15_000;
const MAX_REDIRECTS = 3;
const RETRIES = { retries: 2, minTimeout: 250 };

/** A file is not worth holding a ticket up for, so a few quick tries are all that it gets. */
export async function downloadFile(
  vendor: Vendor,
  file: HelpdeskAttachment,
  maxBytes: number,
  signal: AbortSignal,
): Promise<Download> {
  const reason = `${vendor.name} did not hand it over`;
  // p-retry takes a TypeError for a bug, and fetch throws one for a connection that broke.
  const attempt = (): Promise<Download> =>
    follow(vendor, file, maxBytes, AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)])).catch((cause) =>
      Promise.reject(new Error(reason, { cause })),
    );
  return pRetry(attempt, { ...RETRIES, signal }).catch(() => {
    signal.throwIfAborted();
    return { reason };
  });
}

/** Redirects are followed here, so that each address is judged, and given or refused the token, on its own. */
async function follow(
  { name, origin, fileToken }: Vendor,
  file: HelpdeskAttachment,
  maxBytes: number,
  signal: AbortSignal,
): Promise<Download> {
  let [address, base] = [file.url, origin];
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const url = URL.canParse(address, base) ? new URL(address, base) : undefined;
    if (!url || (url.protocol !== "https:" && url.origin !== origin)) return { reason: "its address is not secure" };

    const token = url.origin === origin ? await fileToken?.() : undefined;
    const response = await fetch(url, {
      headers: token ? { authorization: `Bearer ${token}` } : {},
      redirect: "manual",
      signal,
    });
    const { status, headers } = response;
    const isLoginPage = headers.get("content-type")?.startsWith("text/html") && !file.mediaType.startsWith("text/html");
    if (status === 200 && !isLoginPage) return bodyUpTo(response, maxBytes);

    await response.body?.cancel();
    // The next try has a new token.
    if (status === 401 && token) await fileToken?.(token);
    if ((status === 401 && token) || status === 429 || status >= 500)
      throw new Error(`The file's host answered ${status}.`);
    const location = headers.get("location");
    if (status === 404 || status === 410) return { reason: "it was deleted" };
    if (status < 300 || status >= 400 || !location) return { reason: `${name} refused it, or its link has expired` };
    [address, base] = [location, url.href];
  }
  return { reason: "its address redirects too often" };
}
