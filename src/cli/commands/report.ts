import type { Digest } from "../../common/digest.ts";
import { SetupError } from "../../common/errors.ts";
import { createLog } from "../../common/log.ts";
import { digestOf } from "../../compare/digest.ts";
import { weekFor } from "../../compare/weeks.ts";
import { loadSettings, reportsChannel } from "../../desk/settings.ts";
import { connectSlack } from "../../slack/app.ts";
import { deliver } from "../../slack/delivery.ts";
import { weeklyReportMessage } from "../../slack/draw/weekly-report.ts";
import { type Environment, readEnvironment, slackAccess } from "../environment.ts";
import { digestText, note, print, printJson } from "../print/terminal.ts";
import { withRecords } from "../storage.ts";

export async function reportCommand(options: {
  desk: string;
  lastWeek?: boolean;
  post?: boolean;
  json?: boolean;
}): Promise<void> {
  const env = await readEnvironment(options.desk);
  const settings = await loadSettings(env.deskDir);
  const week = weekFor(options.lastWeek ? "last_week" : "this_week", settings.report, new Date());
  const [report, busiest] = await withRecords(
    env,
    "report",
    async (records) => [await records.report(week), await records.busiestChannel()] as const,
  );

  if (options.json) printJson({ ...report, summary: digestOf(report).verdict });
  else print(digestText(digestOf(report)));
  if (options.post) await post(digestOf(report), reportsChannel(settings) ?? busiest, env);
}

/** An extra post, on request. The scheduled one still comes. */
async function post(digest: Digest, channel: string | null, env: Environment): Promise<void> {
  if (!channel) throw new SetupError("There is no channel to post in. Set slack.reports in backline.yaml.");

  const slack = await connectSlack(slackAccess(env), [], createLog(env.LOG_LEVEL ?? "warn"));
  const delivered = await deliver(slack, {
    delivery: { channel },
    message: weeklyReportMessage(digest, "on-request"),
    state: { ts: null, started: false },
    since: new Date(),
    takeTurn: async () => {},
  }).catch((cause: Error) => {
    throw new SetupError(`${cause.message} Look in ${channel} before you try again.`, { cause });
  });
  if ("withheld" in delivered) throw new SetupError(`The report was not posted in ${channel}. ${delivered.withheld}`);
  note(`Posted in ${channel}.`);
}
