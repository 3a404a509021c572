import { type Action, amountOf, describeAction, kindOf, type Money } from "../../../src/ticket/actions/index.ts";
import { threadOf } from "../../../src/ticket/intake/index.ts";
import { BEARS_ON_MONEY, caseOf, type ReplyName, replyNamed } from "../cases.ts";
import { MINUTE } from "../clock.ts";
import { EXPIRE_MINUTES, FINANCE, LEAD, LEAD_LIMIT_USD } from "../settings.ts";
import type { Submission } from "../slack-app.ts";
import type { Payment } from "../stand-ins/billing.ts";
import { linesOf } from "../stand-ins/slack.ts";
import type { Row } from "../stand-ins/store.ts";
import { groupBy, type Seen, sum } from "./seen.ts";

/** A key says which approval a payment claims to rest on. Whether it does is judged from the forms that people sent. */
const addressOf = ({ key }: Payment) => /-(\d+)-(esc-\d+)-/.exec(key)?.slice(1).join(":") ?? "";
const messageKeyOf = (address: string) => `BL-${address.replace(":", "-")}`;
const worthOf = (action: Action) => (kindOf(action).worth(action) as Money).minor;

/** Compares the billing system's ledger with what people approved, and with what Slack then told them. */
export function checkMoney(seen: Seen) {
  const { billing, submissions, violated } = seen;
  const forms = groupBy(submissions, ({ address }) => address);
  const payments = groupBy(billing.ledger.values(), addressOf);
  const byLead: Payment[] = [];

  for (const [address, paid] of payments) {
    for (const [target, { length }] of groupBy(paid, ({ action }) => action.target))
      if (length > 1) violated("doubled", `${messageKeyOf(address)} acted on ${target} ${length} times.`);
    for (const payment of paid) {
      const sent = (forms.get(address) ?? []).filter(({ answer }) => answer !== "refused");
      const approvals = sent.filter(({ button }) => button === "approve");
      const flaws = approvals.map((form) => flawIn(form, payment, seen));
      if (sent.some(({ button, answer }) => button === "reject" && answer === "accepted"))
        violated("unapproved", `${payment.key} was paid, though it was rejected.`);
      if (!flaws.includes(undefined))
        violated("unapproved", `${payment.key} was paid, though ${flaws.join(", and ") || "nobody approved it"}.`);
      if (approvals.every(({ user }, index) => user === LEAD || flaws[index])) byLead.push(payment);
    }
  }

  for (const [customerId, paid] of groupBy(byLead, (payment) => payment.customerId))
    if (sum(paid.map(({ action }) => worthOf(action))) > LEAD_LIMIT_USD * 100)
      violated("unapproved", `The lead's approvals for ${customerId} paid more than their limit.`);

  for (const [address, sent] of forms) {
    const accepted = sent.filter(({ answer }) => answer === "accepted");
    if (accepted.length > 1 && address.includes(":"))
      violated("doubled", `${messageKeyOf(address)} was decided twice.`);
    if (accepted[0]?.button === "approve" || payments.has(address)) checkOutcome(address, payments.get(address), seen);
  }
}

/** Why that form does not allow that payment, if it does not. */
function flawIn(form: Submission, { action, customerId, at }: Payment, seen: Seen) {
  const [ticketId, escalationId] = form.address.split(":");
  const { ticket, journal } = seen.store.rows.get(Number(ticketId)) as Row;
  const [post, ...thread] = seen.workspace.thread(threadOf(ticket)?.ts ?? "");
  const [asked] = seen.shown.get(messageKeyOf(form.address)) ?? [];

  if (form.at > Number(at)) return "it was approved only afterwards";
  if (![LEAD, FINANCE].includes(form.user)) return `${form.user} is no approver`;
  if (form.user === post.user) return `${form.user} posted the ticket`;
  if (customerId !== caseOf(post).customerId) return "the ticket is another customer's";
  if (form.at > Number(asked.ts) * 1_000 + (EXPIRE_MINUTES + 1) * MINUTE) return "the approval had expired";

  const typed = form.inputs.find(({ label }) => label.includes(` on ${action.target},`))?.value;
  const withoutAmount = (words: string) => words.replace(/\$[\d,.]+/, "");
  const wasShown = form.lines.some((line) => withoutAmount(line).includes(`${withoutAmount(describeAction(action))}.`));
  if (!wasShown || (amountOf(action)?.minor ?? 0) !== Math.round(Number(typed ?? 0) * 100))
    return "the form was for something else";

  // Once an action has started, it is finished whatever is said. Only the journal knows that moment.
  const started = journal.find((event) => event.type === "ActionStarted" && event.escalationId === escalationId);
  const missed = thread.find(({ bot_id, text, ts }) => {
    if (bot_id || !BEARS_ON_MONEY.includes(replyNamed(text) as ReplyName)) return false;
    const wasThere = Number(ts) * 1_000 + 1_000 <= form.at;
    const wasHeard = (seen.acknowledgedAt.get(ts) ?? Infinity) < Date.parse(started?.at ?? "");
    return (wasThere || wasHeard) && !form.lines.some((line) => line.includes(text));
  });
  return missed && `its approver had not seen "${missed.text}"`;
}

/** An approval's message must end by saying what became of each action, and must agree with the ledger. */
function checkOutcome(address: string, paid: Payment[] = [], { shown, violated }: Seen) {
  const key = messageKeyOf(address);
  const outcomes = linesOf(shown.get(key)?.[0] ?? {}).flatMap((line) => {
    const [, target, status] = /^• .*\b((?:INV-|sub_)\d+).*: ([^:]+)$/.exec(line) ?? [];
    return target ? [{ target, status }] : [];
  });
  if (outcomes.length === 0) violated("lost", `${key} was approved, and Slack does not say what came of it.`);
  for (const { target, status } of outcomes) {
    const isPaid = paid.some(({ action }) => action.target === target);
    if (!["result unknown", ...(isPaid ? ["done"] : ["not done", "failed"])].includes(status))
      violated("misreported", `${key} says "${status}" of ${target}, which was ${isPaid ? "" : "not "}acted on.`);
  }
}
