import { append, startConversation } from "../../../src/agents/conversation.ts";
import type { Situation } from "../../../src/agents/engines/engine.ts";
import type { Role } from "../../../src/agents/loop.ts";
import type { Link } from "../../../src/agents/roles/colleagues.ts";
import { rulesOfDesk, type Team } from "../../../src/agents/team.ts";
import type { BillingConnector } from "../../../src/connectors/records.ts";
import { type ActionType, actionsAllowedBy, withAmount } from "../../../src/ticket/actions/index.ts";
import type { ThreadReply } from "../../../src/ticket/intake/index.ts";
import { taskFor } from "../../../src/ticket/plans/index.ts";
import type { ReplyMeaning } from "../../../src/ticket/replies/index.ts";
import type { Run, RunResult } from "../../../src/ticket/runs/index.ts";
import type { Ticket } from "../../../src/ticket/state.ts";
import { actionsDone } from "../../../src/ticket/views/index.ts";
import { readAccount } from "../../../src/tools/billing/account.ts";
import { fact, planned, reported } from "../../ticket/story.ts";
import { caseOf, replyNamed, type Story } from "../cases.ts";

const PROPOSED: Partial<Record<Story, ActionType[]>> = {
  refund: ["refund"],
  credit: ["credit"],
  cancel: ["cancel_subscription"],
  cancel_later: ["cancel_at_period_end"],
  refund_and_cancel: ["refund", "cancel_subscription"],
};

/** Takes the place of src/work/jobs/roles.ts. The real loop and meter run it, and its result goes by the ticket's story. */
export async function roleFor(_id: number, ticket: Ticket, { run }: Link, { team }: { team: Team }): Promise<Role> {
  const brief = { ...team.triage, system: "", tools: [], maxTurns: 20 };
  return {
    situation: { role: run.kind === "task" ? "specialist" : "planner", team } as Situation,
    maxSendBacks: 0,
    begin: async (engine) => append(startConversation(engine, brief), { role: "user", content: ticket.text }),
    useTools: async (conversation) => append(conversation, { role: "user", content: [] }),
    judge: async () => ({ outcome: await resultOf(run, ticket, team) }),
  };
}

async function resultOf(run: Run, ticket: Ticket, team: Team): Promise<RunResult> {
  const { story, customerId: id } = caseOf(ticket);
  switch (run.kind) {
    case "triage":
      return {
        ...planned(...specialistsFor(story, ticket)),
        customer: { status: "found", customer: { id, name: id } },
      } as RunResult;
    case "read":
      return { kind: "read", replies: ticket.followUps.filter(({ kind }) => kind === null).map(meaningOf) };
    case "review":
      return { kind: "reviewed", objections: [] };
    case "compose":
      return { kind: "composed", reply: "Here is all of it." };
    default:
      if (story === "question" && run.kind === "task" && run.waits.length === 0)
        return { kind: "asked", questions: [{ callId: "ask", question: "Which shop is it?", choices: [] }] };
      return reported([fact(`${run.agent} ${run.round}`)], {
        actions: run.kind === "task" && run.agent === "billing" ? await proposalsFor(ticket, team) : [],
      });
  }
}

function specialistsFor(story: Story, { incident }: Ticket) {
  if (story === "nobody" || incident) return [];
  return story === "two_parts" ? ["billing", "tech"] : [story in PROPOSED ? "billing" : "tech"];
}

async function proposalsFor(ticket: Ticket, team: Team) {
  const { story, customerId } = caseOf(ticket);
  const isOver = ticket.followUps.some(({ text }) => replyNamed(text) === "stop") || actionsDone(ticket).length > 0;
  if (isOver || !(story in PROPOSED)) return [];

  // A lookup that fails is "not checked", and nothing is proposed on it.
  const billing = team.connectors.billing as BillingConnector;
  const account = await readAccount(billing, customerId, rulesOfDesk(team)).catch(() => undefined);
  if (!account) return [];
  const allowed = [...account.invoices, ...account.subscriptions].flatMap((record) =>
    actionsAllowedBy(record, account.allowance),
  );
  return (PROPOSED[story] ?? []).flatMap((type) => {
    const action = allowed.find((one) => one.type === type);
    if (!action) return [];
    return action.type === "credit" ? withAmount(action, Math.min(action.amount.minor, 20_000)) : action;
  });
}

function meaningOf({ ts, text }: ThreadReply): ReplyMeaning {
  const meanings = {
    thanks: { kind: "remark", isHarmless: true },
    question: { kind: "question", isHarmless: true, task: taskFor("tech", text, { id: `follow-up ${ts}` }) },
    takeOver: { kind: "take_over", isHarmless: true },
    stop: { kind: "instruction", isHarmless: false },
    correction: { kind: "detail", isHarmless: false },
    warning: { kind: "remark", isHarmless: false },
  } as const;
  return { ts, ...meanings[replyNamed(text) ?? "thanks"] };
}
