import { once } from "node:events";
import { SetupError } from "../../common/errors.ts";
import type { EngineName } from "../../ticket/facts/index.ts";
import { ask, type Question } from "../../work/ask.ts";
import type { Services } from "../../work/services.ts";
import { openDesk } from "../assemble.ts";
import { assembleBot } from "../assemble-bot.ts";
import { withCleanup } from "../cleanup.ts";
import type { Owner } from "../control.ts";
import { actingAccess, chooseEngine, logFor, readEnvironment, slackAccess, slackConnection } from "../environment.ts";
import type { Host } from "../host.ts";
import { serveOperations } from "../operations.ts";
import { searchAccess } from "../search-access.ts";
import { openStorage } from "../storage.ts";

/** Less than the 30 seconds that orchestrators usually allow between SIGTERM and SIGKILL. */
const DRAIN_MS = 20_000;

export async function startCommand(
  options: {
    desk: string;
    engine?: EngineName;
    role: "all" | "slack" | "worker";
  },
  host: Host,
): Promise<void> {
  const { role } = options;
  host.keepHeapSmall();
  const env = await readEnvironment(options.desk, host);
  if (role !== "all" && !(env.DATABASE_URL && env.REDIS_URL))
    throw new SetupError(
      `Processes share work through Postgres and Redis, so --role ${role} needs DATABASE_URL and REDIS_URL.`,
    );
  const access = role === "worker" ? slackAccess(env) : slackConnection(env);
  const engine = chooseEngine(env, options.engine);
  const log = logFor(env, "info");
  const signal = host.interruption();

  function canUse({ command, pid }: Owner): boolean {
    if (command !== "start") return false;
    throw new SetupError(`The bot is already running on ${env.dataDir}, as process ${pid}. Stop it first.`);
  }

  await withCleanup(async (defer) => {
    const desk = await openDesk(
      env.deskDir,
      engine,
      actingAccess(env),
      role === "slack" ? { cacheDir: env.cacheDir } : searchAccess(env, defer),
    );
    for (const warning of desk.warnings) host.warn(warning);
    // Undone late, so that /readyz says "stopping" for as long as the drain takes.
    let closeOperations = (): void => {};
    defer(() => closeOperations());
    const storage = await openStorage({ env, command: "start", canUse, log, defer, signal });
    if ("remote" in storage) return;

    const starting = assembleBot(
      { env, desk, engine, db: storage.db, log, defer, drainMs: DRAIN_MS },
      access,
      role !== "slack",
    );
    storage.offered.ask = async (question, gone) =>
      askFor(question, (await starting).services, AbortSignal.any([gone, signal]));
    const bot = await starting;
    const { port } = bot;
    const operations = await serveOperations(env, bot, signal);
    closeOperations = operations.close;

    const specialists = desk.team.specialists.map(({ name }) => name);
    const where = port === undefined ? "in Socket Mode" : `on port ${port}, at /slack/events`;
    const doing = role === "worker" ? "Backline is working" : `Backline is listening ${where}`;
    log.info({ engine, role, specialists, port, opsPort: operations.port }, doing);
    if (!env.DATABASE_URL)
      log.warn("The embedded database is for trials: a power cut can corrupt it. Set DATABASE_URL.");

    if (!signal.aborted) await once(signal, "abort");
    log.info("Stopping. Unfinished tickets resume at the next start.");
  });
}

function askFor(question: Question, services: Services, signal: AbortSignal): ReturnType<typeof ask> {
  if (services.engines[question.engine]) return ask(question, services, signal);
  throw new SetupError("The running bot has no ANTHROPIC_API_KEY. Restart it with one, or use --engine rules.");
}
