import type { Digest } from "../common/digest.ts";
import { type Delivered, type Dispatch, deliver, type Slack } from "./delivery.ts";
import { weeklyReportMessages } from "./draw/weekly-report.ts";

/** Posts the report and then its details in the thread. After an attempt that has `started`, each is looked for first. */
export async function postReport(
  slack: Slack,
  digest: Digest,
  { name, channel, ...dispatch }: Omit<Dispatch, "delivery" | "message"> & { name: string; channel: string },
): Promise<Delivered> {
  const { report, details } = weeklyReportMessages(digest, { name, identity: slack.identity });
  const delivered = await deliver(slack, { ...dispatch, delivery: { channel }, message: report });
  if ("withheld" in delivered) return delivered;
  return deliver(slack, { ...dispatch, delivery: { channel, threadTs: delivered.ts }, message: details });
}
