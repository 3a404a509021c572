import { once } from "node:events";
import { existsSync } from "node:fs";
import { startPlayground } from "../../local/playground/server.ts";
import { interruption, withCleanup } from "../cleanup.ts";
import { inspect } from "../inspect.ts";
import { print } from "../print/terminal.ts";
import { sampleTickets, startTrial, type TrialOptions } from "../trial.ts";

export function playgroundCommand(options: TrialOptions): Promise<void> {
  return runPlayground({ ...options, desk: options.desk ?? (existsSync("kb") ? "." : undefined) });
}

export async function runPlayground(options: TrialOptions): Promise<void> {
  const signal = interruption();
  await withCleanup(async (defer) => {
    const { slack, services } = await startTrial(options, defer);
    const { sampleRecords } = services.terms;
    const { url, close } = await startPlayground({
      slack,
      inspect: (channel, ts) => inspect(services, { channel, ts }),
      samples: sampleRecords ? await sampleTickets() : [],
      port: options.port ?? 0,
    });
    defer(close);

    print(`The playground is at ${url}\nNothing done there is kept. Ctrl-C stops it.`);
    if (!signal.aborted) await once(signal, "abort");
  });
}
