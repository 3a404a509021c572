import type { Block, Control, Input } from "./blocks.ts";
import { chartText } from "./chart-text.ts";
import type { TextObject } from "./elements.ts";
import { decodeEntities, linkText, plainFromMarkdown, plainFromMrkdwn } from "./plain-text.ts";
import type { Leaf, RichTextPart } from "./rich-text.ts";

const DIVIDER = "─".repeat(40);
// Ticket text must not be able to send escape sequences to a terminal.
const CONTROL_CHARACTERS = /[^\P{Cc}\n\t]/gu;

/** Draws a message, or a view, for a terminal. As in Slack, `text` shows only when there are no blocks. */
export function renderMessage(message: { text?: string; blocks?: readonly Block[] }): string {
  const drawing = message.blocks?.length ? lines(message.blocks.map(drawBlock)) : plainFromMrkdwn(message.text ?? "");
  return drawing.replace(CONTROL_CHARACTERS, "");
}

function drawBlock(block: Block): string {
  switch (block.type) {
    case "header":
      return drawText(block.text);
    case "section":
      return lines([
        block.text && drawText(block.text),
        ...(block.fields ?? []).map(drawText),
        block.accessory && drawElement(block.accessory),
      ]);
    case "context":
      return block.elements.map((part) => (part.type === "image" ? drawElement(part) : drawText(part))).join("  ");
    case "actions":
      return block.elements.map(drawElement).join(" ");
    case "input":
      return lines([drawText(block.label), drawElement(block.element), block.hint && drawText(block.hint)]);
    case "image":
      return drawElement(block);
    case "divider":
      return DIVIDER;
    case "markdown":
      return plainFromMarkdown(block.text);
    case "rich_text":
      return lines(block.elements.map(drawRichText));
    case "data_visualization":
      return lines([block.title, ...chartText(block.chart).map((line) => `  ${line}`)]);
    default:
      // Another app's message may hold kinds of block that are unknown here.
      return "";
  }
}

function drawText({ type, text }: TextObject): string {
  return type === "mrkdwn" ? plainFromMrkdwn(text) : decodeEntities(text);
}

function drawElement(element: Control | Input["element"] | { type: "image"; alt_text: string }): string {
  switch (element.type) {
    case "button":
      return `[ ${drawText(element.text)} ]`;
    case "static_select": {
      const shown = element.initial_option?.text ?? element.placeholder;
      return `[ ${shown ? drawText(shown) : "Select"} ▾ ]`;
    }
    case "radio_buttons":
    case "checkboxes":
      return element.options.map((option) => `○ ${drawText(option.text)}`).join("  ");
    case "plain_text_input":
    case "number_input":
      return `[ ${element.initial_value || "…"} ]`;
    case "image":
      return `(image: ${element.alt_text})`;
    default:
      return "[ … ]";
  }
}

function drawRichText(part: RichTextPart): string {
  if (part.type === "rich_text_list") {
    const indent = "  ".repeat(part.indent ?? 0);
    const marker = (index: number): string => (part.style === "ordered" ? `${(part.offset ?? 0) + index + 1}.` : "•");
    return lines(part.elements.map((item, index) => `${indent}${marker(index)} ${drawRichText(item)}`));
  }

  const text = part.elements.map(drawLeaf).join("").replace(/\n$/, "");
  return part.type === "rich_text_quote" ? text.replace(/^/gm, "> ") : text;
}

function drawLeaf(leaf: Leaf): string {
  switch (leaf.type) {
    case "text":
      return leaf.text;
    case "link":
      return linkText(leaf.url, leaf.text);
    case "user":
      return `@${leaf.user_id}`;
    case "usergroup":
      return `@${leaf.usergroup_id}`;
    case "broadcast":
      return `@${leaf.range}`;
    case "channel":
      return `#${leaf.channel_id}`;
    case "emoji":
      return `:${leaf.name}:`;
    case "date":
      return leaf.fallback ?? new Date(leaf.timestamp * 1000).toUTCString();
    default:
      return "";
  }
}

function lines(parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join("\n");
}
