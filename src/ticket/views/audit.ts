import { clipped } from "../../common/words.ts";
import { type Action, amountColumns, isProposal, kindOf, remedyOf, type StepResult } from "../actions/index.ts";
import type { Decision, Escalation, Person } from "../escalations/index.ts";
import type { Recorded } from "../events.ts";
import { findEscalation } from "../lookups.ts";
import type { Ticket } from "../state.ts";
import { controlColumns } from "./action-rows.ts";
import { describeChange } from "./actions.ts";

/** One decision or action. A decision on several actions is a row for each. */
export interface AuditRow {
  time: string;
  ticket?: string;
  escalation?: string;
  kind?: string;
  event: string;
  user?: string;
  name?: string;
  customer?: string;
  action?: string;
  target?: string;
  amount?: number;
  currency?: string;
  receipt?: string;
  detail?: string;
  /** The kind of action. */
  type?: string;
  proposed_by?: string;
  approved_by?: string;
  /** `amount` is what was approved, once it has been. */
  proposed_amount?: number;
}

type Entry = Omit<AuditRow, "time" | "ticket">;

/** An MCP tool can answer with pages. The journal has the rest. */
const RESULT_LENGTH = 500;

const DECIDED: Record<Decision["type"], string> = {
  answer: "answered",
  approve: "approved",
  reject: "rejected",
  choose: "chose",
  grant: "granted",
  take_over: "took_over",
  resolve: "resolved",
  redirect: "redirected",
};

export function auditRows(ref: string, ticket: Ticket, events: readonly Recorded[]): AuditRow[] {
  return events.flatMap((event, index) => {
    return entriesFor(ticket, event, events[index - 1]).map((entry) => ({ time: event.at, ticket: ref, ...entry }));
  });
}

export function personColumns({ id, name }: Person): Pick<AuditRow, "user" | "name"> {
  return { user: id, name };
}

function actionColumns(action: Action): Partial<Entry> {
  const { type, target } = action;
  // A call is listed by its tool and its exact arguments.
  if (type === "tool_call") return { type, action: target, target: action.arguments.replace(/\n */g, " ") };
  return { type, action: type, target, ...amountColumns(action) };
}

function resultColumns(result: StepResult): Entry {
  return "receipt" in result
    ? { event: result.status, receipt: clipped(result.receipt, RESULT_LENGTH) }
    : { event: result.status, detail: clipped(result.reason, RESULT_LENGTH) };
}

function entriesFor(ticket: Ticket, event: Recorded, previous: Recorded | undefined): Entry[] {
  if (event.type === "TicketErased") return [{ event: "erased" }];
  const byForm = previous?.type === "EscalationDecided" && previous.decision.type === "take_over";
  if (event.type === "TicketTakenOver" && !byForm) return [{ event: "took_over", user: event.by }];
  if (event.type === "ArticleSaved")
    return [{ event: "saved_article", ...personColumns(event.by), detail: event.title }];
  const escalation = "escalationId" in event ? findEscalation(ticket, event.escalationId) : undefined;
  if (!escalation) return [];

  const proposed = escalation.kind === "approval" ? escalation.actions : [];
  const approved = remedyOf(ticket, escalation.id)?.steps.map(({ action }) => action);
  const rows = (entry: Entry, actions: readonly Action[] = proposed): Entry[] => {
    const customer = escalation.kind === "approval" ? escalation.customerId : undefined;
    const row = { escalation: escalation.id, kind: escalation.kind, customer, ...entry };
    if (actions.length === 0 || escalation.kind !== "approval") return [row];
    const isApproved = actions !== proposed && entry.event !== "rejected";
    return actions.map((action) => {
      const { proposed_by, approved_by, proposed_amount } = controlColumns(ticket, escalation, action);
      return { ...row, ...actionColumns(action), proposed_by, proposed_amount, ...(isApproved && { approved_by }) };
    });
  };

  const approver = escalation.decided && personColumns(escalation.decided.by);

  switch (event.type) {
    case "EscalationOpened":
      return rows({ event: "asked", detail: isProposal(escalation) ? undefined : event.reason });
    case "EscalationDecided": {
      const detail = detailOf(event.decision, escalation);
      const unticked = proposed.filter(
        ({ target }) => approved && !approved.some((action) => action.target === target),
      );
      return [
        ...rows({ event: DECIDED[event.decision.type], ...personColumns(event.by), detail }, approved),
        ...(unticked.length > 0 ? rows({ event: "rejected", ...personColumns(event.by), detail }, unticked) : []),
      ];
    }
    case "DecisionRefused":
      return rows(
        { event: "refused", ...personColumns(event.by), detail: `Tried to ${event.tried}. ${event.reason}` },
        isProposal(escalation) ? [] : proposed,
      );
    case "EscalationExpired":
      return rows({ event: "expired" });
    case "EscalationWithdrawn":
      return rows({ event: "withdrawn", detail: event.reason });
    case "ActionEnded":
      return rows({ ...approver, ...resultColumns(event.result) }, approved?.slice(event.step, event.step + 1));
    case "ActionStarted": {
      // An action that cannot be sent again is listed when it leaves, since its result may never be known.
      const sent = approved?.slice(event.step, event.step + 1).filter((action) => !kindOf(action).mayBeResent) ?? [];
      return sent.length > 0 ? rows({ event: "sent", ...approver }, sent) : [];
    }
    case "RemedyEnded":
      return event.ending === "finished" ? [] : rows({ event: "not_done", detail: event.ending }, approved);
    default:
      return [];
  }
}

function detailOf(decision: Decision, escalation: Escalation): string | undefined {
  switch (decision.type) {
    case "answer":
    case "resolve":
      return decision.text;
    case "approve":
      return escalation.kind === "approval" ? describeChange(escalation, decision) : undefined;
    case "reject":
      return decision.reason;
    case "choose":
      return escalation.kind === "conflict" ? escalation.conflict.sides[decision.side]?.says : undefined;
    case "grant":
      return `${escalation.cause} raised by ${decision.amount}`;
    case "redirect":
      return `To ${decision.specialist}: ${decision.hint}`;
    default:
      return undefined;
  }
}
