import type Anthropic from "@anthropic-ai/sdk";
import { z } from "zod";
import type { Log } from "../../common/log.ts";
import type { Fact, Search } from "../../ticket/facts/index.ts";
import { engineOf } from "../../ticket/lookups.ts";
import { GENERALIST } from "../../ticket/plans/index.ts";
import type { ActionRequest, Question } from "../../ticket/runs/index.ts";
import { AskHumanInput, askHuman } from "../../tools/ask-human.ts";
import { answerAgent } from "../../tools/coordination.ts";
import { isPinned, type McpTool } from "../../tools/mcp.ts";
import type { ForeignOffer, Tool, ToolContext } from "../../tools/tool.ts";
import { append, type Brief, type Conversation, callsTo, permittedTools, startConversation } from "../conversation.ts";
import { type Lookup, lookUp, lookupFailed, observe, prefetch, refused } from "../lookups.ts";
import type { Role } from "../loop.ts";
import { callMcpTool, mcpOffers } from "../mcp.ts";
import { kbOf, reads } from "../retrieval.ts";
import type { Specialist, Team } from "../team.ts";
import { rulesOfDesk } from "../team.ts";
import { passageEvidence, readArticleFor } from "./article-evidence.ts";
import { type Briefing, briefingText, relayInstructions, specialistInstructions } from "./briefing.ts";
import { COORDINATION, collectMessages, coordinationTools, type Link, PENDING } from "./colleagues.ts";
import { judgeReport, smallModelFor } from "./judge-report.ts";
import { deskLanguage } from "./languages.ts";
import { OutputWithoutActions, ReportOutput } from "./report-output.ts";
import { searchesFor } from "./task-searches.ts";
import { placeUpstream, type Upstream, withoutPlaceholders } from "./upstream.ts";

/** Enough for any real investigation, and a bound on what one turn can cost a connector. */
const MAX_CALLS_PER_TURN = 8;
const MAX_QUESTIONS_PER_RUN = 3;
const RELAY_TURNS = 3;

type Call = Anthropic.ToolUseBlockParam;

export interface SpecialistBrief extends Briefing {
  specialist: Specialist;
  link: Link;
  upstream: Upstream[];
  /** All that people wrote on the ticket, hints included. */
  ticketText: string;
  /** By the call that asked. Null when nobody answered in time. */
  answers: ReadonlyMap<string, Fact | null>;
}

/** A relay is the same specialist with fewer turns, no way to ask anyone, and an answer in place of a report. */
export async function specialistRole(brief: SpecialistBrief, team: Team, log: Log): Promise<Role> {
  const { specialist, link, customer, answers } = brief;
  const relay = link.run.kind === "relay";
  const task = withoutPlaceholders(brief.task);
  const customerId = customer?.status === "found" ? customer.customer.id : undefined;
  const { searches, passagesFor } = await searchesFor(link.run.task, brief.ticket, specialist, team);
  const queries = searches.length > 0 ? searches.map(({ question }) => question) : [task];
  const { library, connectors } = team;
  const context: ToolContext = {
    passagesFor: async (query) =>
      (await passagesFor(query)).map((passage) => passageEvidence(passage, library, engineOf(brief.ticket, link.run))),
    article: (id, part) => readArticleFor(specialist, library, id, part),
    task: `${task}\n${brief.ticketText}`,
    found: searches.flatMap(({ passages }) => passages.map(({ source }) => source)),
    ...{ queries, connectors, customerId, ...rulesOfDesk(team) },
  };
  const smallModel = smallModelFor(brief, team);
  const factsOnly = link.run.task.factsOnly ?? false;

  async function resultOf(
    conversation: Conversation,
    call: Call,
    index: number,
  ): Promise<Lookup | Question | ActionRequest | typeof PENDING> {
    if (index >= MAX_CALLS_PER_TURN)
      return refused(conversation, `denied by policy: at most ${MAX_CALLS_PER_TURN} calls a turn.`);
    const permitted = permittedTools(conversation).includes(call.name);
    const coordinate = permitted && COORDINATION.get(call.name);
    if (coordinate) return coordinate(call, conversation, link);
    const mcpTool = permitted && specialist.mcpTools.find(({ name }) => name === call.name);
    if (mcpTool) return callMcpTool(mcpTool, call, conversation, { link, customer, log });
    if (!permitted || call.name !== askHuman.name) return lookUp(conversation, call, context, log);

    const answer = answers.get(call.id);
    if (answer === undefined) return questionIn(conversation, call);
    if (answer === null) return refused(conversation, "Nobody answered in time. Go on without it.");

    // The answer may have settled whose account it is.
    const answered = observe(conversation, [{ fact: answer }]);
    const account = await prefetch(answered.conversation, specialist.tools, context, log);
    return { ...account, text: `${answered.text}\n${account.text}`.trim() };
  }

  return {
    situation: {
      role: "specialist",
      team,
      specialist,
      task,
      searches,
      factsOnly,
      customer,
      wishes: link.run.task.wishes,
      answers: link.run.answers,
    },
    maxSendBacks: 2,
    strongerModel: smallModel && !brief.ticket.onSmallModel ? specialist : undefined,

    async begin(engine) {
      // The rules engine cannot choose a tool's arguments, so no server is troubled for it.
      const { offers, missing } = await mcpOffers(engine === "claude" ? mcpToolsFor(brief) : [], log);
      const start = startConversation(engine, { ...(await briefFor(brief, team, offers)), ...smallModel });
      const empty = { ...start, notChecked: missing };
      const failures = missing.map((subject) => lookupFailed(empty, subject).text);
      const { conversation: fetched, text } = await prefetch(
        empty,
        certainLookups(specialist, searches, team),
        context,
        log,
      );
      const notes = ((link.run.kind !== "incident" && brief.ticket.conversation?.notes) || []).map((fact) => ({
        fact,
      }));
      const noted = notes.length > 0 ? observe(fetched, notes) : { conversation: fetched, text: [] };
      const { conversation, task: placed, rest } = placeUpstream(noted.conversation, brief.task, brief.upstream);
      const content = briefingText(
        { ...brief, task: relay ? "Answer the question below." : placed },
        link.run,
        [text, noted.text, ...failures, ...rest].flat().join("\n"),
      );
      return append(conversation, { role: "user", content });
    },

    async useTools(start, calls) {
      let conversation = start;
      const results: Anthropic.ToolResultBlockParam[] = [];
      const questions: (Question | ActionRequest)[] = [];
      for (const [index, call] of calls.entries()) {
        const result = await resultOf(conversation, call, index);
        if (result === PENDING) continue;
        if ("callId" in result) {
          questions.push(result);
        } else {
          if (relay && call.name === answerAgent.name && !result.failed) return { kind: "relayed" };
          conversation = result.conversation;
          results.push({ type: "tool_result", tool_use_id: call.id, content: result.text, is_error: result.failed });
        }
      }
      // The API wants all of a turn's results at once, so the others are looked up again when the answers are in.
      return results.length < calls.length
        ? { kind: "asked", questions }
        : append(conversation, { role: "user", content: results });
    },

    collectMessages: async (conversation) =>
      permittedTools(conversation).includes(answerAgent.name) ? collectMessages(conversation, link) : undefined,

    judge: (output, conversation, consult) =>
      relay ? { fault: `Call ${answerAgent.name}.` } : judgeReport(output, conversation, { brief, team, consult }),
  };
}

