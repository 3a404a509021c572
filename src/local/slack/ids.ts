import { randomBytes } from "node:crypto";

export const TEAM = { id: "T0TEAM", domain: "local" } as const;
export const OTHER_TEAM_ID = "T0OTHER";
export const BOT = { userId: "U0BOT", botId: "B0BOT", appId: "A0BOT", name: "backline" } as const;
export const DEFAULT_USER = "U0AGENT";
export const DEFAULT_CHANNEL = "C0SUPPORT";

export function newId(prefix = ""): string {
  return prefix + randomBytes(6).toString("hex").toUpperCase();
}
