import type { Folds } from "../event-shape.ts";
import type { Ticket } from "../state.ts";
import type { Action } from "./action.ts";
import type { Tier } from "./authority.ts";
import type { RemedyEnding, RemedyEvent, StepResult } from "./events.ts";

export interface Step {
  action: Action;
  /** Recorded before the action is sent, so a started step with no result may have happened. */
  started: boolean;
  result: StepResult | null;
  /** When it got that result, and when the result was last looked up. */
  resultAt: string | null;
  checkedAt: string | null;
  isCheckDue: boolean;
}

/** The actions that one approval allows, which are carried out in order. */
export interface Remedy {
  escalationId: string;
  customerId: string;
  steps: Step[];
  /** Its approver's limits. */
  upTo: Tier["upTo"] | undefined;
  /** Raised by each claim. Only the latest attempt may write. */
  attempt: number;
  ending: RemedyEnding | null;
}

export interface ActionsState {
  remedies: Remedy[];
}

export const NO_ACTIONS: ActionsState = { remedies: [] };

const NOT_STARTED = { started: false, result: null, resultAt: null, checkedAt: null, isCheckDue: false };

export const remedyFolds: Folds<RemedyEvent> = {
  RemedyApproved({ remedies }, { escalationId, customerId, actions, upTo }) {
    const steps = actions.map((action) => ({ action, ...NOT_STARTED }));
    return { remedies: [...remedies, { escalationId, customerId, steps, upTo, attempt: 0, ending: null }] };
  },
  RemedyClaimed: (ticket, { escalationId, attempt }) => changeRemedy(ticket, escalationId, () => ({ attempt })),
  ActionStarted: (ticket, event) => changeStep(ticket, event, { started: true }),
  ActionEnded: (ticket, event) =>
    changeStep(ticket, event, { result: event.result, resultAt: event.at, checkedAt: event.at }),
  ActionCheckDue: (ticket, event) => changeStep(ticket, event, { isCheckDue: true }),
  ActionChecked: (ticket, event) => changeStep(ticket, event, { isCheckDue: false, checkedAt: event.at }),
  RemedyEnded: (ticket, { escalationId, ending }) => changeRemedy(ticket, escalationId, () => ({ ending })),
};

function changeRemedy(
  { remedies }: Ticket,
  id: string,
  change: (remedy: Remedy) => Partial<Remedy>,
): Pick<ActionsState, "remedies"> {
  return { remedies: remedies.map((one) => (one.escalationId === id ? { ...one, ...change(one) } : one)) };
}

function changeStep(
  ticket: Ticket,
  where: { escalationId: string; step: number },
  change: Partial<Step>,
): Pick<ActionsState, "remedies"> {
  return changeRemedy(ticket, where.escalationId, ({ steps }) => ({
    steps: steps.map((step, index) => (index === where.step ? { ...step, ...change } : step)),
  }));
}
