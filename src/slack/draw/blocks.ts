import type {
  ActionsBlock,
  Button,
  ContextBlock,
  KnownBlock,
  ModalView,
  PlainTextElement,
  SectionBlock,
} from "@slack/types";
import { clipped } from "../../common/words.ts";
import { escaped, fitted } from "../mrkdwn.ts";

const TEXT_LIMIT = 3_000;
export const LABEL_LIMIT = 75;

// These take mrkdwn, so escape anything that Backline did not write. `verbatim` stops a bare @here from pinging.

export function section(mrkdwn: string, length = TEXT_LIMIT): SectionBlock {
  return {
    type: "section",
    text: { type: "mrkdwn", text: fitted(mrkdwn, Math.min(length, TEXT_LIMIT)), verbatim: true },
  };
}

/** Text that may be too long for one section, parted between lines. */
export function sections(mrkdwn: string, length: number): SectionBlock[] {
  const parts = fitted(mrkdwn, length).match(new RegExp(`[^]{1,${TEXT_LIMIT}}(?:\\n|$)|[^\\n]+`, "g")) ?? [];
  return parts.map((part) => section(part.trimEnd()));
}

export function context(mrkdwn: string, length = TEXT_LIMIT): ContextBlock {
  return { type: "context", elements: [{ type: "mrkdwn", text: fitted(mrkdwn, length), verbatim: true }] };
}

export function label(text: string, length = LABEL_LIMIT): PlainTextElement {
  return { type: "plain_text", text: clipped(text, length) };
}

export function bullets(texts: readonly string[]): string[] {
  return texts.map((text) => `• ${escaped(text)}`);
}

/** For a model's words after a label, so that they cannot start a line that looks like Backline's own. */
export function inline(text: string): string {
  return escaped(text.replace(/\s+/g, " "));
}

export function blockquote(text: string): string {
  return escaped(text).replace(/^/gm, "> ");
}

export function button(actionId: string, text: string, value: string, style?: Button["style"]): Button {
  return { type: "button", action_id: actionId, text: label(text), value, ...(style && { style }) };
}

export function buttonRow(buttons: Button[]): ActionsBlock[] {
  return buttons.length > 0 ? [{ type: "actions", elements: buttons }] : [];
}

/** A modal with nothing to fill in. */
export function notice(title: string, blocks: KnownBlock[]): ModalView {
  return { type: "modal", title: label(title), close: label("Close"), blocks };
}

/** Slack shows it in each reader's own time zone. */
export function slackDate(iso: string): string {
  return `<!date^${Math.floor(Date.parse(iso) / 1_000)}^{date_short_pretty} at {time}|${iso.slice(0, 16).replace("T", " ")} UTC>`;
}
