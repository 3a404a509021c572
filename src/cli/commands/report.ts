import { SetupError } from "../../common/errors.ts";
import { digestFor, digestOf } from "../../compare/digest/digest.ts";
import type { WeeklyReport } from "../../compare/weekly.ts";
import { weekFor } from "../../compare/weeks.ts";
import { loadSettings, reportsChannel } from "../../desk/settings.ts";
import { NO_APPROVERS } from "../../slack/approvers.ts";
import { type Environment, logFor, readEnvironment, slackAccess } from "../environment.ts";
import type { Host } from "../host.ts";
import { digestText } from "../print/text.ts";
import { withRecords } from "../storage.ts";

export async function reportCommand(
  options: {
    desk: string;
    lastWeek?: boolean;
    post?: boolean;
    json?: boolean;
  },
  host: Host,
): Promise<void> {
  const env = await readEnvironment(options.desk, host);
  const settings = await loadSettings(env.deskDir);
  const week = weekFor(options.lastWeek ? "last_week" : "this_week", settings.report, new Date());
  const [report, busiest] = await withRecords(
    env,
    "report",
    async (records) => [await records.report(week), await records.busiestChannel()] as const,
  );

  if (options.json) host.printJson({ ...report, summary: digestOf(report).verdict });
  else host.print(digestText(digestOf(report)));
  if (options.post) await post(report, reportsChannel(settings) ?? busiest, env);
}

/** An extra post, on request. The scheduled one still comes. */
async function post(report: WeeklyReport, channel: string | null, env: Environment): Promise<void> {
  if (!channel) throw new SetupError("There is no channel to post in. Set slack.reports in backline.yaml.");

  // Slack's libraries are slow to load, and only posting needs them.
  const { connectSlack } = await import("../../slack/app.ts");
  const { postReport } = await import("../../slack/post-report.ts");
  const slack = await connectSlack(slackAccess(env), NO_APPROVERS, logFor(env, "warn"));
  const digest = await digestFor(report, (channels) => slack.members.visibleIn(channel, channels));
  const delivered = await postReport(slack, digest, {
    name: "on-request",
    channel,
    state: { ts: null, started: false },
    since: new Date(),
    takeTurn: async () => {},
  }).catch((cause: Error) => {
    throw new SetupError(`${cause.message} Look in ${channel} before you try again.`, { cause });
  });
  if ("withheld" in delivered) throw new SetupError(`The report was not posted in ${channel}. ${delivered.withheld}`);
  env.host.note(`Posted in ${channel}.`);
}
