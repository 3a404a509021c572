import type Anthropic from "@anthropic-ai/sdk";
import { z } from "zod";
import { clipped } from "../../common/words.ts";
import type { MidRun } from "../../ticket/commands.ts";
import { type Fact, type Report, reportsOf } from "../../ticket/facts/index.ts";
import { findRun, isAside, isPending } from "../../ticket/lookups.ts";
import {
  collaboratorsOf,
  isUnanswered,
  type PeerQuestion,
  peerQuestionFor,
  peersOf,
  questionsFor,
  questionsLeft,
  WAIT_SECONDS,
} from "../../ticket/peer-questions/index.ts";
import { childFor, couldDelegate } from "../../ticket/plans/index.ts";
import type { Run } from "../../ticket/runs/index.ts";
import type { Ticket } from "../../ticket/state.ts";
import { isCoordinated } from "../../ticket/views/index.ts";
import { answerAgent, askAgent, delegate, getCollaborators } from "../../tools/coordination.ts";
import type { ToolOffer } from "../../tools/tool.ts";
import { factsCited } from "../checks/citations.ts";
import { append, type Conversation } from "../conversation.ts";
import { type Lookup, observe, refused } from "../lookups.ts";
import type { Specialist, Team } from "../team.ts";
import { quoted } from "./prompts.ts";

const MAX_WORDS = { topic: 50, payload: 4_000 };

/** A run's line to its ticket. `submit` gives the ticket as it is after the command. */
export interface Link {
  run: Run;
  ticket(): Promise<Ticket>;
  submit(command: MidRun): Promise<Ticket>;
}

/** The call has no result yet, so the run must park. */
export const PENDING = "pending";

export type Findings = Pick<Report, "verdict" | "facts" | "notChecked">;

type Call = Anthropic.ToolUseBlockParam;
type Result = Promise<Lookup | typeof PENDING>;

/** Every call pays for its tools, so a run is offered only those that it could use. */
export function coordinationTools(ticket: Ticket, run: Run, { capabilities }: Specialist, team: Team): ToolOffer[] {
  if (run.kind === "relay") return [answerAgent];
  if (isAside(run)) return [];

  const colleagues = team.specialists
    .filter(({ name }) => name !== run.agent)
    .map(({ name, scope }) => `${name}: ${scope}`);
  const delegates = capabilities.includes("delegate") && couldDelegate(ticket, run);
  const talks = (capabilities.includes("ask_agent") || isCoordinated(ticket)) && peersOf(ticket, run).length > 0;
  const asks = talks && questionsLeft(ticket) > 0;
  return [
    ...(delegates ? [{ ...delegate, description: [delegate.description, ...colleagues].join("\n") }] : []),
    ...(asks ? [getCollaborators, askAgent] : []),
    ...(asks || (talks && questionsFor(ticket, run).length > 0) ? [answerAgent] : []),
  ];
}

function handler<Input extends z.ZodObject>(
  { name, input }: { name: string; input: Input },
  handle: (input: z.infer<Input>, callId: string, conversation: Conversation, link: Link) => Result,
): [string, (call: Call, conversation: Conversation, link: Link) => Result] {
  return [
    name,
    async (call, conversation, link) => {
      const parsed = input.safeParse(call.input);
      if (!parsed.success) return refused(conversation, `invalid input: ${z.prettifyError(parsed.error)}`);
      return handle(parsed.data, call.id, conversation, link);
    },
  ];
}

