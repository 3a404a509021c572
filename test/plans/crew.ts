import { expect } from "vitest";
import { type TaskOutput, tasksFrom } from "../../src/agents/roles/plan-output.ts";
import type { Db } from "../../src/store/database.ts";
import { loadTicket } from "../../src/store/journal.ts";
import { loadRecords } from "../../src/store/views.ts";
import type { Policy } from "../../src/ticket/plans/index.ts";
import { ask } from "../../src/work/ask.ts";
import { ACME, type BotOptions, startBot } from "../support/bot.ts";
import { stop, toolCalls } from "../support/messages-api/replies.ts";
import type { MessagesRequest } from "../support/messages-api/server.ts";
import { agentOf, BILLING_TASK, cast, cite, reports, TECH_TASK, textOf } from "../support/model.ts";

export const FILTER = "finished with 0 rows";
export const DUPLICATE = "Duplicate charge: INV-10426";

export const tech = (id: string, more: Partial<TaskOutput> = {}) => ({
  id,
  agent: "tech",
  prompt: `${id}: ${TECH_TASK}`,
  ...more,
});
export const billing = (id: string, more: Partial<TaskOutput> = {}) => ({
  id,
  agent: "billing",
  prompt: `${id}: ${BILLING_TASK}`,
  ...more,
});

export const findsCharge = reports([DUPLICATE]);
export const fails = () => stop("refusal");
export const calls =
  (name: string, ...inputs: object[]) =>
  () =>
    toolCalls(...inputs.map((input) => ({ name, input })));
export const rejects = (task: string, feedback: string) =>
  calls("submit_review", { verdict: "rework", feedback: [{ feedback, task }] });

export const everything = (request?: MessagesRequest) =>
  (request ?? expect.unreachable()).messages.map(textOf).join("\n");
export const toolsOf = (request?: MessagesRequest) => (request?.tools ?? []).map(({ name }) => name);
/** The id that `tech` and `billing` put at the start of a prompt. */
export const taskOf = (request: MessagesRequest) => /<your_task>\n([\w-]+):/.exec(everything(request))?.[1];

/** Answers the latest question with the observation that holds those words. */
export const answers = (words: string) => (request: MessagesRequest) => {
  const request_id = [...everything(request).matchAll(/Question (req-\d+)/g)].at(-1)?.[1];
  return toolCalls({ name: "answer_agent", input: { citations: [cite(request, words)], request_id } });
};

/** The bot, with Claude played by `players`, and a way to give it a plan as `ask --plan` does. */
export async function startCrew(db: Db, players: Parameters<typeof cast>[0], options: BotOptions = {}) {
  const bot = await startBot(db, { ...options, model: cast(players) });
  return {
    ...bot,
    asked: (agent: string) => bot.api.requests.filter((request) => agentOf(request) === agent),
    state: async () => await loadTicket(db, 1),
    async run(tasks: TaskOutput[], policy: Partial<Policy> = {}, signal = new AbortController().signal) {
      const plan = { tasks: tasksFrom(tasks), policy, dropped: [], unowned: null };
      const view = await ask({ name: null, text: ACME, engine: "claude", plan }, bot.services, signal);
      const [record] = await loadRecords(db, [1]);
      const statuses = Object.fromEntries(view.plan.tasks.map(({ id, status }) => [id, status]));
      return { ...view, statuses, events: record?.events ?? [], types: record?.events.map(({ type }) => type) ?? [] };
    },
  };
}
