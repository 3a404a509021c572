import { errorCode, RetryLater, SetupError } from "../../common/errors.ts";

/** How long a service has to answer. Connectors have a setting of their own. */
export const PATIENCE_MS = 10_000;

export interface Verdict {
  /** `note`: not set up yet, or not checked. `warning`: amiss, though the bot runs. */
  status: "ok" | "note" | "warning" | "failure";
  /** Says how to mend whatever is not ok, and holds no secret. */
  message: string;
}

export interface Finding extends Verdict {
  check: string;
}

export const ok = (message: string): Verdict => ({ status: "ok", message });
export const noted = (message: string): Verdict => ({ status: "note", message });
export const warning = (message: string): Verdict => ({ status: "warning", message });
export const failure = (message: string): Verdict => ({ status: "failure", message });

/** Another library's message can quote a key or a URL's password, so only ours are shown. */
export function failureFrom(error: unknown): Verdict {
  if (error instanceof SetupError || error instanceof RetryLater) return failure(error.message);
  const kind = errorCode(error) ?? (error instanceof Error ? error.constructor.name : "unknown");
  return failure(`The check broke off (${kind}). Look over its settings and files, and run this again.`);
}

/** Whatever one check throws is a finding, so the rest still run. */
export async function findings(check: string, run: () => Verdict[] | Promise<Verdict[]>): Promise<Finding[]> {
  try {
    return (await run()).map((verdict) => ({ check, ...verdict }));
  } catch (error) {
    return [{ check, ...failureFrom(error) }];
  }
}
