import pTimeout from "p-timeout";
import { createBlackboard } from "../../blackboard/blackboard.ts";
import { SetupError } from "../../common/errors.ts";
import { createLog } from "../../common/log.ts";
import type { Erased } from "../../store/erasure.ts";
import { statusOf } from "../../ticket/state.ts";
import { refOf } from "../../ticket/views/index.ts";
import { redisPrefix } from "../../work/prefix.ts";
import { withCleanup } from "../cleanup.ts";
import { type Environment, readEnvironment, readingAccess } from "../environment.ts";
import type { Host } from "../host.ts";
import { openRedis } from "../redis.ts";
import { withRecords } from "../storage.ts";

const REDIS_ANSWERS_WITHIN_MS = 10_000;

interface EraseOptions {
  desk: string;
  customer?: string;
  dryRun?: boolean;
}

export async function eraseCommand(
  id: string | undefined,
  { desk, customer, dryRun }: EraseOptions,
  host: Host,
): Promise<void> {
  const { note, print } = host;
  const name = customer?.trim();
  if (!id === !name) throw new SetupError("Give a ticket's id, or --customer with an id or an email, and not both.");
  const env = await readEnvironment(desk, host);
  const names = name ? [name, ...(await accountsOf(name, env))] : [];

  await withRecords(env, "erase", async (records) => {
    const ids = await (id ? records.ticketsNamed(id) : records.ticketsOfCustomer(names));
    if (id && ids.length === 0) throw new SetupError(`There is no ticket "${id}". \`backline tickets\` lists them.`);
    if (ids.length === 0) return note("No stored ticket is that customer's.");
    if (dryRun) return print(ids.map((ticketId) => `Would erase ${refOf(ticketId)}.`).join("\n"));

    const tombstones: Erased["tombstones"] = [];
    for (const ticketId of ids) {
      const erased = await records.erase(ticketId);
      tombstones.push(...erased.tombstones);
      print([`Erased ${refOf(ticketId)}.`, ...whatIsLeft(erased)].join(" "));
    }
    if (env.REDIS_URL) await clearBoards(tombstones, await records.installation(), env);
    if (tombstones.some(({ ticket }) => ticket.destinations.length > 0))
      note("The bot blanks its own posts now, or when it next runs. Delete what people wrote in Slack yourself.");
  });
}

/** A ticket may name its customer by an invoice alone, so an email is also looked up in the billing records. */
async function accountsOf(name: string, env: Environment): Promise<string[]> {
  if (!name.includes("@")) return [];
  const { loadDesk } = await import("../../desk/desk.ts");
  const { billing } = (await loadDesk(env.deskDir, readingAccess(env))).team.connectors;
  const found = await billing?.findCustomers({ emails: [name.toLowerCase()], ids: [] }).catch((cause) => {
    const advice = "Nothing was erased. Try again, or give the customer's id.";
    throw new SetupError(`The billing records could not be read to find that email's account. ${advice}`, { cause });
  });
  return (found ?? []).map(({ id }) => id);
}

function whatIsLeft({ tombstones, articles }: Erased): string[] {
  const statuses = tombstones.map(({ ticket }) => statusOf(ticket));
  return [
    ...(statuses.includes("working") ? ["What was approved on it has begun, and will be finished."] : []),
    ...(statuses.includes("escalated") ? ["A person still has to settle what was approved on it."] : []),
    ...articles.map((id) => `The article saved from it stays: \`backline kb remove ${id}\` removes it.`),
  ];
}

/** A bot does this too, but none may be running. */
async function clearBoards(tombstones: Erased["tombstones"], installation: string, env: Environment): Promise<void> {
  await withCleanup(async (defer) => {
    const clearing = openRedis(env, createLog("silent"), defer).then(async (redis) => {
      const blackboard = createBlackboard(redis, await redisPrefix(redis, installation));
      return Promise.all(tombstones.map(({ id, ticket }) => blackboard.write(id, ticket)));
    });
    await pTimeout(clearing, { milliseconds: REDIS_ANSWERS_WITHIN_MS }).catch((cause) => {
      const advice = "Its copy of the facts goes when the bot next reaches it.";
      throw new SetupError(`The database is erased, but the Redis at REDIS_URL did not answer. ${advice}`, { cause });
    });
  });
}
