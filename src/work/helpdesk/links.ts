import type { Helpdesk } from "../../connectors/helpdesk/helpdesk.ts";
import type { Opening } from "../../ticket/events.ts";

/** A ticket in any Zendesk or Intercom, whether or not it is the desk's own. */
const ANY_HELPDESK =
  /https:\/\/(?:[\w-]{1,63}\.zendesk\.com\/agent\/tickets\/\d|app(?:\.\w\w)?\.intercom\.com\/a\/\S{0,200}conversations?\/\d)/i;

/** What a post's links say of where its ticket lives. */
export async function helpdeskLinkIn(
  text: string,
  helpdesk: Helpdesk | undefined,
): Promise<Pick<Opening, "helpdesk" | "isPreview">> {
  // When Intercom cannot say which workspace is ours, the post is all that there is to go on.
  const link = await helpdesk?.linkIn(text).catch(() => undefined);
  if (helpdesk && link) return { helpdesk: { system: helpdesk.system, ...link } };
  return ANY_HELPDESK.test(text) ? { isPreview: true } : {};
}
