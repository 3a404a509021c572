import { SetupError } from "../common/errors.ts";
import type { Helpdesk } from "../connectors/helpdesk/helpdesk.ts";
import { openHelpdesk } from "../desk/helpdesk.ts";
import { loadSettings } from "../desk/settings.ts";
import { type Environment, readingAccess } from "./environment.ts";

/** For a command that is of no use without one. It cannot write. */
export async function helpdeskToRead(env: Environment): Promise<Helpdesk> {
  const settings = await loadSettings(env.deskDir);
  const helpdesk = openHelpdesk(settings, readingAccess(env).helpdesk ?? {}, settings.connectors);
  if (!helpdesk)
    throw new SetupError("This desk has no helpdesk. Set helpdesk in backline.yaml: see docs/helpdesks.md.");
  return helpdesk;
}
