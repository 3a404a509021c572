import { BEARS_ON_MONEY, isAboutMoney, postFor, REPLIES, type ReplyName, type Story } from "./cases.ts";
import { HOUR, MINUTE, SECOND } from "./clock.ts";
import { AGENT, FINANCE, LEAD } from "./settings.ts";
import type { SlackApp } from "./slack-app.ts";
import { buttonsOn, type Message } from "./stand-ins/slack.ts";
import type { World } from "./world.ts";

const TRIES = 3;

/** The support team. They go by what Slack shows them, and never see the journal. */
export function createPeople({ random, clock, count }: World, app: SlackApp, openAccount: () => string) {
  const posts: Message[] = [];
  const seenButtons = new Set<string>();
  let [lastCustomer, replies] = ["", 0];
  const pause = (mostMs: number) => clock.sleep(random.between(0, mostMs));
  const fillIn = (name: string, initial?: string) =>
    initial ?? (/specialist|title/.test(name) ? undefined : "See above.");

  function reply(threadTs: string, name: ReplyName, lateMs?: number) {
    count(`replies: ${name}`);
    app.write(AGENT, `${REPLIES[name]} (reply ${++replies})`, threadTs, lateMs);
  }

  async function postTicket(story: Story) {
    const number = posts.length;
    // Two tickets about one account race for its invoice, and for the lead's limit.
    const customerId = isAboutMoney(story) && lastCustomer && random.chance(0.25) ? lastCustomer : openAccount();
    if (isAboutMoney(story)) lastCustomer = customerId;
    const post = app.write(random.chance(0.1) ? LEAD : AGENT, postFor({ number, story, customerId }));
    posts.push(post);
    count("tickets");

    const next = random.weighted({ nothing: 87, reply: 12, delete: 1 });
    if (next === "nothing") return;
    await pause(2 * MINUTE);
    if (next === "delete") app.delete(post);
    else reply(post.ts, random.pick(Object.keys(REPLIES) as ReplyName[]));
  }

  /** Presses a button and sends its form, and tries again if that is not taken. */
  async function decide(user: string, button: string, address: string) {
    for (let tries = 0; tries < TRIES; tries++) {
      await pause(2 * MINUTE);
      const form = await app.press(user, button, address);
      await pause(20 * SECOND);
      if (form && (await app.submit(user, form, fillIn)) === "accepted") return count(`decisions: ${button}`);
    }
  }

  async function approve(address: string, threadTs: string) {
    let user = random.pick([LEAD, LEAD, FINANCE]);
    for (let tries = 0; tries < TRIES; tries++, user = FINANCE) {
      await pause(2 * MINUTE);
      const form = await app.press(user, "approve", address);
      if (!form) continue;
      const thinkingMs = random.between(SECOND, 20 * SECOND);
      if (random.chance(0.15)) {
        // Slack has the reply at once, and its event may come after the form.
        const write = () => reply(threadTs, random.pick(BEARS_ON_MONEY), random.pick([0, 0, 30 * SECOND]));
        clock.after(Math.max(0, thinkingMs + random.between(-5 * SECOND, SECOND)), write);
      }
      await clock.sleep(thinkingMs);
      const share = random.chance(0.25) ? 0.4 : 1;
      const type = (name: string, initial?: string) =>
        name.startsWith("amount") ? (Number(initial) * share).toFixed(2) : fillIn(name, initial);
      if ((await app.submit(user, form, type)) === "accepted") return count("decisions: approve");
    }
  }

  /** The form is opened by someone who may approve, so only the check on sending it stands in the way. */
  async function approveImproperly(address: string, user: string, afterMs: number) {
    const form = await app.press(FINANCE, "approve", address);
    await clock.sleep(afterMs);
    if (form && (await app.submit(user, form, fillIn)) === "refused")
      count(afterMs > HOUR ? "refused: after expiry" : "refused: not theirs to approve");
  }

  async function considerApproval(address: string, threadTs: string) {
    if (random.chance(0.2)) await approveImproperly(address, random.pick([AGENT, LEAD]), SECOND);
    const choice = random.weighted({ approve: 72, reject: 8, both: 6, twice: 6, ignore: 4, late: 4 });
    if (choice === "late") void approveImproperly(address, FINANCE, 25 * HOUR);
    if (choice === "reject" || choice === "both") void decide(LEAD, "reject", address);
    if (choice === "approve" || choice === "both" || choice === "twice") void approve(address, threadTs);
    if (choice === "twice") void approve(address, threadTs);
  }

  async function handleIncident(address: string) {
    await pause(3 * MINUTE);
    if (random.chance(0.2)) return decide(LEAD, "incident_dismiss", address);
    await decide(LEAD, "incident_reply", address);
    await decide(LEAD, "incident_end", address);
  }

  return {
    posts,
    postTicket,
    notice(message: Message) {
      for (const { action_id: button, value: address } of buttonsOn(message)) {
        const { thread_ts: threadTs } = message;
        const isOurs = threadTs !== undefined || button === "incident_reply";
        if (!isOurs || seenButtons.has(`${button} ${address}`)) continue;
        seenButtons.add(`${button} ${address}`);
        if (button === "approve" && threadTs) void considerApproval(address, threadTs);
        if (button === "incident_reply") void handleIncident(address);
        if (["answer", "grant", "resolve"].includes(button) && random.chance(0.6)) void decide(LEAD, button, address);
      }
    },
  };
}
