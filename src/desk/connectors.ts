import { join, resolve } from "node:path";
import { PACKAGE_DIR } from "../common/package.ts";
import { openBillingFile, openLogsFile, openStatusFile } from "../connectors/files.ts";
import type { Connectors } from "../connectors/records.ts";
import type { Settings, Source } from "./settings.ts";

export async function openConnectors(
  dir: string,
  { billing, logs, status }: Settings["connectors"],
): Promise<Connectors> {
  const pathOf = (source: Source, sampleFile: string): string =>
    source === "sample" ? join(PACKAGE_DIR, "sample", sampleFile) : resolve(dir, source.file);
  return {
    ...(billing && { billing: await openBillingFile(pathOf(billing, "accounts.json")) }),
    ...(logs && { logs: await openLogsFile(pathOf(logs, "logs.jsonl")) }),
    ...(status && { status: await openStatusFile(pathOf(status, "status.json")) }),
  };
}
