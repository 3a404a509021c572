import type { Helpdesk, HelpdeskSystem } from "../../connectors/helpdesk/helpdesk.ts";
import type { Settings } from "../../desk/settings.ts";
import { failureFrom, noted, ok, type Verdict, warning } from "./finding.ts";

/** What only a write would show, and so is left to the operator. */
const BEFORE_NOTES: Record<HelpdeskSystem, string[]> = {
  zendesk: [
    "Triggers run on a private note too, and followers are emailed. Check that no trigger or webhook passes a private comment on to the customer.",
    "Zendesk has no permission for notes alone. Create the OAuth client as a service account, in a role that may add only private comments if your plan has one.",
  ],
  intercom: [
    "A note may start a workflow. Check that none writes to the customer after one.",
    'The app needs "Write conversations", and for tickets "Write tickets". Intercom has no permission for notes alone.',
  ],
};

const ALWAYS: Record<HelpdeskSystem, string[]> = {
  zendesk: [],
  intercom: [
    'Without "Read tickets", searches leave tickets out and give no error.',
    "Keep Backline out of any Slack channel that is connected to Intercom, which would copy its drafts into the conversation.",
  ],
};

export async function checkHelpdesk(helpdesk: Helpdesk, { helpdeskNotes }: Settings): Promise<Verdict[]> {
  await helpdesk.check();
  const articles = await helpdesk.checkArticles().then(
    () => ok("The help centre can be read, and every specialist reads it once it is synced."),
    (error) => warning(`The help centre cannot be synced. ${failureFrom(error).message}`),
  );
  const notes = helpdeskNotes
    ? ["Writing a note is not tried here.", ...BEFORE_NOTES[helpdesk.system]]
    : ["No notes are written, since helpdeskNotes is false."];
  return [
    ok(`Tickets can be read, as ${await helpdesk.actsAs()}.`),
    articles,
    ...[...notes, ...ALWAYS[helpdesk.system]].map(noted),
  ];
}
