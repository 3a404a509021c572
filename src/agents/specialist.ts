import type Anthropic from "@anthropic-ai/sdk";
import { z } from "zod";
import type { Log } from "../common/log.ts";
import type { Question } from "../ticket/events.ts";
import { GENERALIST } from "../ticket/plan.ts";
import type { Fact } from "../ticket/report.ts";
import { AskHumanInput, askHuman } from "../tools/ask-human.ts";
import type { Tool, ToolContext } from "../tools/tool.ts";
import { append, type Conversation, callsTo, permittedTools, startConversation } from "./conversation.ts";
import { type Lookup, lookUp, observe, prefetch, refused } from "./lookups.ts";
import type { Role } from "./loop.ts";
import { type Briefing, briefingText, systemPrompt } from "./prompts.ts";
import { checkReport, ReportOutput } from "./report-check.ts";
import { findTopics, isDecisive } from "./rules/topics.ts";
import { maxArticles, type Specialist, type Team } from "./team.ts";

/** Enough for any real investigation, and a bound on what one turn can cost a connector. */
const MAX_CALLS_PER_TURN = 8;
const MAX_QUESTIONS_PER_RUN = 3;

type Call = Anthropic.ToolUseBlockParam;

export interface Assignment extends Briefing {
  specialist: Specialist;
  /** For checking the report only. The specialist does not see it. */
  ticketText: string;
  /** By the call that asked. Null when nobody answered in time. */
  answers: ReadonlyMap<string, Fact | null>;
}

export function specialistRole(assignment: Assignment, team: Team, log: Log): Role {
  const { specialist, task, customer, answers, now } = assignment;
  const customerId = customer?.status === "found" ? customer.customer.id : undefined;
  const { library, connectors } = team;
  const context: ToolContext = { library, connectors, kbs: specialist.kbs, customerId, task, now };

  async function resultOf(conversation: Conversation, call: Call, index: number): Promise<Lookup | Question> {
    if (index >= MAX_CALLS_PER_TURN)
      return refused(conversation, `denied by policy: at most ${MAX_CALLS_PER_TURN} calls a turn.`);
    const asks = call.name === askHuman.name && permittedTools(conversation).includes(call.name);
    if (!asks) return lookUp(conversation, call, context, log);

    const answer = answers.get(call.id);
    if (answer === undefined) return questionIn(conversation, call);
    if (answer === null) return refused(conversation, "Nobody answered in time. Go on without it.");

    // The answer may have settled whose account it is.
    const answered = observe(conversation, [{ fact: answer }]);
    const account = await prefetch(answered.conversation, specialist.tools, context, log);
    return { ...account, text: `${answered.text}\n${account.text}`.trim() };
  }

  return {
    situation: { role: "specialist", team, specialist, task, customer },
    maxSendBacks: 2,

    async begin(engine) {
      // Every call pays for its tools and its schema, so a run is offered only what it can use.
      const accountInReach =
        customer?.status === "found" || (customer?.status === "several" && specialist.mayAskPeople);
      const tools = specialist.tools.filter(({ needsCustomer }) => accountInReach || !needsCustomer);
      const mayPropose = tools.some(({ proposes }) => proposes);
      const empty = startConversation(engine, {
        ...specialist,
        system: systemPrompt(specialist.prompt, mayPropose),
        tools: [...tools, ...(specialist.mayAskPeople ? [askHuman] : [])],
        output: mayPropose ? ReportOutput : ReportOutput.omit({ actions: true }),
        maxTokens: 4_000,
        maxTurns: specialist.turns,
      });
      const { conversation, text } = await prefetch(empty, certainLookups(specialist, task, team), context, log);
      return append(conversation, { role: "user", content: briefingText(assignment, text) });
    },

    async useTools(start, calls) {
      let conversation = start;
      const results: Anthropic.ToolResultBlockParam[] = [];
      const questions: Question[] = [];
      for (const [index, call] of calls.entries()) {
        const result = await resultOf(conversation, call, index);
        if ("question" in result) {
          questions.push(result);
        } else {
          conversation = result.conversation;
          results.push({ type: "tool_result", tool_use_id: call.id, content: result.text, is_error: result.failed });
        }
      }
      // The API wants all of a turn's results at once, so the others are looked up again when the answers are in.
      return questions.length > 0
        ? { kind: "asked", questions }
        : append(conversation, { role: "user", content: results });
    },

    judge: (output, conversation) =>
      checkReport(output, conversation, { ...assignment, maxArticles: maxArticles(specialist) }),
  };
}

/** Search narrows the team to the specialists needed, so it narrows what the generalist fetches too. */
function certainLookups(specialist: Specialist, task: string, { specialists, library }: Team): Tool[] {
  const topics = specialist.name === GENERALIST ? findTopics(task, library) : [];
  if (!isDecisive(task, topics)) return specialist.tools;

  const needed = specialists.filter(({ kbs }) => topics.some(({ best }) => kbs.includes(best.article.kb)));
  return specialist.tools.filter((tool) => needed.some(({ tools }) => tools.includes(tool)));
}

function questionIn(conversation: Conversation, call: Call): Lookup | Question {
  if (callsTo(askHuman.name, conversation.request).indexOf(call.id) >= MAX_QUESTIONS_PER_RUN) {
    return refused(conversation, `denied by policy: at most ${MAX_QUESTIONS_PER_RUN} questions for people.`);
  }
  const input = AskHumanInput.safeParse(call.input);
  if (!input.success) return refused(conversation, `invalid input: ${z.prettifyError(input.error)}`);
  return { callId: call.id, question: input.data.question, choices: [...new Set(input.data.choices)] };
}
