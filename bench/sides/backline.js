// The product as `backline ask` assembles it, with the instant model in place of the SDK's HTTP call.

import { AGENT_HEADER, claudeEngine } from "../../dist/src/agents/engines/claude.js";
import { assembleTeam } from "../../dist/src/cli/assemble.js";
import { keepHeapSmall } from "../../dist/src/cli/memory.js";
import { createLog } from "../../dist/src/common/log.js";
import { loadDesk } from "../../dist/src/desk/desk.js";
import { openPostgres } from "../../dist/src/store/database.js";
import { statusOf } from "../../dist/src/ticket/state.js";
import { answerOf } from "../../dist/src/ticket/views/index.js";
import { FROM_COMMAND } from "../../dist/src/work/ask.js";
import { instantModel, ticketText } from "../workflow.js";
import { serve } from "./side.js";

const [deskDir, databaseUrl, REDIS_URL] = process.argv.slice(2);
keepHeapSmall();
const log = createLog("warn");
const desk = await loadDesk(deskDir);
const { db } = await openPostgres(databaseUrl, log);
const { tickets, engines } = await assembleTeam(
  { env: { REDIS_URL }, desk, engine: "claude", db, log, defer() {} },
  "bench",
);
const create = (request, { headers }) => instantModel(headers[AGENT_HEADER], request);
engines.claude = claudeEngine({ withOptions: () => ({ messages: { create } }) }, desk.team.prices);

serve(async (number) => {
  const opened = await tickets.open({ text: ticketText(number), ...FROM_COMMAND, name: null });
  const ticket = await tickets.until(opened, (latest) => statusOf(latest) !== "working", new AbortController().signal);
  const { findings, draft, notChecked } = answerOf(ticket);
  if (
    findings.length !== 2 ||
    !draft ||
    /wording|joined/.test(notChecked) ||
    ticket.runs.some(({ fallback }) => fallback)
  )
    throw new Error(`Ticket ${number} was not answered by both specialists.`);
});
