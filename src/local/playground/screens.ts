import { BOT, PEOPLE, WORKSPACE_URL } from "../slack/ids.ts";
import type { ClickResult, LocalSlack, View } from "../slack/local-slack.ts";
import type { Action, Outcome, Place, Snapshot } from "./protocol.ts";

const NO_ANSWER: Outcome = { problem: "Backline did not answer within 3 seconds." };

/** What each person sees of the local Slack, and what they can do in it. */
export class Screens {
  readonly #slack: LocalSlack;
  readonly #samples: readonly string[];
  // Only a modal opened from the page is drawn: a script may be using the same Slack as the same person.
  readonly #modalIds = new Map<string, string>();

  constructor(slack: LocalSlack, samples: readonly string[]) {
    this.#slack = slack;
    this.#samples = samples;
  }

  snapshot(user: string): Snapshot {
    const slack = this.#slack;
    const channels = slack.channels().map(({ id, name }) => ({ id, name }));
    return {
      user,
      workspaceUrl: WORKSPACE_URL,
      bot: { id: BOT.userId, name: "Backline" },
      people: PEOPLE,
      channels,
      samples: this.#samples,
      messages: channels.flatMap(({ id }) => slack.messages(id)),
      ephemerals: slack.ephemerals.filter((ephemeral) => ephemeral.user === user),
      home: slack.home(user),
      modal: this.#modalOf(user),
    };
  }

  /** Throws, with words for that person, when Slack would not let them. */
  async perform(user: string, action: Action): Promise<Outcome> {
    const slack = this.#slack;
    switch (action.type) {
      case "post": {
        const { channel, text, threadTs } = action;
        const { ts } = await slack.post({ channel, text, threadTs, user });
        return { ts };
      }
      case "edit":
        this.#assertAuthor(user, action);
        await slack.edit(action.channel, action.ts, action.text);
        return {};
      case "delete":
        this.#assertAuthor(user, action);
        await slack.remove(action.channel, action.ts);
        return {};
      case "command":
        return this.#show(user, await slack.command({ ...action, user, wait: true }));
      case "shortcut":
        return this.#show(user, await slack.shortcut({ ...action, user, wait: true }));
      case "click":
        return this.#show(user, await slack.click({ ...action, user }));
      case "clickInView":
        if (slack.home(user)?.id !== action.viewId) this.#openModal(user, action.viewId);
        return this.#show(user, await slack.clickInView(action));
      case "submit": {
        const view = this.#openModal(user, action.viewId);
        const { acked, errors } = await slack.submit({ view, values: action.values });
        return errors || acked ? { errors } : NO_ANSWER;
      }
      case "dismiss":
        if (this.#modalIds.get(user) === action.viewId) slack.dismiss(action.viewId);
        return {};
      case "openHome":
        await slack.openHome(user).catch((cause: unknown) => {
          throw new Error("Backline did not publish its Home tab.", { cause });
        });
        return {};
    }
  }

  #show(user: string, { acked, view }: ClickResult): Outcome {
    if (view) this.#modalIds.set(user, view.id);
    return acked ? {} : NO_ANSWER;
  }

  #modalOf(user: string): View | undefined {
    const id = this.#modalIds.get(user);
    return id === undefined ? undefined : this.#slack.modal(id);
  }

  #openModal(user: string, viewId: string): View {
    const view = this.#modalOf(user);
    if (view?.id !== viewId) throw new Error("That form is closed.");
    return view;
  }

  #assertAuthor(user: string, { channel, ts }: Place): void {
    const [message] = this.#slack.thread(channel, ts);
    if (message?.user !== user) throw new Error("You can change only your own messages.");
  }
}
