import { SetupError } from "../common/errors.ts";
import type { Bounds } from "../connectors/bounds.ts";
import { helpdeskClient } from "../connectors/helpdesk/client.ts";
import type { Helpdesk } from "../connectors/helpdesk/helpdesk.ts";
import { type IntercomAccess, NO_INTERCOM_TOKEN } from "../connectors/helpdesk/intercom/api.ts";
import { intercom } from "../connectors/helpdesk/intercom/intercom.ts";
import { NO_ZENDESK_CLIENT, type ZendeskAccess } from "../connectors/helpdesk/zendesk/api.ts";
import { zendesk } from "../connectors/helpdesk/zendesk/zendesk.ts";
import type { HelpdeskSetting } from "./connector-settings.ts";

export interface HelpdeskAccess {
  zendesk?: ZendeskAccess;
  intercom?: IntercomAccess;
  /** Absent: it only reads. */
  mayWrite?: boolean;
  /** Takes the place of the desk's own helpdesk, which is then never called. */
  standIn?: HelpdeskSetting;
}

/** Calls no service. Without credentials a desk still loads, except for a bot, which would fail on every ticket. */
export function openHelpdesk(
  settings: { helpdesk?: HelpdeskSetting | null | undefined; helpdeskNotes: boolean },
  access: HelpdeskAccess,
  bounds: Bounds,
): Helpdesk | undefined {
  const setting = access.standIn ?? settings.helpdesk;
  if (!setting) return undefined;
  const writes = Boolean(access.mayWrite) && settings.helpdeskNotes;

  if ("zendesk" in setting) {
    if (access.mayWrite && !(access.zendesk?.clientId && access.zendesk.clientSecret))
      throw new SetupError(NO_ZENDESK_CLIENT);
    return helpdeskClient(zendesk(setting.zendesk, access.zendesk ?? {}, bounds, writes), bounds, writes);
  }
  if (access.mayWrite && !access.intercom?.token) throw new SetupError(NO_INTERCOM_TOKEN);
  return helpdeskClient(intercom(setting.intercom, access.intercom ?? {}, bounds), bounds, writes);
}
