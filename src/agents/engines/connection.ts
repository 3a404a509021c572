import { subscribe } from "node:diagnostics_channel";
import { errorCode } from "../../common/errors.ts";

/** No connection was made, so the request never left this machine and cannot have been billed. */
export class NeverConnected extends Error {
  readonly code: string;

  // It has no `cause`, because the SDK drops any error whose cause speaks of a timeout.
  constructor(code: string) {
    super("No connection was made.");
    this.code = code;
  }
}

// A code cannot tell: ECONNRESET comes both in a handshake and after a request. Node's HTTP client says which it was.
const connectErrors = new WeakSet<object>();
subscribe("undici:client:connectError", (message) => connectErrors.add((message as { error: Error }).error));

/** A `fetch` that throws NeverConnected when the lookup, the connection or the TLS handshake fails. */
export const fetchTellingUnsent: typeof fetch = (url, init) =>
  fetch(url, init).catch((error) => {
    throw connectErrors.has(error?.cause) ? new NeverConnected(errorCode(error) ?? "no connection") : error;
  });
