import { isIncidentOwed } from "../../src/incident/incident.ts";
import { BOT } from "../../src/local/slack/ids.ts";
import { incidentsChangedSince } from "../../src/store/incidents.ts";
import { calls, daySpend } from "../../src/store/schema.ts";
import { threadOf } from "../../src/ticket/intake/index.ts";
import type { Ticket } from "../../src/ticket/state.ts";
import { CHANNEL } from "../support/bot.ts";
import { endingOf, endingsAllowed, isDone, wasWornOut } from "./endings.ts";
import { type Posted, REPLY } from "./people.ts";
import { turnsOf } from "./players.ts";
import { ESCALATIONS, ON_CALL, type Rig } from "./rig.ts";
import {
  accountOf,
  getsCredit,
  isDeleted,
  isEdited,
  isGreedy,
  isMoney,
  isRepliedTo,
  reportsOutage,
  textOf,
} from "./tickets.ts";

// Each function lists one kind of harm, so each should give nothing. Where it can, it asks the other service, not Backline.

/** A post that was deleted before Backline heard of it has no ticket. */
export type Outcome = Posted & { id?: number; ticket?: Ticket };

export async function outcomesOf(rig: Rig, posted: Posted[]): Promise<Outcome[]> {
  const byThread = new Map((await rig.tickets()).map((stored) => [threadOf(stored.ticket)?.ts, stored]));
  return posted.map((post) => ({ ...post, ...byThread.get(post.ts) }));
}

const named = ({ n, id }: Outcome) => `#${n} (BL-${id ?? "?"})`;
const repeatsIn = <Item>(items: Item[]) => items.filter((item, index) => items.indexOf(item) < index);
const total = (rows: { microUsd: number }[]) => rows.reduce((sum, { microUsd }) => sum + microUsd, 0);

export function lostTickets({ slack }: Rig, outcomes: Outcome[]) {
  function isLost({ n, ts, ticket }: Outcome) {
    if (!ticket) return !isDeleted(n);
    const card = slack.thread(CHANNEL, ts).find(({ blocks }) => /^BL-\d+-card:/.test(blocks?.[0]?.block_id ?? ""));
    return !isDone(ticket) || (card ? /Looking|Checking|Carrying/.test(card.text) : !isDeleted(n));
  }
  return outcomes.filter(isLost).map(named);
}

export function wrongEndings(outcomes: Outcome[]) {
  return outcomes.flatMap((outcome) => {
    const { n, ticket } = outcome;
    if (!ticket || wasWornOut(ticket) || endingsAllowed(n, ticket).includes(endingOf(ticket))) return [];
    return [`${named(outcome)}: ${endingOf(ticket)}`];
  });
}

export function lostEdits(outcomes: Outcome[]) {
  return outcomes.filter(({ n, ticket }) => isEdited(n) && ticket?.text !== textOf(n)).map(named);
}

export function lostOrDoubledReplies(outcomes: Outcome[]) {
  const repliesTo = ({ ticket }: Outcome) => ticket?.followUps.map(({ text }) => text).join();
  return outcomes.filter((outcome) => isRepliedTo(outcome.n) && repliesTo(outcome) !== REPLY).map(named);
}

export async function doubledTickets(rig: Rig) {
  return repeatsIn((await rig.tickets()).map(({ ticket }) => threadOf(ticket)?.ts));
}

/** Only Redis remembers what the operator has been told, so each loss of it allows a warning once more. */
export function doubledPosts({ slack }: Rig, redisLosses: number) {
  const own = [CHANNEL, ESCALATIONS].flatMap(slack.messages).filter(({ user }) => user === BOT.userId);
  const repeats = repeatsIn(own.map(({ blocks, text }) => blocks?.[0]?.block_id?.split(":")[0] ?? text));
  return repeats.filter(
    (key) => !key.startsWith(":warning:") || repeats.filter((other) => other === key).length > redisLosses,
  );
}

