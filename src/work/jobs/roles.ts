import type { Role } from "../../agents/loop.ts";
import type { Link } from "../../agents/roles/colleagues.ts";
import { composerRole } from "../../agents/roles/composer.ts";
import { replyReaderRole } from "../../agents/roles/reply-reader.ts";
import { reviewerRole } from "../../agents/roles/reviewer.ts";
import { specialistRole } from "../../agents/roles/specialist.ts";
import { triageRole } from "../../agents/roles/triage.ts";
import type { Upstream } from "../../agents/roles/upstream.ts";
import { wavePlannerRole } from "../../agents/roles/wave-planner.ts";
import type { Team } from "../../agents/team.ts";
import { answerFact, type Board, personsAnswers } from "../../ticket/facts/index.ts";
import { wholeText } from "../../ticket/intake/index.ts";
import { engineOf, findEscalation } from "../../ticket/lookups.ts";
import { upstreamOf } from "../../ticket/plans/index.ts";
import type { Run } from "../../ticket/runs/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import { actionsDone } from "../../ticket/views/index.ts";
import type { Services } from "../services.ts";

/** Everything that a run is told. Nothing when its specialist has left the desk. */
export async function roleFor(
  ticketId: number,
  ticket: Ticket,
  link: Link,
  services: Pick<Services, "blackboard" | "log"> & { team: Team },
): Promise<Role | undefined> {
  const { run } = link;
  const { blackboard, log, team } = services;
  if (run.kind === "triage")
    return run.betweenWaves ? wavePlannerRole(ticket, team) : triageRole(ticket, team, engineOf(ticket, run), log);

  if (run.kind === "read") return replyReaderRole(ticket, team, engineOf(ticket, run));

  const asked = ticket.followUps.find(({ ts }) => ts === run.replyTs)?.text ?? [];
  const ticketText = [wholeText(ticket), hintsOn(ticket), asked].flat().join("\n");
  if (run.kind === "compose") return composerRole({ ticket, run, ticketText, now: team.now() }, team);

  const specialist = [...team.specialists, team.generalist].find(({ name }) => name === run.agent);
  if (run.kind === "review") return reviewerRole(ticket, run, specialist ?? team.reviewer, team);
  if (!specialist) return undefined;

  const { replaces, dependsOn } = run.task;
  const board: Board = replaces || dependsOn.length > 0 ? await blackboard.read(ticketId, ticket) : new Map();
  const answers = run.waits.map(({ callId, escalationId }) => {
    const question = findEscalation(ticket, escalationId);
    return [callId, (question && answerFact(question)) ?? null] as const;
  });
  const brief = {
    specialist,
    link,
    ticket,
    task: run.task.prompt,
    // What is found for an incident is shown to every customer in it.
    customer: run.kind === "incident" ? null : ticket.customer,
    // Tasks planned together stay independent, however the queues happen to order them.
    known: replaces || run.kind === "incident" ? board : personsAnswers(ticket),
    upstream: upstreamOf(ticket, run).flatMap((other) => (other.kind === "task" ? [findingsOf(other, board)] : [])),
    feedback: run.redo?.feedback ?? [],
    done: run.kind === "incident" ? [] : actionsDone(ticket),
    ticketText,
    answers: new Map(answers),
    now: team.now(),
  };
  return specialistRole(brief, team, log);
}

function findingsOf(run: Run, board: Board): Upstream {
  const entries = [...board.values()].flat().filter(({ support }) => support.some(({ runId }) => runId === run.id));
  const facts = entries.map(({ support: _, ...fact }) => fact).toSorted((a, b) => a.key.localeCompare(b.key));
  const report = run.outcome?.kind === "reported" ? run.outcome.report : undefined;
  return { taskId: run.task.id, agent: run.agent, findings: report && { ...report, facts } };
}

/** Words that people wrote, which an answer may take its figures from. */
function hintsOn({ escalations, plan }: Ticket): string[] {
  const hints = escalations.flatMap(({ decided }) =>
    decided?.decision.type === "redirect" ? [decided.decision.hint] : [],
  );
  return [...hints, ...(plan?.tasks.map(({ prompt }) => prompt) ?? [])];
}
