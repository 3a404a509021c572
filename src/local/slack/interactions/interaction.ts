import type { Changes } from "../changes.ts";
import type { Person } from "../ids.ts";
import type { Timeline } from "../timeline.ts";
import type { ClickResult } from "../types.ts";
import type { Modals } from "./modals.ts";
import type { ResponseUrls } from "./response-urls.ts";

export type InteractionParts = Timeline & { modals: Modals; responseUrls: ResponseUrls; changes: Changes };

type Interaction = {
  triggerId: string;
  /** With `wait`, waits for a modal, an ephemeral message to that person, or the end of the trigger's life. */
  result(options: { acked: boolean; wait: boolean }): Promise<ClickResult>;
};

/** What clicks, commands and shortcuts share: a trigger, and a person watching for the app's answer. */
export function beginInteraction({ workspace, modals, changes }: InteractionParts, person: Person): Interaction {
  const trigger = modals.newTrigger(person);
  const earlierEphemerals = workspace.ephemerals.length;
  const answered = (): boolean =>
    trigger.viewId !== undefined ||
    workspace.ephemerals.slice(earlierEphemerals).some(({ user }) => user === person.id);

  return {
    triggerId: trigger.id,
    async result({ acked, wait }) {
      if (acked && wait) await changes.within(answered, Math.max(0, trigger.expiresAt - Date.now()));
      const view = trigger.viewId && modals.find(trigger.viewId)?.view;
      return view ? { acked, view } : { acked };
    },
  };
}