function reachOf({ specialist, link, customer }: SpecialistBrief): { asksPeople: boolean; accountInReach: boolean } {
  const asksPeople = specialist.mayAskPeople && link.run.kind === "task";
  return { asksPeople, accountInReach: customer?.status === "found" || (customer?.status === "several" && asksPeople) };
}

function mcpToolsFor(brief: SpecialistBrief): McpTool[] {
  const { accountInReach } = reachOf(brief);
  const mayAct = brief.link.run.kind === "task";
  return brief.specialist.mcpTools.filter((tool) => (accountInReach || !isPinned(tool)) && (tool.readOnly || mayAct));
}

/** Every call pays for its tools and its schema, so a run is offered only what it can use. */
async function briefFor(brief: SpecialistBrief, team: Team, mcp: readonly ForeignOffer[]): Promise<Brief> {
  const { specialist, ticket } = brief;
  const { run } = brief.link;
  const { asksPeople, accountInReach } = reachOf(brief);
  const lookups = specialist.tools.filter(({ needsCustomer }) => accountInReach || !needsCustomer);
  const tools = [
    ...lookups,
    ...mcp,
    ...(asksPeople ? [askHuman] : []),
    ...coordinationTools(ticket, run, specialist, team),
  ];
  const usual = { ...specialist, tools };
  if (run.kind === "relay")
    return { ...usual, system: relayInstructions(specialist, team.company), maxTurns: RELAY_TURNS };

  const mayPropose = run.kind === "task" && lookups.some(({ proposes }) => proposes);
  return {
    ...usual,
    system: specialistInstructions(specialist, team.company, { language: await deskLanguage(team), mayPropose }),
    output: mayPropose ? ReportOutput : OutputWithoutActions,
    maxTurns: specialist.turns,
  };
}

/** Search narrows the team to the specialists needed, so it narrows what the generalist fetches too. */
function certainLookups(specialist: Specialist, searches: readonly Search[], { specialists, library }: Team): Tool[] {
  const isCertain = searches.length > 0 && searches.every(({ doubt }) => doubt === null);
  if (specialist.name !== GENERALIST || !isCertain) return specialist.tools;

  const best = searches.flatMap(({ passages }) => passages.slice(0, 1));
  const articles = library.articles.filter(({ kb, id }) =>
    best.some((fact) => fact.article === id && kbOf(fact) === kb),
  );
  const needed = specialists.filter((one) =>
    articles.some(({ kb, needs }) => reads(one, kb) || needs?.[one.name] !== undefined),
  );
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
