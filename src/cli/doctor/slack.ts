import { LogLevel, WebClient } from "@slack/web-api";
import { counted } from "../../common/words.ts";
import type { Settings } from "../../desk/settings.ts";
import { slackErrorCode } from "../../slack/errors.ts";
import { identify } from "../../slack/identity.ts";
import { neededScopes } from "../../slack/manifest.ts";
import { watchSharing } from "../../slack/sharing.ts";
import type { Environment } from "../environment.ts";
import { type Finding, failure, findings, noted, ok, PATIENCE_MS, type Verdict } from "./finding.ts";

const REINSTALL = "on the app's OAuth & Permissions page, and reinstall the app.";
const INVITE = "Type /invite @backline there.";

/** Only reads: it posts nothing, and opens no socket, which would take events from a running bot. */
export async function* checkSlack(env: Environment, settings: Settings | undefined): AsyncGenerator<Finding> {
  const clientFor = (token: string): WebClient =>
    new WebClient(token, {
      slackApiUrl: env.SLACK_API_URL,
      retryConfig: { retries: 0 },
      rejectRateLimitedCalls: true,
      timeout: PATIENCE_MS,
      logLevel: LogLevel.ERROR,
    });
  const bot = env.SLACK_BOT_TOKEN ? clientFor(env.SLACK_BOT_TOKEN) : undefined;
  const app = env.SLACK_APP_TOKEN ? clientFor(env.SLACK_APP_TOKEN) : undefined;

  const token = await findings("slack token", async () => [
    bot
      ? ok(`It is a bot's token for ${(await identify(bot)).url}`)
      : noted(
          "Only `backline start` needs Slack. Create the app with the link that `backline init` prints, and set SLACK_BOT_TOKEN.",
        ),
  ]);
  yield* token;
  if (bot || app) yield* await findings("slack events", async () => [await checkEvents(env, app)]);
  if (!bot || token.some(({ status }) => status === "failure")) return;

  yield* await findings("slack scopes", async () => [await checkScopes(bot).catch(refused("the token's scopes"))]);
  if (!settings) return;
  yield* await findings("slack channels", () => checkChannels(bot, settings));
  yield* await findings("approvers", () => checkGroups(bot, settings));
}

/** Turns Slack's refusal to tell of `what` into a failure. `advice` is by Slack's code for it. */
function refused(what: string, advice: Record<string, string> = {}): (error: unknown) => Verdict {
  return (error) => {
    const code = slackErrorCode(error);
    if (!code) return failure(`Slack gave no answer about ${what}. Check the network, and run this again.`);
    const usual = code === "missing_scope" ? `Add the missing scopes ${REINSTALL}` : "Check it in Slack.";
    return failure(`Slack answered ${code} about ${what}. ${advice[code] ?? usual}`);
  };
}

async function checkEvents(env: Environment, app: WebClient | undefined): Promise<Verdict> {
  if (!app) {
    return env.SLACK_SIGNING_SECRET
      ? ok(`Over HTTP, on port ${env.PORT}. The signing secret cannot be tried until Slack sends an event.`)
      : noted("`backline start` also needs SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP.");
  }
  const advice = "Make an app-level token with connections:write on the app's Basic Information page.";
  return app.apps.connections.open().then(
    () => ok("Slack accepts SLACK_APP_TOKEN for Socket Mode."),
    (error) => refused("SLACK_APP_TOKEN", { [slackErrorCode(error) ?? ""]: advice })(error),
  );
}

async function checkScopes(bot: WebClient): Promise<Verdict> {
  const granted = (await bot.auth.test()).response_metadata?.scopes;
  if (!granted) return noted("Slack did not list them. Compare the app's with slack-manifest.json.");
  const missing = (await neededScopes()).filter((scope) => !granted.includes(scope));
  if (missing.length === 0) return ok("The token has every scope in the manifest.");
  return failure(`The token lacks ${missing.join(", ")}. Add ${missing.length > 1 ? "them" : "it"} ${REINSTALL}`);
}

async function checkChannels(bot: WebClient, { slack }: Settings): Promise<Verdict[]> {
  const verdicts = slack.channels?.length ? [] : [await checkJoined(bot).catch(refused("the bot's channels"))];
  const named = Object.entries({ channels: slack.channels, escalations: slack.escalations, reports: slack.reports });
  for (const [key, ids] of named) {
    for (const id of [ids ?? []].flat()) {
      const what = `${id} (slack.${key})`;
      const advice = { channel_not_found: `Check the id. If the channel is private: ${INVITE}` };
      verdicts.push(await checkChannel(bot, id, what).catch(refused(what, advice)));
    }
  }
  return verdicts;
}

async function checkChannel(bot: WebClient, id: string, what: string): Promise<Verdict> {
  const { channel } = await bot.conversations.info({ channel: id });
  const label = `#${channel?.name}, ${what},`;
  if (channel?.is_archived) return failure(`${label} is archived. Unarchive it, or name another.`);
  if (!(await watchSharing(bot).isInternal(id)))
    return failure(`${label} is shared with another organisation, so Backline stays silent there. Name another.`);
  return channel?.is_member ? ok(`${label} has the bot in it.`) : failure(`${label} lacks the bot. ${INVITE}`);
}

async function checkJoined(bot: WebClient): Promise<Verdict> {
  const names: string[] = [];
  let cursor: string | undefined;
  do {
    const types = "public_channel,private_channel";
    const page = await bot.users.conversations({ types, exclude_archived: true, limit: 200, cursor });
    const internal = page.channels?.filter((channel) => !channel.is_ext_shared && !channel.is_pending_ext_shared);
    names.push(...(internal ?? []).map(({ name }) => `#${name}`));
    cursor = page.response_metadata?.next_cursor;
  } while (cursor);

  if (names.length === 0) return noted(`The bot is in no internal channel yet. Choose one for tickets. ${INVITE}`);
  return ok(`Every post in ${names.join(", ")} is a ticket. To narrow that, set slack.channels.`);
}

async function checkGroups(bot: WebClient, { approvers }: Settings): Promise<Verdict[]> {
  const advice = {
    no_such_subteam: "Check its id under approvers in backline.yaml.",
    plan_upgrade_required: "User groups need a paid plan, so list its members under users instead.",
  };
  const verdicts: Verdict[] = [];
  for (const usergroup of new Set(approvers.flatMap(({ group }) => group ?? []))) {
    const verdict = await bot.usergroups.users
      .list({ usergroup })
      .then(
        ({ users = [] }) =>
          users.length > 0
            ? ok(`The group ${usergroup} has ${counted(users.length, "member")}.`)
            : failure(`The group ${usergroup} is empty. Add its approvers in Slack.`),
        refused(`the group ${usergroup}`, advice),
      );
    verdicts.push(verdict);
  }
  return verdicts;
}
