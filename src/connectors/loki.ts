import { z } from "zod";
import type { Bounds } from "./bounds.ts";
import { getJson, type Service } from "./http.ts";
import { type Fields, fieldNamed, fieldsIn, logLine } from "./log-fields.ts";
import type { Listing, LogLine, LogQuery, LogsConnector } from "./records.ts";

const PAGE_LINES = 1_000;
const MAX_PAGES = 5;
const NS_PER_MS = 1_000_000n;

export interface Loki {
  url: string;
  selector: string;
  tenant?: string;
  /** Where the customer's id is. With neither, a line is theirs when it has their id as a whole word. */
  customerLabel?: string;
  customerField?: string;
  user?: string;
  token?: string;
}

const Answer = z.object({
  data: z.object({
    resultType: z.literal("streams"),
    result: z.array(
      z.object({
        stream: z.record(z.string(), z.string()),
        values: z.array(z.tuple([z.string().regex(/^\d+$/), z.string()], z.unknown())),
      }),
    ),
  }),
});

interface Entry {
  /** Nanoseconds, which are too many for a number. */
  at: bigint;
  labels: Fields;
  text: string;
}

export function lokiLogs(loki: Loki, bounds: Bounds): LogsConnector {
  const service: Service = { name: "Loki", bounds, headers: headersFor(loki), advice };

  async function page(query: string, start: bigint, end: bigint, limit: number): Promise<Entry[]> {
    const url = new URL(`${loki.url.replace(/(\/loki\/api\/v1\b.*|\/+)$/, "")}/loki/api/v1/query_range`);
    const parameters = { query, start: `${start}`, end: `${end}`, limit: `${limit}`, direction: "backward" };
    url.search = new URLSearchParams(parameters).toString();
    const { result } = (await getJson(url, Answer, service)).data;
    // Loki orders lines only within each stream.
    return result
      .flatMap(({ stream, values }) => values.map(([at, text]) => ({ at: BigInt(at), labels: stream, text })))
      .toSorted((a, b) => Number(b.at - a.at));
  }

  async function lines({ customerId, since, until, matches, most }: LogQuery): Promise<Listing<LogLine>> {
    const found = new Map<string, LogLine>();
    const listing = (cutOff: boolean): Listing<LogLine> => ({ records: [...found.values()].slice(0, most), cutOff });
    let end = nanoseconds(until) + 1n;
    for (let pages = 0; pages < MAX_PAGES; pages++) {
      const entries = await page(queryFor(loki, customerId), nanoseconds(since), end, PAGE_LINES);
      for (const { at, labels, text } of entries) {
        const fields = fieldsIn(text) ?? {};
        const line = logLine(new Date(Number(at / NS_PER_MS)), { ...labels, ...fields }, text);
        if (isTheirs(loki, customerId, fields, text) && matches(line)) found.set(`${at} ${line.service} ${text}`, line);
      }
      const oldest = entries[PAGE_LINES - 1];
      if (!oldest || found.size >= most) return listing(false);
      // There is no cursor. Pages overlap by a nanosecond, since a page may end among lines that share one.
      if (oldest.at + 1n === end) break;
      end = oldest.at + 1n;
    }
    return listing(true);
  }

  return {
    lines,
    async check() {
      const now = nanoseconds(new Date());
      await page(queryFor(loki, "backline-check"), now - 60_000n * NS_PER_MS, now, 1);
    },
  };
}

/** JSON's escapes are also LogQL's, so an id cannot end its string. */
function queryFor({ selector, customerLabel }: Loki, customerId: string): string {
  const id = JSON.stringify(customerId);
  return customerLabel ? `${selector} | ${customerLabel}=${id}` : `${selector} |= ${id}`;
}

/** A line filter for cus_1 also finds cus_12. */
function isTheirs({ customerLabel, customerField }: Loki, customerId: string, fields: Fields, text: string): boolean {
  if (customerField) return fieldNamed(fields, customerField) === customerId;
  if (customerLabel) return true;
  const pieces = text.split(customerId);
  return pieces.slice(1).some((after, index) => !/[\w-]/.test(`${pieces[index]?.at(-1) ?? ""}${after.charAt(0)}`));
}

function headersFor({ tenant, user, token }: Loki): Record<string, string> {
  const authorization = user ? `Basic ${Buffer.from(`${user}:${token ?? ""}`).toString("base64")}` : `Bearer ${token}`;
  return { ...(tenant && { "x-scope-orgid": tenant }), ...((user || token) && { authorization }) };
}

function advice(status: number): string {
  if (status === 401 || status === 403) return "Check LOKI_USER, LOKI_TOKEN and connectors.logs.tenant.";
  if (status === 400) return "Check connectors.logs.selector, and that Loki allows a query of 7 days and 1,000 lines.";
  return "Check that connectors.logs.loki is the address of Loki itself, and not of Grafana.";
}

function nanoseconds(time: Date): bigint {
  return BigInt(time.getTime()) * NS_PER_MS;
}
