import { z } from "zod";
import type { Answer, Arguments } from "../api/arguments.ts";
import { acceptView } from "../api/views.ts";
import { Modal } from "../block-kit/blocks.ts";
import { LIMITS } from "../block-kit/limits.ts";
import type { Changes } from "../changes.ts";
import { newId, type Person } from "../ids.ts";
import { parseOrRefuse, Refusal } from "../refusal.ts";
import type { View } from "../types.ts";

export type Trigger = { id: string; person: Person; expiresAt: number; viewId?: string };
type OpenModal = { view: View; person: Person };

const OpenArguments = z.object({ trigger_id: z.string() });
const UpdateArguments = z
  .object({ view_id: z.string().optional(), external_id: z.string().optional(), hash: z.string().optional() })
  .refine((args) => args.view_id || args.external_id, "must provide view_id or external_id");

/** The modals on people's screens, and the triggers that allow the app to open one. */
export class Modals {
  readonly #triggers = new Map<string, Trigger>();
  readonly #open = new Map<string, OpenModal>();
  readonly #changes: Changes;

  constructor(changes: Changes) {
    this.#changes = changes;
  }

  newTrigger(person: Person): Trigger {
    const trigger = { id: newId(), person, expiresAt: Date.now() + LIMITS.triggerMs };
    this.#triggers.set(trigger.id, trigger);
    return trigger;
  }

  find(viewId: string): OpenModal | undefined {
    return this.#open.get(viewId);
  }

  open(args: Arguments): Answer {
    const trigger = this.#triggers.get(parseOrRefuse(OpenArguments, args).trigger_id);
    if (!trigger) throw new Refusal("invalid_trigger_id");
    if (trigger.viewId) throw new Refusal("exchanged_trigger_id");
    if (Date.now() >= trigger.expiresAt) throw new Refusal("expired_trigger_id");

    const view = this.show(newId("V"), args.view, trigger.person);
    trigger.viewId = view.id;
    return { view };
  }

  update(args: Arguments): Answer {
    const { view_id, external_id, hash } = parseOrRefuse(UpdateArguments, args);
    const modal = view_id
      ? this.find(view_id)
      : [...this.#open.values()].find(({ view }) => view.external_id === external_id);
    if (!modal) throw new Refusal("not_found");
    if (hash && hash !== modal.view.hash) throw new Refusal("hash_conflict");

    return { view: this.show(modal.view.id, args.view, modal.person) };
  }

  show(id: string, definition: unknown, person: Person): View {
    const view = acceptView(Modal, definition, id);
    this.#open.set(id, { view, person });
    this.#changes.announce();
    return view;
  }

  close(viewId: string): void {
    this.#open.delete(viewId);
    this.#changes.announce();
  }
}
