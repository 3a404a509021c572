import type { HelpdeskPeople } from "../helpdesk/tickets.ts";
import { BOT, PEOPLE, SLASH_COMMANDS, WORKSPACE_URL } from "../slack/ids.ts";
import type { ClickResult, LocalSlack, Message, View } from "../slack/local-slack.ts";
import { type Action, MESSAGE_LIMITS, type Outcome, type Place, type Snapshot, type Viewer } from "./protocol.ts";
import { textToSend } from "./typed-text.ts";
import type { Uploads } from "./uploads.ts";

const NO_ANSWER: Outcome = { problem: "Backline did not answer within 3 seconds." };

/** Something that happens at the press of a button. It gives the place to watch it from. */
export type Story = { label: string; play(): Promise<{ channel: string; ts?: string }> };

/** What there is to try besides typing. */
export type Examples = {
  /** Example tickets, offered beside the composer. */
  samples: readonly string[];
  stories?: readonly Story[];
  /** A local helpdesk, in which a person can answer the customer. */
  helpdesk?: Pick<HelpdeskPeople, "agentReplies">;
};

/** What each person sees of the local Slack, and what they can do in it. */
export class Screens {
  readonly #slack: LocalSlack;
  readonly #examples: Examples;
  readonly #uploads: Uploads;
  // A modal is drawn only in the tab that asked for it: other tabs, or a script, may be acting as the same person.
  readonly #modalByTab = new Map<string, { user: string; viewId: string }>();

  constructor(slack: LocalSlack, examples: Examples, uploads: Uploads) {
    this.#slack = slack;
    this.#examples = examples;
    this.#uploads = uploads;
  }

  snapshot(viewer: Viewer): Snapshot {
    const { user } = viewer;
    const slack = this.#slack;
    const channels = slack
      .channels()
      .filter((channel) => !channel.private || channel.members.includes(user))
      .map(({ id, name }) => ({ id, name }));
    return {
      user,
      workspaceUrl: WORKSPACE_URL,
      bot: { id: BOT.userId, name: "Backline" },
      people: PEOPLE,
      channels,
      commands: SLASH_COMMANDS,
      limits: MESSAGE_LIMITS,
      samples: this.#examples.samples,
      stories: this.#examples.stories?.map(({ label }) => label) ?? [],
      messages: channels.flatMap(({ id }) => slack.messages(id)),
      ephemerals: slack.ephemerals.filter((ephemeral) => ephemeral.user === user),
      home: slack.home(user),
      modal: this.#modalOf(viewer),
    };
  }

  /** Throws, with words for that person, when Slack would not let them. */
  async perform(viewer: Viewer, action: Action): Promise<Outcome> {
    const { user } = viewer;
    const slack = this.#slack;
    switch (action.type) {
      case "post": {
        const { channel, threadTs, fileIds = [] } = action;
        const files = fileIds.map((id) => this.#uploads.get(id));
        const text = textToSend(action.text, files.length > 0);
        const { ts } = await slack.post({ channel, text, threadTs, user, ...(files.length > 0 && { files }) });
        return { ts };
      }
      case "edit": {
        const { files } = this.#ownMessage(user, action);
        await slack.edit(action.channel, action.ts, textToSend(action.text, files !== undefined));
        return {};
      }
      case "delete":
        this.#ownMessage(user, action);
        await slack.remove(action.channel, action.ts);
        return {};
      case "command":
        return this.#show(viewer, await slack.command({ ...action, user, wait: true }));
      case "shortcut":
        return this.#show(viewer, await slack.shortcut({ ...action, user, wait: true }));
      case "click":
        return this.#show(viewer, await slack.click({ ...action, user }));
      case "clickInView":
        if (slack.home(user)?.id !== action.viewId) this.#openModal(viewer, action.viewId);
        return this.#show(viewer, await slack.clickInView(action));
      case "submit": {
        const view = this.#openModal(viewer, action.viewId);
        const { acked, errors } = await slack.submit({ view, values: action.values });
        return errors || acked ? { errors } : NO_ANSWER;
      }
      case "dismiss":
        if (this.#modalOf(viewer)?.id === action.viewId) slack.dismiss(action.viewId);
        return {};
      case "openHome":
        await slack.openHome(user).catch((cause: unknown) => {
          throw new Error("Backline did not publish its Home tab.", { cause });
        });
        return {};
      case "play": {
        const story = this.#examples.stories?.find(({ label }) => label === action.label);
        if (!story) throw new Error("This playground cannot play that.");
        return story.play();
      }
      case "replyInHelpdesk":
        if (!this.#examples.helpdesk) throw new Error("This playground has no helpdesk.");
        this.#examples.helpdesk.agentReplies(action.id, action.text);
        return {};
    }
  }

  #show({ user, tab }: Viewer, { acked, view }: ClickResult): Outcome {
    if (view) this.#modalByTab.set(tab, { user, viewId: view.id });
    return acked ? {} : NO_ANSWER;
  }

  #modalOf({ user, tab }: Viewer): View | undefined {
    const opened = this.#modalByTab.get(tab);
    return opened?.user === user ? this.#slack.modal(opened.viewId) : undefined;
  }

  #openModal(viewer: Viewer, viewId: string): View {
    const view = this.#modalOf(viewer);
    if (view?.id !== viewId) throw new Error("That form is closed.");
    return view;
  }

  #ownMessage(user: string, { channel, ts }: Place): Message {
    const [message] = this.#slack.thread(channel, ts);
    if (message?.user !== user) throw new Error("You can change only your own messages.");
    return message;
  }
}
