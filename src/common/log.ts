import { type DestinationStream, destination, type Logger, pino } from "pino";
import { errorCode, isDiskFull, RetryLater, SetupError } from "./errors.ts";

export type Log = Logger;

export function createLog(level: string, stream: DestinationStream = standardError()): Log {
  return pino(
    {
      level,
      base: null,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { error: withoutText },
    },
    stream,
  );
}

/** A log on a full disk must not end the process. Its lines wait in memory, up to a limit. */
function standardError(): DestinationStream {
  return destination({ fd: 2, sync: true, maxLength: 2 ** 20 }).on("error", (error) => {
    if (!isDiskFull(error) && errorCode(error) !== "EPIPE") throw error;
  });
}

/** Other libraries' messages can quote a ticket (Drizzle's hold the query's parameters), so only ours are kept. */
function withoutText(error: unknown): object {
  if (!(error instanceof Error)) return { type: typeof error };
  if (error instanceof SetupError || error instanceof RetryLater) return { type: error.name, message: error.message };

  const frames = error.stack?.slice(error.stack.indexOf(error.message) + error.message.length).match(/at .+/g);
  const message = isDiskFull(error) ? "The disk is full." : undefined;
  return { type: error.constructor.name, code: errorCode(error), message, stack: frames?.slice(0, 6) };
}
