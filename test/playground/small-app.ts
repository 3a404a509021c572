import type { AddressInfo } from "node:net";
import { App, LogLevel } from "@slack/bolt";
import type { PlainTextElement } from "@slack/types";
import { onTestFinished } from "vitest";
import { type LocalSlack, type LocalSlackOptions, startLocalSlack } from "../../src/local/slack/local-slack.ts";

export const plain = (text: string): PlainTextElement => ({ type: "plain_text", text });

// Bolt logs each refusal that a test asks for, and the end of its connection.
const ignore = (): void => {};
const levels = { debug: ignore, info: ignore, warn: ignore, error: ignore };
const silent = { ...levels, setName: ignore, setLevel: ignore, getLevel: () => LogLevel.ERROR };

/** A Bolt app with no listeners yet, on a local Slack of its own. Both stop when the test ends. */
export async function startSmallApp(
  transport: "Socket Mode" | "HTTP" = "Socket Mode",
  options: LocalSlackOptions = {},
): Promise<{ slack: LocalSlack; app: App }> {
  const slack = await startLocalSlack(options);
  const overHttp = transport === "HTTP";
  const app = new App({
    token: slack.botToken,
    ...(overHttp ? { signingSecret: slack.signingSecret } : { socketMode: true, appToken: slack.appToken }),
    clientOptions: { slackApiUrl: slack.apiUrl, retryConfig: { retries: 0 } },
    logger: silent,
  });
  onTestFinished(async () => {
    await app.stop();
    await slack.close();
  });

  if (overHttp) {
    const server = await app.start({ port: 0, host: "127.0.0.1" });
    slack.deliverOverHttp(`http://127.0.0.1:${(server.address() as AddressInfo).port}/slack/events`);
  } else {
    await app.start();
    await slack.connected();
  }
  return { slack, app };
}
