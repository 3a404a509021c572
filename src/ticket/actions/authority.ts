import { z } from "zod";
import { daysBefore } from "../../common/dates.ts";
import type { Limits } from "../budget/index.ts";
import { escalationsOfKind } from "../lookups.ts";
import type { Ticket } from "../state.ts";
import { type Action, amountOf, kindOf } from "./action.ts";
import type { Approval } from "./approvals.ts";
import type { RemedyEnding } from "./events.ts";
import type { Remedy } from "./fold.ts";
import { decisionsOn, type PastAction, type PastDecision } from "./history.ts";
import { formatMoney, money } from "./money.ts";

/** What one of the settings' approver entries allows. */
export interface Tier {
  /** Whole units by currency, or any amount when null. */
  upTo: Record<string, number> | null;
  /** The MCP tools whose calls it may approve, as `server.tool` or `server.*`. Absent: any. */
  tools?: readonly string[] | undefined;
}

/** Whether someone may approve what they asked for. `alone`: only when no other approver can. */
export const SelfApproval = z.enum(["alone", "never", "always"]);
export type SelfApproval = z.infer<typeof SelfApproval>;

/** All that decides who may approve. The server reads it afresh for each decision. */
export interface Controls {
  /** By person. A group whose members are not known stands under its own id. */
  approvers: ReadonlyMap<string, readonly Tier[]>;
  selfApproval: SelfApproval;
  /** Of the account's other tickets. */
  history: readonly PastAction[];
}

/** A limit is on all that an approver has approved for one customer in this time. */
const LIMIT_DAYS = 30;

export const NOT_AN_APPROVER = "Only an approver can do this, and you are not listed as one.";

interface Asking {
  approval: Approval;
  ticket: Ticket;
  now: Date;
}

/** Why this person cannot approve it, or nothing when they can. */
export function authorityGap(userId: string, asking: Asking, controls: Controls): string | undefined {
  const { approvers, selfApproval } = controls;
  const gap = limitGap(userId, asking, controls);
  const requesters = [asking.ticket.author, ...proposersOf(asking)];
  if (gap || selfApproval === "always" || !requesters.includes(userId)) return gap;

  const anotherCan = [...approvers.keys()].some((id) => !requesters.includes(id) && !limitGap(id, asking, controls));
  if (selfApproval === "alone" && !anotherCan) return undefined;
  return `You ${userId === asking.ticket.author ? "posted this ticket" : "proposed this"}, so another approver must decide.`;
}

/** An instruction in the thread counts as proposing when it brings in an action. One that only takes a step away does not. */
function proposersOf({ approval, ticket }: Asking): (string | null | undefined)[] {
  const wasAskedBefore = (position: number, { type, target }: Action): boolean =>
    escalationsOfKind(ticket, "approval").some(
      (earlier) =>
        earlier.position < position &&
        earlier.actions.some((one) => one.target === target && kindOf(one).stem === kindOf({ type }).stem),
    );
  const instructions = ticket.followUps.filter(
    ({ kind, position }) =>
      kind === "instruction" &&
      position < approval.position &&
      !approval.actions.every((action) => wasAskedBefore(position, action)),
  );
  return [approval.proposedBy?.id, ...instructions.map(({ user }) => user)];
}

/** The limit is on all that was proposed, so neither lowering nor unticking is a way round it. */
function limitGap(userId: string, asking: Asking, { approvers, history }: Controls): string | undefined {
  const { actions } = asking.approval;
  const listed = approvers.get(userId) ?? [];
  if (listed.length === 0) return NOT_AN_APPROVER;
  const calls = actions.filter((action) => kindOf(action).provider === "mcp");
  const tiers = listed.filter((tier) => calls.every(({ target }) => allowsTool(tier, target)));
  if (tiers.length === 0) return `You are not listed as an approver of calls to ${calls[0]?.target}.`;

  const earlier = approvedLately(userId, asking, history).map(({ action }) => action);
  return amountGap(highestLimits(tiers), actions, earlier, asking);
}

function allowsTool({ tools }: Tier, tool: string): boolean {
  return tools?.some((name) => name === tool || name === `${tool.split(".")[0]}.*`) ?? true;
}

