import type { Homes } from "../homes.ts";
import { BOT, TEAM, WORKSPACE_URL } from "../ids.ts";
import type { Modals } from "../interactions/modals.ts";
import type { SocketMode } from "../socket-mode.ts";
import type { Timeline } from "../timeline.ts";
import type { Answer, Arguments } from "./arguments.ts";
import { postEphemeral, postMessage, updateMessage } from "./chat.ts";
import { channelInfo, history, joinedChannels, replies } from "./conversations.ts";
import type { Files } from "./files.ts";
import type { Groups } from "./groups.ts";

export type Method = { token: "bot" | "app"; scope?: string; run: (args: Arguments) => Answer };

export const ALL_SCOPES = [
  "app_mentions:read",
  "channels:history",
  "channels:read",
  "chat:write",
  "commands",
  "files:read",
  "groups:history",
  "groups:read",
  "usergroups:read",
];

const IDENTITY = { team: TEAM.domain, team_id: TEAM.id, user: BOT.name, user_id: BOT.userId, bot_id: BOT.botId };

type Parts = Timeline & { modals: Modals; homes: Homes; groups: Groups; files: Files; sockets: SocketMode };

export function methodsOf(parts: Parts): Map<string, Method> {
  const { workspace, modals, homes, groups, files, sockets } = parts;
  const methods: Record<string, Method> = {
    "auth.test": { token: "bot", run: () => ({ ...IDENTITY, url: WORKSPACE_URL }) },
    "apps.connections.open": { token: "app", run: () => ({ url: sockets.newUrl() }) },
    "chat.postMessage": { token: "bot", scope: "chat:write", run: (args) => postMessage(parts, args) },
    "chat.update": { token: "bot", scope: "chat:write", run: (args) => updateMessage(parts, args) },
    "chat.postEphemeral": { token: "bot", scope: "chat:write", run: (args) => postEphemeral(workspace, args) },
    "conversations.info": { token: "bot", scope: "channels:read", run: (args) => channelInfo(workspace, args) },
    "conversations.history": { token: "bot", scope: "channels:history", run: (args) => history(workspace, args) },
    "conversations.replies": { token: "bot", scope: "channels:history", run: (args) => replies(workspace, args) },
    "files.info": { token: "bot", scope: "files:read", run: (args) => files.info(args) },
    "users.conversations": { token: "bot", scope: "channels:read", run: () => joinedChannels(workspace) },
    "usergroups.users.list": { token: "bot", scope: "usergroups:read", run: (args) => groups.members(args) },
    "views.publish": { token: "bot", run: (args) => homes.publish(args) },
    "views.open": { token: "bot", run: (args) => modals.open(args) },
    "views.update": { token: "bot", run: (args) => modals.update(args) },
  };
  return new Map(Object.entries(methods));
}
