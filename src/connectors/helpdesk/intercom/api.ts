import { z } from "zod";
import { SetupError } from "../../../common/errors.ts";
import type { Bounds } from "../../bounds.ts";
import { type Api, send } from "../api.ts";
import type { IntercomRegion } from "../helpdesk.ts";

export interface IntercomAccess {
  token?: string | undefined;
  apiUrl?: string | undefined;
}

export const NO_INTERCOM_TOKEN =
  "backline.yaml names Intercom, so set INTERCOM_TOKEN, in the environment or the desk's .env. See docs/helpdesks.md.";

/** Without it, a setting of the app would decide what the answers look like. */
const VERSION = "2.16";

export const UnixTime = z
  .number()
  .min(0)
  .max(1e11)
  .transform((seconds) => new Date(seconds * 1_000));

/** What comes between "api" or "app" and ".intercom" in a host's name. */
export function regionPart(region: IntercomRegion): string {
  return region === "us" ? "" : `.${region}`;
}

function advice(status: number): string {
  if (status === 401 || status === 403)
    return "Check INTERCOM_TOKEN, that helpdesk.intercom is its workspace's region, and that its app has the permissions in docs/helpdesks.md.";
  return "Check helpdesk.intercom in backline.yaml, and INTERCOM_API_URL if it is set.";
}

export function intercomApi(region: IntercomRegion, { token, apiUrl }: IntercomAccess, bounds: Bounds): Api {
  const origin = new URL(apiUrl ?? `https://api${regionPart(region)}.intercom.io`).origin;
  const endpoint = { name: "Intercom", origin, bounds, advice };
  return {
    ...endpoint,
    async request(request) {
      if (!token) throw new SetupError(NO_INTERCOM_TOKEN);
      return send(endpoint, request, { authorization: `Bearer ${token}`, "intercom-version": VERSION });
    },
  };
}
