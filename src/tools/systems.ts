import { z } from "zod";
import { clipped, listed, oneLine } from "../common/words.ts";
import type { Incident, LogLine, SystemStatus } from "../connectors/records.ts";
import type { Fact } from "../ticket/facts/index.ts";
import { daysBefore, type Evidence, formatMinute, given, type Tool } from "./tool.ts";

const INCIDENT_DAYS = 14;
const INCIDENTS_SHOWN = 10;
const STATUS_LENGTH = 600;
const LOG_DAYS = 7;
const LOG_LINES_SHOWN = 8;
const LOG_LINE_LENGTH = 400;
const OUTAGE_WORDS = ["outage", "down", "incident"];

export const checkSystem: Tool = {
  name: "check_system",
  description: `The status page: components now, and incidents in the last ${INCIDENT_DAYS} days.`,
  input: z.strictObject({}),
  subject: "system status",
  connector: "status",
  prefetch: () => [{}],
  async run(_, { connectors, now }) {
    const status = await given(connectors.status).status();
    const recent = status.incidents
      .filter(({ resolved }) => !resolved || resolved >= daysBefore(now, INCIDENT_DAYS))
      .toSorted((a, b) => Number(!b.resolved) - Number(!a.resolved) || b.started.getTime() - a.started.getTime());
    const gap = `Only ${INCIDENTS_SHOWN} of ${recent.length} recent incidents were checked.`;
    return [
      { ...componentsEvidence(status), ...(recent.length > INCIDENTS_SHOWN && { gap }) },
      ...recent.slice(0, INCIDENTS_SHOWN).map(incidentEvidence),
    ];
  },
};

export const readLogs: Tool = {
  name: "read_logs",
  description: `The customer's log lines from the last ${LOG_DAYS} days. Empty text gives warnings and errors.`,
  input: z.strictObject({ containing: z.string() }),
  subject: "logs",
  connector: "logs",
  needsCustomer: true,
  prefetch: () => [{ containing: "" }],
  async run({ containing }, { connectors, customerId, now }) {
    const id = given(customerId);
    const wanted = String(containing).trim().toLowerCase();
    const { records, cutOff } = await given(connectors.logs).lines({
      customerId: id,
      since: daysBefore(now, LOG_DAYS),
      // Lines arrive while the ticket is worked on, and clocks differ.
      until: daysBefore(now, -1),
      most: LOG_LINES_SHOWN,
      matches: ({ level, service, message }) =>
        wanted === "" ? level !== "info" : `${service} ${message}`.toLowerCase().includes(wanted),
    });
    const about = (aspect: string, value: string): Fact => {
      return { key: `logs:${id}#${aspect}`, value, source: `logs:${id}`, title: `Logs for ${id}` };
    };
    const found = records.map((line) => logEvidence(id, line));
    const gap = `Only part of the last ${LOG_DAYS} days' logs could be checked.`;
    if (cutOff) return [...found, { fact: about("partial", gap), gap }];
    // An empty search is no evidence: its wording would be the model's, and so could pass for a new fact.
    if (found.length > 0 || wanted !== "") return found;
    return [{ fact: about("quiet", `No warnings or errors in the last ${LOG_DAYS} days.`) }];
  },
};

function componentsEvidence({ components, url }: SystemStatus): Evidence {
  const troubled = components
    .filter(({ status }) => status !== "operational")
    .map(({ name, status }) => `${name} (${status.replaceAll("_", " ")})`);
  const value = `Every component is operational${troubled.length > 0 ? ` except ${oneLine(listed(troubled), STATUS_LENGTH)}` : ""}.`;
  return { fact: { key: "status:now", value, source: "status:now", title: "Status page", url }, about: OUTAGE_WORDS };
}

function incidentEvidence({ id, title, components, started, resolved, summary, url }: Incident): Evidence {
  const when = `${formatMinute(started)} ${resolved ? `to ${formatMinute(resolved)}` : "and ongoing"}`;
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

function logEvidence(customerId: string, { time, level, service, message }: LogLine): Evidence {
  const source = `logs:${customerId}`;
  const text = clipped(message, LOG_LINE_LENGTH);
  return {
    fact: {
      // Two lines can share a moment without contradicting each other.
      key: `${source}#${time.toISOString()} ${service} ${level} ${text}`,
      value: `${formatMinute(time)}, ${service} ${level}: ${text}`,
      source,
      title: `Logs for ${customerId}`,
    },
    about: [service],
  };
}
