import type { InputBlock, ModalView } from "@slack/types";
import { MINUTE, SECOND } from "./clock.ts";
import type { Cluster } from "./cluster.ts";
import type { Faults } from "./faults.ts";
import { IDENTITY, linesOf, type Message, SUPPORT } from "./stand-ins/slack.ts";
import type { World } from "./world.ts";

/** Slack's own three retries. The last is repeated, in place of Backline's catching up. */
const RETRY_AFTER_MS = [SECOND, MINUTE, 5 * MINUTE];

/** A form as a person saw it and sent it. */
export interface Submission {
  /** The button that opened it. */
  button: string;
  address: string;
  user: string;
  at: number;
  lines: string[];
  /** By input: its label, and what was in it. */
  inputs: { label: string; value: string | undefined }[];
  answer: "accepted" | "refused" | "none";
}

export type SlackApp = ReturnType<typeof slackApp>;

/** All that a person can do in Slack, with a record of what they did. */
export function slackApp({ random, clock, trace }: World, faults: Faults, { workspace, reach }: Cluster) {
  const submissions: Submission[] = [];
  /** When Backline acknowledged each message, by its ts. */
  const acknowledgedAt = new Map<string, number>();
  let triggers = 0;
  const userOf = (id: string) => ({ id, name: id, team_id: IDENTITY.teamId });

  async function sendEvent(event: object, lateMs = 0) {
    const envelope = { is_ext_shared_channel: false, event: { type: "message", ...event } };
    const deliver = () => reach((backline) => backline.hear(envelope));
    const fault = faults.at("event");
    if (fault === "duplicate") clock.after(random.pick([0, random.between(0, MINUTE)]), deliver);
    await clock.sleep(lateMs + (fault === "reordering" ? random.between(SECOND, MINUTE) : 0));
    for (let tries = 0; !(await deliver()) || (fault === "lost response" && tries === 0); tries++)
      await clock.sleep(RETRY_AFTER_MS[Math.min(tries, 2)]);
  }

  return {
    submissions,
    acknowledgedAt,

    write(user: string, text: string, thread_ts?: string, lateMs?: number) {
      const message = workspace.add({ channel: SUPPORT, user, text, thread_ts });
      trace(`${user} writes ${message.ts} in ${thread_ts}: ${text}`);
      void sendEvent({ ...message }, lateMs).then(() => acknowledgedAt.set(message.ts, Date.now()));
      return message;
    },

    delete(post: Message) {
      trace(`${post.user} deletes ${post.ts}`);
      post.subtype = "tombstone";
      void sendEvent({ channel: post.channel, ts: post.ts, subtype: "message_changed", message: { ...post } });
    },

    /** Gives the form that opens, if one does. */
    async press(user: string, button: string, value: string) {
      const body = { user: userOf(user), trigger_id: String(++triggers), channel: { id: SUPPORT } };
      await reach((backline) => backline.interact(button, { ack() {}, body, action: { value } }));
      const form = workspace.forms.get(body.trigger_id);
      workspace.forms.delete(body.trigger_id);
      return form?.submit ? { button, address: value, view: form } : undefined;
    },

    /** `type` gives what to put in an input, from its name and what it starts with. */
    async submit(
      user: string,
      { button, address, view }: { button: string; address: string; view: ModalView },
      type: (name: string, initial: string | undefined) => string | undefined,
    ) {
      const inputs = (view.blocks.filter((block) => block.type === "input") as InputBlock[]).map(
        ({ block_id: name = "", label, element }) => {
          const { initial_value, initial_options } = element as { initial_value?: string; initial_options?: object[] };
          return { name, label: label.text, value: type(name, initial_value), selected_options: initial_options };
        },
      );
      const sent: Submission = { button, address, user, at: Date.now(), lines: linesOf(view), inputs, answer: "none" };
      submissions.push(sent);
      trace(`${user} sends ${button} for ${address}: ${inputs.map(({ value }) => value)}`);

      const state = { values: Object.fromEntries(inputs.map((input) => [input.name, { [input.name]: input }])) };
      const send = async () => {
        let answer: Submission["answer"] = "none";
        function ack(refusal?: object) {
          answer = refusal ? "refused" : "accepted";
        }
        const payload = { ack, body: { user: userOf(user) }, view: { ...view, state } };
        await reach((backline) => backline.interact(view.callback_id ?? "", payload));
        return answer as Submission["answer"];
      };
      const answers = await Promise.all(faults.at("form") === "duplicate" ? [send(), send()] : [send()]);
      sent.answer = (["accepted", "none"] as const).find((one) => answers.includes(one)) ?? "refused";
      return sent.answer;
    },
  };
}
