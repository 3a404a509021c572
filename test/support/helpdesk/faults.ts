import type { IncomingHttpHeaders } from "node:http";
import type { HelpdeskProxy } from "../../../src/local/helpdesk/server.ts";

/** `dropped` never arrives. `lost` is carried out, and then its connection closes. A function runs just before it arrives. */
export type Fault =
  { status: number; headers?: Record<string, string>; body?: object } | "dropped" | "lost" | (() => void);

/** Stands in front of a helpdesk, records what it is sent, and misbehaves when told to. */
export function faultyProxy() {
  const calls: { line: string; headers: IncomingHttpHeaders }[] = [];
  const faults: { route: RegExp; fault: Fault; times: number }[] = [];

  const proxy: HelpdeskProxy = (serve) => (request, response) => {
    const line = `${request.method} ${request.url}`;
    calls.push({ line, headers: request.headers });
    const due = faults.find(({ route, times }) => times > 0 && route.test(line));
    if (!due) return serve(request, response);

    due.times--;
    const { fault } = due;
    if (fault === "dropped") return void request.socket.destroy();
    if (typeof fault === "object")
      return void response.writeHead(fault.status, fault.headers).end(JSON.stringify(fault.body ?? {}));
    if (fault === "lost") response.end = () => response.destroy();
    else fault();
    return serve(request, response);
  };

  return {
    proxy,
    calls,
    /** `route` is matched against a request's line, such as "PUT /api/v2/tickets/1001". Set `times` to 0 to mend it. */
    fail(route: RegExp, fault: Fault, times = 1): { times: number } {
      const planned = { route, fault, times };
      faults.push(planned);
      return planned;
    },
  };
}
