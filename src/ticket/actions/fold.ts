import type { Folds } from "../event-shape.ts";
import type { Ticket } from "../state.ts";
import type { Action } from "./action.ts";
import type { RemedyEnding, RemedyEvent, StepResult } from "./events.ts";

export interface Step {
  action: Action;
  /** Recorded before the action is sent, so a started step with no result may have happened. */
  started: boolean;
  result: StepResult | null;
}

/** The actions that one approval allows, which are carried out in order. */
export interface Remedy {
  escalationId: string;
  customerId: string;
  steps: Step[];
  /** Raised by each claim. Only the latest attempt may write. */
  attempt: number;
  ending: RemedyEnding | null;
}

export interface ActionsState {
  remedies: Remedy[];
}

export const NO_ACTIONS: ActionsState = { remedies: [] };

export const remedyFolds: Folds<RemedyEvent> = {
  RemedyApproved({ remedies }, { escalationId, customerId, actions }) {
    const steps = actions.map((action) => ({ action, started: false, result: null }));
    return { remedies: [...remedies, { escalationId, customerId, steps, attempt: 0, ending: null }] };
  },
  RemedyClaimed: (ticket, { escalationId, attempt }) => changeRemedy(ticket, escalationId, () => ({ attempt })),
  ActionStarted: (ticket, event) => changeStep(ticket, event, { started: true }),
  ActionEnded: (ticket, event) => changeStep(ticket, event, { result: event.result }),
  RemedyEnded: (ticket, { escalationId, ending }) => changeRemedy(ticket, escalationId, () => ({ ending })),
};

function changeRemedy({ remedies }: Ticket, id: string, change: (remedy: Remedy) => Partial<Remedy>): ActionsState {
  return { remedies: remedies.map((one) => (one.escalationId === id ? { ...one, ...change(one) } : one)) };
}

function changeStep(
  ticket: Ticket,
  where: { escalationId: string; step: number },
  change: Partial<Step>,
): ActionsState {
  return changeRemedy(ticket, where.escalationId, ({ steps }) => ({
    steps: steps.map((step, index) => (index === where.step ? { ...step, ...change } : step)),
  }));
}
