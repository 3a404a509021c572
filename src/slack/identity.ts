import type { WebClient } from "@slack/web-api";
import { SetupError } from "../common/errors.ts";
import { slackErrorCode } from "./errors.ts";

export interface Identity {
  teamId: string;
  enterpriseId: string | undefined;
  botId: string;
  userId: string;
  /** The workspace's address, ending in a slash. */
  url: string;
}

export async function identify(client: WebClient): Promise<Identity> {
  const auth = await client.auth.test().catch((cause) => {
    const code = slackErrorCode(cause);
    const problem = code
      ? `Slack refused SLACK_BOT_TOKEN (${code}). Copy the Bot User OAuth Token from the app's OAuth & Permissions page.`
      : `Cannot reach Slack at ${new URL(client.slackApiUrl).origin}. Check the network, and SLACK_API_URL if it is set.`;
    throw new SetupError(problem, { cause });
  });
  if (!auth.team_id || !auth.bot_id || !auth.user_id) {
    throw new SetupError("SLACK_BOT_TOKEN is not a bot's token. Use the one that starts with xoxb-.");
  }
  return {
    teamId: auth.team_id,
    enterpriseId: auth.enterprise_id,
    botId: auth.bot_id,
    userId: auth.user_id,
    url: auth.url ?? "https://slack.com/",
  };
}

/** On Enterprise Grid a colleague may be from another workspace, and anyone in an internal channel is one. */
export function isColleague(team: string | null | undefined, identity: Identity, channelIsInternal: boolean): boolean {
  if (!team || team === identity.teamId || team === identity.enterpriseId) return true;
  return identity.enterpriseId !== undefined && channelIsInternal;
}
