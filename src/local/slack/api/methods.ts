import type { Homes } from "../homes.ts";
import { BOT, TEAM, WORKSPACE_URL } from "../ids.ts";
import type { Modals } from "../interactions/modals.ts";
import type { SocketMode } from "../socket-mode.ts";
import type { Timeline } from "../timeline.ts";
import type { Answer, Arguments } from "./arguments.ts";
import { permalink, postEphemeral, postMessage, updateMessage } from "./chat.ts";
import { channelInfo, history, replies, scopeForChannel } from "./conversations.ts";
import type { Files } from "./files.ts";
import type { Groups } from "./groups.ts";
import { scopesForTypes, userConversations, userInfo } from "./users.ts";

export type Method = {
  token: "bot" | "app";
  /** A function where what is needed depends on what is asked for. */
  scope?: string | ((args: Arguments) => string | string[]);
  run: (args: Arguments) => Answer;
};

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
  "users:read",
];

const IDENTITY = { team: TEAM.domain, team_id: TEAM.id, user: BOT.name, user_id: BOT.userId, bot_id: BOT.botId };

type Parts = Timeline & { modals: Modals; homes: Homes; groups: Groups; files: Files; sockets: SocketMode };

export function methodsOf(parts: Parts): Map<string, Method> {
  const { workspace, modals, homes, groups, files, sockets } = parts;
  const toRead = (args: Arguments): string => scopeForChannel(workspace, args, "read");
  const toReadHistory = (args: Arguments): string => scopeForChannel(workspace, args, "history");
  const methods: Record<string, Method> = {
    "auth.test": { token: "bot", run: () => ({ ...IDENTITY, url: WORKSPACE_URL }) },
    "apps.connections.open": { token: "app", run: () => ({ url: sockets.newUrl() }) },
    "chat.postMessage": { token: "bot", scope: "chat:write", run: (args) => postMessage(parts, args) },
    "chat.update": { token: "bot", scope: "chat:write", run: (args) => updateMessage(parts, args) },
    "chat.postEphemeral": { token: "bot", scope: "chat:write", run: (args) => postEphemeral(workspace, args) },
    "chat.getPermalink": { token: "bot", run: (args) => permalink(workspace, args) },
    "conversations.info": { token: "bot", scope: toRead, run: (args) => channelInfo(workspace, args) },
    "conversations.history": { token: "bot", scope: toReadHistory, run: (args) => history(workspace, args) },
    "conversations.replies": { token: "bot", scope: toReadHistory, run: (args) => replies(workspace, args) },
    "files.info": { token: "bot", scope: "files:read", run: (args) => files.info(args) },
    "users.conversations": { token: "bot", scope: scopesForTypes, run: (args) => userConversations(workspace, args) },
    "users.info": { token: "bot", scope: "users:read", run: userInfo },
    "usergroups.users.list": { token: "bot", scope: "usergroups:read", run: (args) => groups.members(args) },
    "views.publish": { token: "bot", run: (args) => homes.publish(args) },
    "views.open": { token: "bot", run: (args) => modals.open(args) },
    "views.update": { token: "bot", run: (args) => modals.update(args) },
  };
  return new Map(Object.entries(methods));
}
