import Anthropic from "@anthropic-ai/sdk";
import type { Effort, Team } from "../../agents/team.ts";
import { modelUsers } from "../../agents/team.ts";
import { SetupError } from "../../common/errors.ts";
import { DID_YOU_MEAN, nearest } from "../../common/spelling.ts";
import type { Environment } from "../environment.ts";
import { failure, noted, ok, PATIENCE_MS, type Verdict, warning } from "./finding.ts";

/** Reads each model's description, which is free. No message is sent. */
export async function checkModels(env: Environment, team: Team | undefined): Promise<Verdict[]> {
  const { ANTHROPIC_API_KEY: apiKey, ANTHROPIC_BASE_URL: baseURL = "https://api.anthropic.com" } = env;
  if (!apiKey) return [noted("The rules engine will answer, with no model. For Claude, set ANTHROPIC_API_KEY.")];
  if (!team) return [noted("Not checked until the desk is mended.")];

  const client = new Anthropic({ apiKey, baseURL, maxRetries: 0, timeout: PATIENCE_MS, logLevel: "off" });
  const agents = modelUsers(team);
  const verdicts: Verdict[] = [];
  for (const id of new Set(agents.map(({ model }) => model))) {
    const users = agents.filter(({ model }) => model === id);
    const label = `${id} (${users.map(({ name }) => name).join(", ")})`;
    const info = await client.models.retrieve(id).catch(absentOrThrow);
    if (!info) {
      const meant = !team.prices.has(id) && nearest(id, [...team.prices.keys()]);
      const advice = meant ? `${DID_YOU_MEAN} "${meant}"?` : "Check its id, and ANTHROPIC_BASE_URL if that is set.";
      verdicts.push(failure(`The API has no model ${label} for this key. ${advice}`));
      continue;
    }
    verdicts.push(
      verdictOn(
        info,
        label,
        users.map(({ effort }) => effort),
      ),
    );
    if (!team.prices.has(id))
      verdicts.push(
        warning(`${id} has no price, so costs will show as unknown. Add it under prices in backline.yaml.`),
      );
  }
  return verdicts;
}

function verdictOn(info: Anthropic.ModelInfo, label: string, efforts: readonly Effort[]): Verdict {
  const { lifecycle, retires_at: retiresAt, capabilities } = info;
  const change = "Name another under models in backline.yaml, or in the specialist's file.";
  if (lifecycle === "retired") return failure(`${label} is retired. ${change}`);
  if (capabilities?.structured_outputs?.supported === false)
    return failure(`${label} has no structured outputs, which every report needs. ${change}`);

  const levels = capabilities?.effort;
  const refused = levels && efforts.find((effort) => effort !== "none" && !levels[effort]?.supported);
  if (refused)
    return failure(
      `${label} does not take effort "${refused}". Set effort to ${levels.supported ? "a lower one" : "none"}.`,
    );
  if (lifecycle === "deprecated")
    return warning(`${label} is deprecated${retiresAt ? `, and ends on ${retiresAt.slice(0, 10)}` : ""}. ${change}`);
  return ok(`${label} is available.`);
}

/** Any refusal but "no such model" would be the same for every model, so it ends the check. */
function absentOrThrow(cause: unknown): undefined {
  if (!(cause instanceof Anthropic.APIError)) throw cause;
  if (cause.status === 404) return undefined;

  const advice: Record<number, string> = {
    401: "Anthropic does not accept ANTHROPIC_API_KEY. Make a new key in the Claude Console.",
    402: "Anthropic asks for payment. Check the account's billing in the Claude Console.",
    403: "ANTHROPIC_API_KEY may not use the API. Check its workspace in the Claude Console.",
  };
  const problem = cause.status
    ? (advice[cause.status] ?? `The Anthropic API answered HTTP ${cause.status}. Run this again later.`)
    : "Cannot reach the Anthropic API. Check the network, and ANTHROPIC_BASE_URL if it is set.";
  throw new SetupError(problem, { cause });
}
