// How soon `backline start` acknowledges Slack's events while it also works on them, with the rules engine.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { startLocalSlack } from "../dist/src/local/slack/local-slack.js";
import { ticketText } from "./workflow.js";

const PER_SECOND = 50;
const BIN = fileURLToPath(new URL("../bin/backline.js", import.meta.url));

export async function timeAcknowledgements({ deskDir, databaseUrl, redisUrl, seconds }) {
  const slack = await startLocalSlack();
  const env = {
    SLACK_API_URL: slack.apiUrl,
    SLACK_BOT_TOKEN: slack.botToken,
    SLACK_APP_TOKEN: slack.appToken,
    DATABASE_URL: databaseUrl,
    REDIS_URL: redisUrl,
    OPS_PORT: "0",
    LOG_LEVEL: "error",
  };
  const bot = spawn(process.execPath, [BIN, "start", "--desk", deskDir], { env, stdio: ["ignore", 2, 2] });
  try {
    await slack.connected();
    const began = performance.now();
    const times = await Promise.all(
      Array.from({ length: seconds * PER_SECOND }, async (_, number) => {
        // Timed from when it was due, so that a slow start cannot hide a slow answer.
        const due = (number * 1_000) / PER_SECOND;
        await setTimeout(due);
        await slack.post({ text: ticketText(number) });
        return performance.now() - began - due;
      }),
    );
    times.sort((a, b) => a - b);
    return { events: times.length, p50: times[times.length >> 1], p99: times[Math.ceil(times.length * 0.99) - 1] };
  } finally {
    bot.kill("SIGKILL");
    await once(bot, "exit");
    await slack.close();
  }
}
