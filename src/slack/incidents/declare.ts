import { cardThreadOf } from "../../ticket/delivery/index.ts";
import { incidentRef } from "../../ticket/incidents/index.ts";
import { refOf } from "../../ticket/views/index.ts";
import type { Slack } from "../delivery.ts";
import type { Inbox } from "../inbox.ts";
import { NOT_OPEN } from "./message.ts";

const USAGE =
  "Say what is broken, as in `/backline incident Checkout is down BL-12`. To add a ticket: `/backline incident INC-3 BL-14`.";
const MAX_TICKETS_NAMED = 20;
const REFERENCE = /\b(BL|INC)-?(\d{1,9})\b,?/gi;

interface Asker {
  by: string;
  channel: string;
}

/** `/backline incident`: words declare an incident, and tickets' numbers put them in it or in one that is named. */
export async function declareIncident(words: string, asker: Asker, slack: Slack, inbox: Inbox): Promise<string> {
  const numbersAfter = (prefix: string): number[] =>
    [...words.matchAll(REFERENCE)].flatMap(([, mark, number]) =>
      mark?.toUpperCase() === prefix ? Number(number) : [],
    );
  const [[named], ids] = [numbersAfter("INC"), numbersAfter("BL").slice(0, MAX_TICKETS_NAMED)];
  const title = words.replace(REFERENCE, "").trim();
  // One word, such as "list" or "help", is a guess at a command, and must not call anyone.
  const hasTitle = countWords(title) > (ids.length > 0 ? 0 : 1);
  if (named === undefined ? !hasTitle : ids.length === 0) return USAGE;
  if ((await slack.members.standingOf(asker.by)) === "guest") return "Only a full member of the workspace can do this.";

  const refusal = await whyNotJoinable(ids, asker, slack, inbox);
  if (refusal) return refusal;

  const joins = ids.map((ticketId) => ({ type: "Join", ticketId }) as const);
  if (named !== undefined) {
    if (!(await inbox.incidents.load(named))) return `There is no ${incidentRef(named)}.`;
    return (await inbox.incidents.submit(named, ...joins)).isChanged ? `Added to ${incidentRef(named)}.` : NOT_OPEN;
  }

  const open = await inbox.incidents.open();
  const same = open.find(({ incident }) => incident.declared?.title.toLowerCase() === title.toLowerCase());
  if (same)
    return `${incidentRef(same.id)} is already open with that title. To add a ticket: \`/backline incident ${incidentRef(same.id)} BL-14\`.`;

  const channel = inbox.incidents.channel ?? asker.channel;
  const opening = { type: "Open", channel, declared: { by: asker.by, title } } as const;
  const { id } = await inbox.incidents.submit(undefined, opening, ...joins);
  return `${incidentRef(id)} is declared. Tickets that report the same will join it.`;
}

function countWords(title: string): number {
  return [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(title)].filter(
    ({ isWordLike }) => isWordLike,
  ).length;
}

async function whyNotJoinable(
  ids: readonly number[],
  { by, channel }: Asker,
  slack: Slack,
  inbox: Inbox,
): Promise<string | undefined> {
  for (const id of ids) {
    const ticket = await inbox.load(id);
    const home = ticket && cardThreadOf(ticket)?.channel;
    const isVisible = home && (home === channel || (await slack.members.visibleTo(by, [home])).has(home));
    if (!isVisible || ticket.erased) return `There is no ${refOf(id)} that you can see.`;
    if (ticket.incident?.isOver === false) return `${refOf(id)} is already in ${incidentRef(ticket.incident.id)}.`;
  }
  return undefined;
}
