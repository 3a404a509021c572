import { BOT, PEOPLE } from "../slack/ids.ts";
import { MESSAGE_LIMITS } from "./protocol.ts";

// An @ with a word or a slash before it, or a domain after it, is part of an address.
const AT_NAME = /(?<![\w./<])@(\w+)(?![\w-]|\.\w)/g;
const ID_BY_NAME = new Map<string, string>(
  [{ id: BOT.userId, name: BOT.name }, ...PEOPLE].map(({ id, name }) => [name.toLowerCase(), id]),
);

/** What Slack's client would send for these words, with "@Lee" as a mention. Throws where it would send nothing. */
export function textToSend(typed: string, hasFiles: boolean): string {
  if (!typed && !hasFiles) throw new Error("A message needs some words or a file.");
  if (typed.length > MESSAGE_LIMITS.characters) {
    throw new Error(`That is too long. A message holds ${MESSAGE_LIMITS.characters.toLocaleString("en")} characters.`);
  }
  return typed.replace(AT_NAME, (written, name: string) => {
    const id = ID_BY_NAME.get(name.toLowerCase());
    return id ? `<@${id}>` : written;
  });
}
