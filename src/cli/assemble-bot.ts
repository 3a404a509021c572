import { reportsChannel } from "../desk/settings.ts";
import { connectSlack, type Listener, listenToSlack, type SlackAccess, type SlackConnection } from "../slack/app.ts";
import { slackInbox } from "../work/inbox.ts";
import { keepCaughtUp } from "../work/periodic/catching-up.ts";
import type { Services } from "../work/services.ts";
import { startWorkers } from "../work/workers.ts";
import { type Parts, servicesFor } from "./assemble.ts";
import { openRedis, sharingNews } from "./redis.ts";

/**
 * The bot. It takes events from Slack if `access` has a transport, and does the work unless told not to. `port` is where
 * HTTP mode listens.
 */
export async function assembleBot(
  parts: Parts,
  access: SlackAccess | SlackConnection,
  works = true,
): Promise<{ services: Services; listener: Listener | undefined; port: number | undefined }> {
  const { env, desk, log, defer } = parts;
  const { settings } = desk;
  const redis = await openRedis(env, log, defer);
  const slack = await connectSlack(access, settings, log, await sharingNews(redis, defer));
  const services = await servicesFor(parts, redis, "slack", slack);

  if (works) {
    const reporting = { schedule: settings.report, channel: reportsChannel(settings) };
    const posting = { slack, rates: settings.slack, reporting };
    const { concurrency, retentionDays, helpdeskSyncMinutes } = settings;
    defer(await startWorkers(services, { concurrency, posting, retentionDays, helpdeskSyncMinutes }));
  }
  if (!("transport" in access)) return { services, listener: undefined, port: undefined };

  const channels = settings.slack.channels?.length ? settings.slack.channels : undefined;
  const listener = await listenToSlack(slack, {
    connection: access,
    channels,
    inbox: slackInbox(services, {
      schedule: settings.report,
      escalationsChannel: settings.slack.escalations,
      helpdesk: desk.team.connectors.helpdesk,
    }),
    refreshEveryMs: services.timings.catchUpEveryMs,
    backoff: services.timings.backoff,
    onLoss: services.disk.notice,
    log,
  });
  defer(listener.stop);
  defer(await keepCaughtUp(listener, services));
  return { services, listener, port: listener.port };
}
