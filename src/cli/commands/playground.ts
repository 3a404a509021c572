import { once } from "node:events";
import { existsSync } from "node:fs";
import { startPlayground } from "../../local/playground/server.ts";
import { withCleanup } from "../cleanup.ts";
import type { Host } from "../host.ts";
import { inspect } from "../inspect.ts";
import { sampleTickets, startTrial, type TrialOptions } from "../trial.ts";

export function playgroundCommand(options: TrialOptions, host: Host): Promise<void> {
  return runPlayground({ ...options, desk: options.desk ?? (existsSync(host.locate("kb")) ? "." : undefined) }, host);
}

export async function runPlayground(options: TrialOptions, host: Host): Promise<void> {
  const signal = host.interruption();
  await withCleanup(async (defer) => {
    const { slack, services } = await startTrial(options, host, defer);
    const { sampleRecords } = services.terms;
    const { url, close } = await startPlayground({
      slack,
      inspect: (channel, ts) => inspect(services, { channel, ts }),
      samples: sampleRecords ? await sampleTickets() : [],
      port: options.port ?? 0,
    });
    defer(close);

    host.print(`The playground is at ${url}\nNothing done there is kept. Ctrl-C stops it.`);
    if (!signal.aborted) await once(signal, "abort");
  });
}
