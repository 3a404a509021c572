import { setImmediate } from "node:timers/promises";
import type { HelpdeskAttachment, HelpdeskMessage, HelpdeskTicket } from "./helpdesk.ts";
import { hasMarker } from "./note-html.ts";
import type { Vendor, VendorTicket } from "./vendor.ts";
import { visibleText } from "./visible-text.ts";

/** The first message and the latest 500, which is all that Intercom gives. */
const LATEST_MESSAGES = 500;
const PICTURE_TYPES = new Map([
  ["png", "image/png"],
  ["jpg", "image/jpeg"],
  ["jpeg", "image/jpeg"],
  ["gif", "image/gif"],
  ["webp", "image/webp"],
]);

/** Turns comments into messages as a person would see them. Those with nothing to see are left out. */
export async function withMessages({ comments, ...ticket }: VendorTicket, vendor: Vendor): Promise<HelpdeskTicket> {
  const kept = comments.filter((_, index) => index === 0 || index >= comments.length - LATEST_MESSAGES);
  const messages: HelpdeskMessage[] = [];
  let isCutShort = ticket.isCutShort || kept.length < comments.length;

  for (const { id, at, from, isPrivate, author, html, isByOurUser, attachments: listed } of kept) {
    // Reading hundreds of emails must not hold up Slack's acknowledgements.
    await setImmediate();
    const { text, pictures, ...seen } = visibleText(html);
    const attachments = [...listed, ...pastedPictures(id, pictures, vendor)];
    const isOurs = isByOurUser && hasMarker(html);
    isCutShort ||= seen.isCutShort;
    if (text !== "" || attachments.length > 0)
      messages.push({ id, at, from: isOurs ? "bot" : from, isPrivate, isOurs, author, text, attachments });
  }
  return { ...ticket, messages, isCutShort };
}

/** A picture on any other host is the sender's to choose, and is never fetched. */
function pastedPictures(
  messageId: string,
  addresses: readonly string[],
  { holdsPicture }: Vendor,
): HelpdeskAttachment[] {
  return addresses
    .filter((url) => URL.canParse(url) && holdsPicture?.(new URL(url)))
    .map((url, index) => {
      const name = new URL(url).pathname.split("/").at(-1) || "picture";
      const mediaType = PICTURE_TYPES.get(name.toLowerCase().split(".").at(-1) ?? "") ?? "image/png";
      return { id: `${messageId}-picture-${index + 1}`, name, url, mediaType, bytes: 0 };
    });
}
