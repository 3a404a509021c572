import type { Report } from "../../ticket/facts/index.ts";
import { wholeText } from "../../ticket/intake/index.ts";
import type { RunOutcome } from "../../ticket/runs/index.ts";
import { amountsIn } from "../checks/amounts.ts";
import { checkReport } from "../checks/report.ts";
import type { Conversation } from "../conversation.ts";
import type { Consult, Verdict } from "../loop.ts";
import { type ModelChoice, maxArticles, type Team } from "../team.ts";
import { checkWording } from "./checker.ts";
import type { SpecialistBrief } from "./specialist.ts";

/** The small model, when this task is to start on it. */
export function smallModelFor(
  { specialist, ticket, link, customer }: SpecialistBrief,
  team: Team,
): ModelChoice | undefined {
  if (ticket.onSmallModel) return team.howTo;
  const { task, redo } = link.run;
  if (!task.howTo || redo || specialist.hasOwnModel) return undefined;
  const hasAccount = customer?.status === "found" || customer?.status === "several";
  return hasAccount || amountsIn(wholeText(ticket)).length > 0 ? undefined : team.howTo;
}

/** Code checks a report first, since that costs nothing. The checker then reads what Claude wrote. */
export async function judgeReport(
  output: unknown,
  conversation: Conversation,
  { brief, team, consult }: { brief: SpecialistBrief; team: Team; consult: Consult },
): Promise<Verdict> {
  const {
    specialist,
    ticket,
    now,
    link: { run },
  } = brief;
  const needsReply = !run.task.factsOnly && !run.parent;
  const checked = checkReport(output, conversation, { ...brief, maxArticles: maxArticles(specialist), needsReply });
  const sendBack = (faults: readonly string[]): Verdict => ({
    fault: faults.join(" "),
    lastResort: checked.report && findingsOnly(checked.report),
  });
  if (!checked.report || checked.faults.length > 0) return sendBack(checked.faults);

  const { report, support } = checked;
  if (report.engine === "rules" || report.verdict === "out_of_scope") return { outcome: { kind: "reported", report } };
  const canMoveUp = !ticket.onSmallModel && conversation.request.model !== specialist.model && run.task.howTo;
  if (report.confidence === "low" && canMoveUp)
    return {
      fault: "Its confidence is low. Look at the evidence afresh, and search or read more if that could settle it.",
    };

  const { greeting = "", reply, recommendation, reason = "" } = report;
  const words = { draft: reply && `${greeting}\n\n${reply}`.trim(), note: `${recommendation} ${reason}`.trim() };
  const { faults, ...check } = await checkWording(words, support, { team, run, now, consult });
  return faults.length > 0 ? sendBack(faults) : { outcome: { kind: "reported", report: { ...report, ...check } } };
}

/** What a tool found is still true when the words about it have failed, and saves the person who takes over a search. */
function findingsOnly({ facts, notChecked, engine }: Report): RunOutcome | undefined {
  if (facts.length === 0) return undefined;
  const reason = "Its answer failed Backline's checks each time, because it said more than its sources do.";
  const words = { recommendation: "These are the sources that it relied on.", reason, reply: "" };
  return {
    kind: "reported",
    report: { verdict: "needs_person", confidence: "low", facts, actions: [], notChecked, engine, ...words },
  };
}
