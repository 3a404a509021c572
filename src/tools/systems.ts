import { z } from "zod";
import type { Incident, LogLine, SystemStatus } from "../connectors/records.ts";
import { clipped, listed } from "../ticket/words.ts";
import { daysBefore, type Evidence, formatMinute, given, type Tool } from "./tool.ts";

const INCIDENT_DAYS = 14;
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
    const { components, incidents } = await given(connectors.status).status();
    const recent = incidents.filter(({ resolved }) => !resolved || resolved >= daysBefore(now, INCIDENT_DAYS));
    return [componentsEvidence(components), ...recent.map(incidentEvidence)];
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
    const lines = (await given(connectors.logs).lines(id, daysBefore(now, LOG_DAYS)))
      .filter(({ level, service, message }) => {
        return wanted === "" ? level !== "info" : `${service} ${message}`.toLowerCase().includes(wanted);
      })
      .toSorted((a, b) => b.time.getTime() - a.time.getTime())
      .slice(0, LOG_LINES_SHOWN);
    // An empty search is no evidence: its wording would be the model's, and so could pass for a new fact.
    if (lines.length > 0 || wanted !== "") return lines.map((line) => logEvidence(id, line));

    const value = `No warnings or errors in the last ${LOG_DAYS} days.`;
    return [{ fact: { key: `logs:${id}#quiet`, value, source: `logs:${id}`, title: `Logs for ${id}` } }];
  },
};

function componentsEvidence(components: SystemStatus["components"]): Evidence {
  const troubled = components
    .filter(({ status }) => status !== "operational")
    .map(({ name, status }) => `${name} (${status.replaceAll("_", " ")})`);
  const value = `Every component is operational${troubled.length > 0 ? ` except ${listed(troubled)}` : ""}.`;
  return { fact: { key: "status:now", value, source: "status:now", title: "Status page" }, about: OUTAGE_WORDS };
}

function incidentEvidence({ id, title, components, started, resolved, summary }: Incident): Evidence {
  const when = `${formatMinute(started)} ${resolved ? `to ${formatMinute(resolved)}` : "and ongoing"}`;
  const source = `status:${id}`;
  return {
    fact: { key: source, value: `${title}, from ${when}. ${summary}`, source, title: `Incident ${id}` },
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
