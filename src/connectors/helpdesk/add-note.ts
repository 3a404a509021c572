import { RetryLater } from "../../common/errors.ts";
import { type Helpdesk, type Note, NoteWasPublic } from "./helpdesk.ts";
import { hasMarker, markerOf, noteHtml } from "./note-html.ts";
import type { Vendor, WrittenComment } from "./vendor.ts";

const TRIES_ON_A_BUSY_TICKET = 3;
const BUSY_TICKET_MS = 2_000;

type AddNote = NonNullable<Helpdesk["addNote"]>;

/** Every write follows a look for the note's marker, so a crash or a lost response cannot double it. */
export function noteWriter({ name, noteTarget }: Vendor): AddNote {
  const writing = new Map<string, ReturnType<AddNote>>();
  let stopped: NoteWasPublic | undefined;

  function stopIfPublic(id: string, notes: readonly WrittenComment[]): void {
    if (notes.some(({ isPrivate }) => !isPrivate)) stopped ??= new NoteWasPublic(name, id);
    if (stopped) throw stopped;
  }

  async function look(id: string, key: string) {
    const target = await noteTarget(id);
    const notes = target?.comments.filter(({ html }) => hasMarker(html)) ?? [];
    stopIfPublic(id, notes);
    return { target, found: notes.find(({ html }) => html.includes(markerOf(key))) };
  }

  async function add(id: string, note: Note): ReturnType<AddNote> {
    stopIfPublic(id, []);
    for (let tries = 0; tries < TRIES_ON_A_BUSY_TICKET; tries++) {
      const { target, found } = await look(id, note.key);
      if (found) return { id: found.id };
      if (!target) return { skipped: `${name} has no such ticket` };
      if (target.refusal) return { skipped: target.refusal };

      const outcome = await target.write(noteHtml(note));
      if (outcome === "changed") continue;
      if ("skipped" in outcome) return outcome;

      const isNew = ({ id }: WrittenComment): boolean => !target.comments.some((earlier) => earlier.id === id);
      const added = outcome.filter(isNew);
      const written =
        added.find(({ html }) => html.includes(markerOf(note.key))) ?? (await look(id, note.key)).found ?? added.at(-1);
      // To write it again could double a note that is there without its marker.
      if (!written) return { skipped: `${name} accepted the note, and does not show it` };
      stopIfPublic(id, [written]);
      return { id: written.id };
    }
    throw new RetryLater(`The ${name} ticket keeps changing.`, { retryAfterMs: BUSY_TICKET_MS });
  }

  // Intercom cannot refuse the second of two writes that race, so they share one.
  return (id, note) => {
    const both = `${id}/${note.key}`;
    const result = writing.get(both) ?? add(id, note).finally(() => writing.delete(both));
    writing.set(both, result);
    return result;
  };
}