/** Each is safe to repeat, as it is after a crash, and whenever a parked run resumes. */
export const COORDINATION = new Map([
  handler(delegate, async ({ agent, prompt }, callId, conversation, { run, submit }) => {
    const ticket = await submit({ type: "Delegate", callId, agent: agent.trim().toLowerCase(), prompt });
    const child = childFor(ticket, run.id, callId);
    const refusal = findRun(ticket, run.id)?.refusals.find((one) => one.callId === callId);
    if (!child) return refused(conversation, `denied by policy: ${refusal?.reason}`);
    if (isPending(child)) return PENDING;

    const report = reportsOf(ticket).find((reported) => reported.run === child)?.report;
    return handOn(conversation, child.agent, report);
  }),

  handler(getCollaborators, async (_, __, conversation, link) => {
    return { conversation, text: JSON.stringify(collaboratorsOf(await link.ticket())).toWellFormed(), failed: false };
  }),

  handler(askAgent, async ({ to, type, payload, mode, timeout_seconds }, callId, conversation, link) => {
    const waitSeconds = mode === "wait" ? (timeout_seconds ?? WAIT_SECONDS.usual) : null;
    const words = { topic: clipped(type, MAX_WORDS.topic), payload: clipped(payload, MAX_WORDS.payload) };
    const ticket = await link.submit({
      type: "AskAgent",
      callId,
      to: clipped(to.trim(), MAX_WORDS.topic),
      ...words,
      waitSeconds,
    });
    const question = peerQuestionFor(ticket, link.run.id, callId);
    if (!question?.addressee)
      return refused(delivered(conversation, question), `denied by policy: ${question?.undeliverable}`);

    const later = "Its answer will come between turns.";
    if (waitSeconds === null) return { conversation, text: `Asked as ${question.id}. ${later}`, failed: false };
    if (isUnanswered(question))
      return question.timedOut ? refused(conversation, `${question.id} timed out. ${later}`) : PENDING;
    await link.submit({ type: "ReceiveMessages", requestIds: [question.id] });
    return answerTo(question, conversation, ticket);
  }),

  handler(answerAgent, async ({ citations, request_id: requestId }, _, conversation, { run, submit }) => {
    const facts = factsCited(citations, conversation.observations);
    if (typeof facts === "string") return refused(conversation, facts);

    const { peerQuestions } = await submit({ type: "AnswerAgent", requestId, facts });
    const taken = peerQuestions.find(({ id }) => id === requestId)?.reply?.runId === run.id;
    return taken
      ? { conversation, text: "Sent.", failed: false }
      : refused(conversation, "denied by policy: no question with that id is waiting for you.");
  }),
]);

/** What a colleague found, and what it could not look at, which must never read as nothing found. */
export function handOn(conversation: Conversation, from: string, findings: Findings | undefined): Lookup {
  if (!findings) return refused(conversation, `not checked: ${from} did not finish.`);
  if (findings.verdict === "out_of_scope")
    return refused(conversation, `not checked: ${from} says that this is outside its scope.`);
  const seen = observeFrom(conversation, from, findings.facts);
  return { ...seen, text: [seen.text, ...findings.notChecked].join("\n") };
}

/** A colleague's facts can be cited, and allow no action: only a specialist's own tools do that. */
function observeFrom(conversation: Conversation, from: string, facts: readonly Fact[]): Lookup {
  return observe(
    conversation,
    facts.map((fact) => ({ fact, from })),
  );
}

function delivered(conversation: Conversation, question: PeerQuestion | undefined): Conversation {
  return question ? { ...conversation, delivered: [...conversation.delivered, question.id] } : conversation;
}

function answerTo(question: PeerQuestion, start: Conversation, ticket: Ticket): Lookup {
  const conversation = delivered(start, question);
  const { id, reply, undeliverable } = question;
  if (!reply) return refused(conversation, `${id} has no answer. ${undeliverable}`);
  const seen = observeFrom(conversation, findRun(ticket, reply.runId)?.agent ?? question.to, reply.facts);
  return { ...seen, text: `Answer to ${id}:\n${seen.text}` };
}

/**
 * Appends the questions and answers that have come since the last turn, or gives nothing when none has. The conversation
 * records what it has been handed, so a crash between the journal and the checkpoint loses no message.
 */
export async function collectMessages(start: Conversation, link: Link): Promise<Conversation | undefined> {
  const ticket = await link.ticket();
  const isNew = ({ id }: PeerQuestion): boolean => !start.delivered.includes(id);
  const questions = questionsFor(ticket, link.run).filter(isNew);
  const answers = ticket.peerQuestions.filter((one) => one.from === link.run.id && !isUnanswered(one) && isNew(one));
  if (questions.length + answers.length === 0) return undefined;

  let conversation = start;
  const texts: string[] = [];
  for (const question of questions) {
    const { id, from, topic, payload } = question;
    conversation = delivered(conversation, question);
    texts.push(
      `Question ${id} from ${findRun(ticket, from)?.agent}, for answer_agent:\n${quoted("question", `${topic}: ${payload}`)}`,
    );
  }
  for (const question of answers) {
    const answer = answerTo(question, conversation, ticket);
    conversation = answer.conversation;
    texts.push(quoted("observations", answer.text));
  }
  await link.submit({ type: "ReceiveMessages", requestIds: [...questions, ...answers].map(({ id }) => id) });
  return append(conversation, { role: "user", content: texts.join("\n") });
}
