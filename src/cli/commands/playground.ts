import { once } from "node:events";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { PACKAGE_DIR } from "../../common/package.ts";
import { startPlayground } from "../../local/playground/server.ts";
import { withCleanup } from "../cleanup.ts";
import type { Host } from "../host.ts";
import { inspect } from "../inspect.ts";
import { sampleTickets } from "../sample.ts";
import { sampleStories } from "../stories.ts";
import { startTrial, type TrialOptions } from "../trial.ts";

export function playgroundCommand(options: TrialOptions, host: Host): Promise<void> {
  // A clone has a kb folder too, which is the sample company's.
  const isInDesk = existsSync(host.locate("kb")) && resolve(host.locate(".")) !== PACKAGE_DIR;
  return runPlayground({ ...options, desk: options.desk ?? (isInDesk ? "." : undefined) }, host);
}

export async function runPlayground(options: TrialOptions, host: Host): Promise<void> {
  const signal = host.interruption();
  await withCleanup(async (defer) => {
    const { slack, services, zendesk } = await startTrial(options, host, defer);
    const { sampleRecords } = services.terms;
    const { url, close } = await startPlayground({
      slack,
      inspect: (channel, ts) => inspect(services, { channel, ts }, zendesk),
      samples: sampleRecords ? await sampleTickets() : [],
      stories: zendesk && sampleStories(slack, zendesk),
      helpdesk: zendesk,
      port: options.port ?? 0,
    });
    defer(close);

    host.print(`The playground is at ${url}\nNothing done there is kept. Ctrl-C stops it.`);
    if (!signal.aborted) await once(signal, "abort");
  });
}
