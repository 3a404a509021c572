import type { Pacing } from "../../queues/pacing.ts";
import type { Log } from "../common/log.ts";
import type { Slack } from "../slack/delivery.ts";
import { retryLater } from "../slack/errors.ts";
import { escaped } from "../slack/mrkdwn.ts";

const AGAIN_AFTER_MS = 86_400_000;

/** For what only the operator can mend. However many tickets and workers meet it, each topic is raised once a day. */
export function operatorLine(
  pacing: Pacing,
  log: Log,
  slack?: Slack,
  channel?: string,
): (problem: string, topic?: string) => Promise<void> {
  return async (problem, topic = problem) => {
    if (await pacing.isFirst(`logged ${topic}`, AGAIN_AFTER_MS)) log.error(problem);
    if (!slack || !channel || !(await pacing.isFirst(topic, AGAIN_AFTER_MS))) return;
    try {
      if (await slack.sharing.isInternal(channel))
        await slack.client.chat.postMessage({ channel, text: `:warning: ${escaped(problem)}` });
    } catch (error) {
      log.warn({ error: retryLater(error) }, "Could not tell the operator in Slack");
      await pacing.forget(topic);
    }
  };
}