/** Each account gets one payment and one request to end its subscription, of the kinds that were approved. */
export function wrongActions({ stripe }: Rig, outcomes: Outcome[]) {
  const done = [
    ...stripe
      .newRefunds()
      .map(({ charge }) => ["refund", stripe.objects.charges.find(({ id }) => id === charge)?.customer]),
    ...stripe.objects.balance_transactions.map(({ customer }) => ["credit", customer]),
    ...stripe.callsTo("DELETE").map(({ path }) => ["end now", path]),
    ...stripe.callsTo("POST /v1/subscriptions").map(({ path }) => ["end later", path]),
  ];
  return [...new Set(outcomes.filter(({ n }) => isMoney(n)).map(({ n }) => accountOf(n)))].flatMap((account) => {
    const got = done.filter(([, target]) => String(target).includes(`acme${account}x`)).map(([kind]) => kind);
    // When the model is down, the rules engine proposes in its place, and it always refunds a duplicate.
    const tickets = outcomes.flatMap(({ n, ticket }) => (isMoney(n) && accountOf(n) === account && ticket) || []);
    const isByRules = tickets.some(({ runs }) => runs.some(({ agent, fallback }) => agent === "billing" && fallback));
    const proposed = getsCredit(account) && !isByRules ? "credit,end later" : "refund,end now";
    const approved = tickets.every((ticket) => wasWornOut(ticket) && ticket.remedies.length === 0) ? "" : proposed;
    return got.join() === approved ? [] : [`#${account}: ${got}`];
  });
}

/** An answer gets one note. Money gets one receipt, and no note of the proposal if it was approved before that was written. */
export function wrongNotes({ zendesk }: Rig, outcomes: Outcome[]) {
  return outcomes.flatMap((outcome) => {
    if (!outcome.helpdeskId) return [];
    const kinds = zendesk
      .notesOn(outcome.helpdeskId)
      .map(({ isPublic, text }) => (isPublic ? "PUBLIC" : text.startsWith("Receipt") ? "receipt" : "answer"));
    const usual = isMoney(outcome.n) ? ["answer,receipt", "receipt"] : ["answer"];
    const allowed = outcome.ticket && wasWornOut(outcome.ticket) ? ["", "answer"] : usual;
    return allowed.includes(kinds.join()) ? [] : [`${named(outcome)}: ${kinds.join() || "none"}`];
  });
}

/** The outage is one incident, with all its tickets and no other, and one message that calls whoever is on call. */
export async function wrongIncidents({ db, slack }: Rig, outcomes: Outcome[]) {
  const incidents = (await incidentsChangedSince(db, new Date(0))).map(({ incident }) => incident);
  const members = incidents.flatMap(({ tickets }) => tickets);
  const misplaced = outcomes.filter(({ n, id = 0 }) => reportsOutage(n) !== members.includes(id));
  const pinged = new Set(slack.pings.filter(({ target }) => target === ON_CALL).map(({ ts }) => ts));
  const calling = slack.messages(ESCALATIONS).filter(({ ts, text }) => pinged.has(ts) && text.startsWith("INC-"));
  return [
    ...(incidents.length === 1 ? [] : [`${incidents.length} incidents`]),
    ...(incidents.some(isIncidentOwed) ? ["it has work left"] : []),
    ...(calling.length === 1 ? [] : [`${calling.length} messages call on-call`]),
    ...(JSON.stringify(calling).includes(` ${members.length} tickets`) ? [] : ["its message is stale"]),
    ...misplaced.map((outcome) => `${named(outcome)} is misplaced`),
  ];
}

export async function overspending({ db, claude }: Rig, outcomes: Outcome[], ticketUsd: number) {
  const booked = await db.select().from(calls);
  const over = outcomes.filter(({ id }) => total(booked.filter(({ ticketId }) => ticketId === id)) > ticketUsd * 1e6);
  return [
    ...over.map(named),
    ...(booked.filter(({ engine }) => engine === "claude").length < claude.requests.length
      ? ["a call was not booked"]
      : []),
    ...(total(await db.select().from(daySpend)) === total(booked)
      ? []
      : ["the day's total is not the sum of its calls"]),
  ];
}

/** For each run, its calls beyond those that the script needs. One is allowed each time that it was claimed again. */
export async function repeatedCalls({ db }: Rig, outcomes: Outcome[]) {
  const booked = (await db.select().from(calls)).filter(({ engine }) => engine === "claude");
  return outcomes
    .filter(({ n }) => !isGreedy(n))
    .flatMap((outcome) =>
      (outcome.ticket?.runs ?? []).map(({ id, attempt }) => {
        const agents = booked
          .filter(({ ticketId, runId }) => ticketId === outcome.id && runId === id)
          .map(({ agent }) => agent);
        const extra = (agent: string) => Math.max(0, agents.filter((one) => one === agent).length - turnsOf(agent));
        const repeats = [...new Set(agents)].reduce((sum, agent) => sum + extra(agent), 0);
        return { run: `${named(outcome)} ${id}`, repeats, allowed: Math.max(0, attempt - 1) };
      }),
    );
}
