import { capitalised } from "../../common/words.ts";
import type { NotePart } from "../../connectors/helpdesk/helpdesk.ts";
import { type Approval, actionsUnder, isProposal, kindOf, remedyOf } from "../../ticket/actions/index.ts";
import { sourceLabel } from "../../ticket/facts/index.ts";
import type { PlannedNote } from "../../ticket/helpdesk/index.ts";
import { escalationsOfKind, openEscalations } from "../../ticket/lookups.ts";
import type { Ticket } from "../../ticket/state.ts";
import { answerOf, describeTracked, refOf } from "../../ticket/views/index.ts";

/** A private note, as the ticket is now. */
export function noteFor(
  ticketId: number,
  ticket: Ticket,
  { receiptFor }: PlannedNote,
  threadUrl: string | undefined,
): NotePart[] {
  const { draft, partialDraft, findings, actions, notChecked } = answerOf(ticket);
  const ref = refOf(ticketId);
  const mustWait = openEscalations(ticket).some(isProposal);
  const words: NotePart[] = draft
    ? [
        { heading: mustWait ? "Draft reply. Do not send it until the approval is given in Slack." : "Draft reply" },
        { quote: draft },
      ]
    : partialDraft
      ? [{ heading: "Start of a reply, for you to finish" }, { quote: partialDraft }]
      : [];
  const thread: NotePart[] = threadUrl ? [{ link: threadUrl, label: `${ref} in Slack` }] : [];
  const approval = escalationsOfKind(ticket, "approval").find(({ id }) => id === receiptFor);
  if (approval)
    return [{ heading: `Receipt from Backline (${ref})` }, ...receiptOf(ticket, approval), ...words, ...thread];

  const sources = [...new Map(findings.flatMap(({ facts }) => facts).map((fact) => [sourceLabel(fact), fact.url]))];
  const waiting = openEscalations(ticket).flatMap(({ kind, reason }) =>
    kind === "approval" ? [] : [`For a person: ${reason}`],
  );
  return [
    { heading: `From Backline (${ref})` },
    ...[...waiting, ...notChecked].map((text) => ({ text })),
    ...words,
    ...(actions.length > 0 ? [{ heading: "Actions" }, { list: actions.map(describeTracked) }] : []),
    { heading: "Findings" },
    ...findings.flatMap(({ specialist, recommendation, facts }): NotePart[] => [
      { text: `${capitalised(specialist)}: ${recommendation}` },
      { list: facts.flatMap(({ article, value }) => (article ? [] : [value])) },
    ]),
    { heading: "Sources" },
    ...sources.map(([label, link]) => (link ? { link, label } : { text: label })),
    ...thread,
  ].filter((part) => !("list" in part) || part.list.length > 0);
}

function receiptOf(ticket: Ticket, approval: Approval): NotePart[] {
  const { steps = [] } = remedyOf(ticket, approval.id) ?? {};
  const list = actionsUnder(ticket, approval).map((tracked) => {
    const { result } = steps.find(({ action }) => action === tracked.action) ?? {};
    const id = result && "receipt" in result && !kindOf(tracked.action).hasPrivateResult ? ` (${result.receipt})` : "";
    return `${describeTracked(tracked)}${id}`;
  });
  return [{ list }, { text: `Approved by ${approval.decided?.by.name}.` }];
}