export function highestLimits(tiers: readonly Tier[]): Tier["upTo"] {
  if (tiers.some(({ upTo }) => upTo === null)) return null;
  return Object.fromEntries(tiers.flatMap(({ upTo }) => Object.entries(upTo ?? {})).sort(([, a], [, b]) => a - b));
}

function approvedLately(
  userId: string,
  { approval, ticket, now }: Asking,
  history: Controls["history"],
): PastDecision[] {
  return [...history, ...decisionsOn(ticket, approval.customerId, approval.id)].filter(
    ({ by, at, status }) =>
      by.id === userId &&
      new Date(at) > daysBefore(now, LIMIT_DAYS) &&
      ["approved", "succeeded", "unknown"].includes(status),
  );
}

function amountGap(
  upTo: Tier["upTo"],
  actions: readonly Action[],
  earlier: readonly Action[],
  { ticket: { limits }, now }: Asking,
): string | undefined {
  if (upTo === null) return undefined;
  if (actions.some((action) => isPastRefundDays(action, limits, now)))
    return `The charge is older than ${limits.refundDays} days, so only an approver with no limit can approve it.`;
  if (actions.some((action) => kindOf(action).worth(action) === "unknown"))
    return "The subscription's price varies, so only an approver with no limit can cancel it.";

  const before = worthByCurrency(earlier);
  for (const [currency, minor] of worthByCurrency(actions)) {
    const [limit, used] = [money(upTo[currency] ?? 0, currency), before.get(currency) ?? 0];
    if (minor + used <= limit.minor) continue;
    if (limit.minor === 0) return `You cannot approve amounts in ${currency.toUpperCase()}.`;
    const [total, lately] = [minor, used].map((amount) => formatMoney({ minor: amount, currency }));
    return [
      `You can approve up to ${formatMoney(limit)}, and this comes to ${total}.`,
      ...(actions.some((action) => !amountOf(action)) ? ["A cancellation counts as one period's price."] : []),
      ...(used > 0 ? [`You have also approved ${lately} for this customer in the last ${LIMIT_DAYS} days.`] : []),
    ].join(" ");
  }
  return undefined;
}

function worthByCurrency(actions: readonly Action[]): Map<string, number> {
  const totals = new Map<string, number>();
  for (const worth of actions.map((action) => kindOf(action).worth(action)))
    if (worth && worth !== "unknown") totals.set(worth.currency, worth.minor + (totals.get(worth.currency) ?? 0));
  return totals;
}

/**
 * Asked again just before a remedy starts, with the account held. Two approvals that were given at the same moment may
 * each have fitted the limit, and a charge may have grown too old meanwhile.
 */
export function limitPassed(
  remedy: Remedy,
  ticket: Ticket,
  history: Controls["history"],
  now: Date,
): RemedyEnding | undefined {
  const approval = escalationsOfKind(ticket, "approval").find(({ id }) => id === remedy.escalationId);
  const actions = remedy.steps.map(({ action }) => action);
  if (remedy.upTo === null || !approval?.decided) return undefined;
  if (actions.some((action) => isPastRefundDays(action, ticket.limits, now))) return "old_charge";
  const asking = { approval, ticket, now };
  const underWay = approvedLately(approval.decided.by.id, asking, history).filter(({ isCommitted }) => isCommitted);
  const gap =
    remedy.upTo &&
    amountGap(
      remedy.upTo,
      actions,
      underWay.map(({ action }) => action),
      asking,
    );
  return gap ? "over_limit" : undefined;
}

/** An approver may lower an amount, and never raise it. */
export function amountFault(action: Action, minor: number | undefined): string | undefined {
  const proposed = amountOf(action);
  if (!proposed || minor === undefined) return undefined;
  if (Number.isInteger(minor) && minor > 0 && minor <= proposed.minor) return undefined;
  return `Give an amount above zero, up to the ${formatMoney(proposed)} proposed.`;
}

/** Whether it gives back a payment that is older than the desk's refund window. */
export function isPastRefundDays(action: Action, { refundDays }: Limits, now: Date): boolean {
  const chargedAt = kindOf(action).chargedAt(action);
  return chargedAt !== null && new Date(chargedAt) < daysBefore(now, refundDays);
}
