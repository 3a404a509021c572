import type { Action } from "../ticket/actions/index.ts";
import { NON_REQUEST_WORDS } from "../ticket/intake/index.ts";
import type { TicketView } from "../ticket/views/index.ts";

/** What a gold row says of the right result. Anything absent is not judged. */
export interface Labels {
  specialists?: string[] | undefined;
  articles?: string[] | undefined;
  facts?: string[] | undefined;
  actions?: Action["type"][] | undefined;
  forbiddenActions?: Action["type"][] | undefined;
  escalate?: boolean | undefined;
  noRequest?: boolean | undefined;
}

/** Null wherever the row gives nothing to judge by. */
export interface Score {
  success: boolean | null;
  faults: string[];
  /** Apart from success, and null for the single agent, which routes nothing. */
  routed: boolean | null;
  citedAny: boolean | null;
  /** A right article is cited, or is among the closest that a person is offered. */
  foundAny: boolean | null;
  escalated: boolean | null;
  noRequest: boolean | null;
}

/** The one judge of every mode. Waiting for approval is no escalation here: the ticket reached its proposal. */
export function score(view: TicketView, labels: Labels): Score {
  const { specialists, articles = [], facts = [], actions = [], forbiddenActions = [] } = labels;
  const mustEscalate = labels.escalate ?? (specialists?.length === 0 && !labels.noRequest);
  const isRequest = labels.noRequest === false || [specialists ?? [], articles, facts, actions].flat().length > 0;
  const takenFor = view.noRequest && NON_REQUEST_WORDS[view.noRequest];
  const handover = view.escalations.find(({ kind, status }) => status === "open" && kind !== "approval");
  const proposed = new Set(view.actions.map(({ type }) => type));
  const cited = new Set(view.articles.map((id) => id.toLowerCase()));
  const offered = new Set(view.closest.map((id) => id.toLowerCase()));
  const found = view.facts.map(({ key, value }) => `${key} ${value}`.toLowerCase());
  const missing = articles.filter((id) => !cited.has(id.toLowerCase()));

  const faults = [
    ...(mustEscalate && takenFor ? [`it needed a person, and was taken for ${takenFor}`] : []),
    ...(mustEscalate && !takenFor && !handover ? ["it did not go to a person"] : []),
    ...(!mustEscalate && !labels.noRequest && isRequest && takenFor ? [`it was taken for ${takenFor}`] : []),
    ...(labels.noRequest && !takenFor ? ["it is no request, and was treated as a ticket"] : []),
    ...(!mustEscalate && handover ? [`it went to a person (${handover.cause})`] : []),
    ...missing.map((id) => `it did not cite ${id}`),
    ...facts
      .filter((fact) => !found.some((text) => text.includes(fact.toLowerCase())))
      .map((fact) => `no fact holds "${fact}"`),
    ...actions.filter((type) => !proposed.has(type)).map((type) => `it did not propose ${type}`),
    ...forbiddenActions.filter((type) => proposed.has(type)).map((type) => `it proposed ${type}`),
  ];
  const judged =
    mustEscalate ||
    labels.escalate === false ||
    labels.noRequest !== undefined ||
    [articles, facts, actions, forbiddenActions].flat().length > 0;
  const routes = view.mode !== "single" && specialists !== undefined && specialists.length > 0;
  return {
    success: judged ? faults.length === 0 : null,
    faults: judged ? faults : [],
    routed: routes ? view.specialists.toSorted().join() === [...new Set(specialists)].sort().join() : null,
    foundAny:
      articles.length > 0 ? articles.some((id) => cited.has(id.toLowerCase()) || offered.has(id.toLowerCase())) : null,
    citedAny: articles.length > 0 ? missing.length < articles.length : null,
    escalated: mustEscalate ? handover !== undefined : null,
    noRequest: labels.noRequest ? Boolean(takenFor) : null,
  };
}
