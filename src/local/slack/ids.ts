import { randomBytes } from "node:crypto";

export const TEAM = { id: "T0TEAM", domain: "team" } as const;
export const WORKSPACE_URL: string = `https://${TEAM.domain}.slack.example/`;
export const OTHER_TEAM_ID = "T0OTHER";
export const BOT = { userId: "U0BOT", botId: "B0BOT", appId: "A0BOT", name: "backline" } as const;
export const SLASH_COMMANDS: readonly string[] = ["/backline"];
export const DEFAULT_USER = "U0AGENT";
export const DEFAULT_CHANNEL = "C0SUPPORT";

export const PEOPLE = [
  { id: DEFAULT_USER, name: "Sam", role: "Support agent" },
  { id: "U0LEAD", name: "Lee", role: "Lead" },
  { id: "U0FINANCE", name: "Fran", role: "Finance" },
] as const;

/** The first may be in several channels, and the second in only one. */
export const GUESTS = [
  { id: "U0GUEST", name: "Gil", singleChannel: false },
  { id: "U0ONECHANNEL", name: "Ona", singleChannel: true },
] as const;

export type Person = { id: string; name: string; username: string; team_id: string };

/** Any id is somebody, so that a test can bring in a stranger. */
export function personOf(id: string = DEFAULT_USER, teamId: string = TEAM.id): Person {
  const name = ([...PEOPLE, ...GUESTS].find((person) => person.id === id)?.name ?? id).toLowerCase();
  return { id, name, username: name, team_id: teamId };
}

export function newId(prefix = ""): string {
  return prefix + randomBytes(6).toString("hex").toUpperCase();
}
