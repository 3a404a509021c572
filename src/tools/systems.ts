import { z } from "zod";
import { daysBefore, formatMinute, type TimeZone } from "../common/dates.ts";
import { clipped, listed, oneLine } from "../common/words.ts";
import type { LogLine, StatusIncident, SystemStatus } from "../connectors/records.ts";
import type { Fact } from "../ticket/facts/index.ts";
import { BadInput, type Evidence, given, momentOf, type Tool } from "./tool.ts";

const INCIDENT_DAYS = 14;
const INCIDENTS_SHOWN = 10;
const STATUS_LENGTH = 600;
const LOG_DAYS = 7;
const LOG_LINES_SHOWN = 8;
const LOG_WINDOW = { days: 31, daysBack: 90, lines: 20 };
const LOG_LINE_LENGTH = 400;
const OUTAGE_WORDS = ["outage", "down", "incident"];

export const checkSystem: Tool = {
  name: "check_system",
  description: `The status page: components now, and incidents in the last ${INCIDENT_DAYS} days.`,
  input: z.strictObject({}),
  subject: "system status",
  connector: "status",
  prefetch: () => [{}],
  async run(_, { connectors, now, timeZone }) {
    const status = await given(connectors.status).status();
    const recent = status.incidents
      .filter(({ resolved }) => !resolved || resolved >= daysBefore(now, INCIDENT_DAYS))
      .toSorted((a, b) => Number(!b.resolved) - Number(!a.resolved) || b.started.getTime() - a.started.getTime());
    const gap = `Only ${INCIDENTS_SHOWN} of ${recent.length} recent incidents were checked.`;
    return [
      { ...componentsEvidence(status), ...(recent.length > INCIDENTS_SHOWN && { gap }) },
      ...recent.slice(0, INCIDENTS_SHOWN).map((incident) => incidentEvidence(incident, timeZone)),
    ];
  },
};

export const readLogs: Tool = {
  name: "read_logs",
  description: `The customer's newest log lines, from the last ${LOG_DAYS} days unless you give a window of up to ${LOG_WINDOW.days} days within the last ${LOG_WINDOW.daysBack}.`,
  input: z.strictObject({
    containing: z.string().describe("Text that a line must hold. Empty gives all warnings and errors."),
    from: z.string().optional().describe("The start of the window, such as 2026-03-01 or 2026-03-01T09:00Z."),
    to: z.string().optional().describe("The end of the window."),
  }),
  subject: "logs",
  connector: "logs",
  needsCustomer: true,
  prefetch: () => [{ containing: "" }],
  async run({ containing, from, to }, { connectors, customerId, now, timeZone }) {
    const id = given(customerId);
    const wanted = String(containing).trim().toLowerCase();
    const window = logWindow(momentOf(from, "start", timeZone), momentOf(to, "end", timeZone), now);
    const span = window
      ? `${formatMinute(window.since, timeZone)} to ${formatMinute(window.until, timeZone)}`
      : `the last ${LOG_DAYS} days`;
    const { records, cutOff } = await given(connectors.logs).lines({
      customerId: id,
      // Lines arrive while the ticket is worked on, and clocks differ.
      ...(window ?? { since: daysBefore(now, LOG_DAYS), until: daysBefore(now, -1) }),
      most: window ? LOG_WINDOW.lines : LOG_LINES_SHOWN,
      matches: ({ level, service, message }) =>
        wanted === "" ? level !== "info" : `${service} ${message}`.toLowerCase().includes(wanted),
    });
    const about = (aspect: string, value: string): Fact => {
      return {
        key: `logs:${id}#${aspect}${window ? ` ${span}` : ""}`,
        value,
        source: `logs:${id}`,
        title: `Logs for ${id}`,
      };
    };
    const found = records.map((line) => logEvidence(id, line, timeZone));
    const gap = `Only part of ${window ? `the logs from ${span}` : `${span}' logs`} could be checked.`;
    if (cutOff) return [...found, { fact: about("partial", gap), gap }];
    // An empty search is no evidence: its wording would be the model's, and so could pass for a new fact.
    if (found.length > 0 || wanted !== "") return found;
    return [{ fact: about("quiet", `No warnings or errors ${window ? "from" : "in"} ${span}.`) }];
  },
};

function logWindow(from: Date | undefined, to: Date | undefined, now: Date): { since: Date; until: Date } | undefined {
  const since = from ?? (to && daysBefore(to, LOG_DAYS));
  if (!since) return undefined;
  const latest = daysBefore(since, -LOG_WINDOW.days);
  const until = to ?? (latest < now ? latest : now);
  if (since < daysBefore(now, LOG_WINDOW.daysBack)) throw new BadInput(`logs reach back ${LOG_WINDOW.daysBack} days.`);
  if (until < since || until > latest) throw new BadInput(`give a window of up to ${LOG_WINDOW.days} days.`);
  return { since, until };
}

function componentsEvidence({ components, url }: SystemStatus): Evidence {
  const troubled = components
    .filter(({ status }) => status !== "operational")
    .map(({ name, status }) => `${name} (${status.replaceAll("_", " ")})`);
  const value = `Every component is operational${troubled.length > 0 ? ` except ${oneLine(listed(troubled), STATUS_LENGTH)}` : ""}.`;
  return { fact: { key: "status:now", value, source: "status:now", title: "Status page", url }, about: OUTAGE_WORDS };
}

export function incidentEvidence(
  { id, title, components, started, resolved, summary, url }: StatusIncident,
  timeZone: TimeZone,
): Evidence {
  const when = `${formatMinute(started, timeZone)} ${resolved ? `to ${formatMinute(resolved, timeZone)}` : "and ongoing"}`;
  const source = `status:${id}`;
  return {
    fact: {
      key: source,
      value: oneLine(`${title}, from ${when}. ${summary}`, STATUS_LENGTH).trim(),
      source,
      title: `Incident ${id}`,
      url,
    },
    about: [...OUTAGE_WORDS, ...(resolved ? [] : components)],
  };
}

function logEvidence(customerId: string, { time, level, service, message }: LogLine, timeZone: TimeZone): Evidence {
  const source = `logs:${customerId}`;
  const text = clipped(message, LOG_LINE_LENGTH);
  return {
    fact: {
      // Two lines can share a moment without contradicting each other.
      key: `${source}#${time.toISOString()} ${service} ${level} ${text}`,
      value: `${formatMinute(time, timeZone)}, ${service} ${level}: ${text}`,
      source,
      title: `Logs for ${customerId}`,
    },
    about: [service],
  };
}
