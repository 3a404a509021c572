import { oneLine } from "../../common/words.ts";
import type { Changes } from "../changes.ts";
import { currentRuns, engineOf, isActive } from "../lookups.ts";
import { storable } from "../privacy/index.ts";
import { isClosed, type Ticket } from "../state.ts";
import type { Attachment, Reading } from "./files.ts";

const NAME_LENGTH = 60;

export function setFiles(changes: Changes, replyTs: string | null, files: readonly Attachment[] = []): void {
  const signature = (some: readonly Attachment[]): string => some.map(({ id, source }) => id + source.kind).join();
  const were = changes.ticket.attachments.filter((one) => one.replyTs === replyTs).map(({ file }) => file);
  if (signature(were) !== signature(files)) changes.add({ type: "FilesAttached", replyTs, files: files.map(named) });
}

/** The first reading stands, except that an image or a PDF can later be given up. */
export function recordReadings(changes: Changes, offered: readonly Reading[]): void {
  const { attachments } = changes.ticket;
  const isNew = ({ file: { id }, kind }: Reading): boolean =>
    attachments.some(
      ({ file, reading }) => file.id === id && (!reading || (reading.kind === "media" && kind === "skipped")),
    );
  const readings = offered.filter(isNew).map((reading) => ({
    ...reading,
    file: named(reading.file),
    ...(reading.kind === "text" && { text: storable(reading.text) }),
  }));
  if (readings.length > 0 && !isClosed(changes.ticket)) changes.add({ type: "AttachmentsRead", readings });
}

function named(file: Attachment): Attachment {
  return { ...file, name: oneLine(storable(file.name), NAME_LENGTH) };
}

/** One for each file, though it may have been shared twice. */
export function readingsOf({ attachments }: Ticket): Reading[] {
  return [...new Map(attachments.flatMap(({ file, reading }) => (reading ? [[file.id, reading]] : []))).values()];
}

export const NEEDS_CLAUDE = "only Claude reads images and PDFs";

/** What the card says of files that were not read, with one sentence for each reason. */
export function attachmentGaps(ticket: Ticket): string[] {
  const names = new Map<string, string[]>();
  for (const { file, reading } of new Map(ticket.attachments.map((one) => [one.file.id, one])).values()) {
    const reason = whyUnread(ticket, reading);
    if (reason) names.set(reason, [...(names.get(reason) ?? []), (reading?.file ?? file).name]);
  }
  return [...names].map(([reason, files]) => {
    const more = files.length > 3 ? ` and ${files.length - 2} more` : "";
    return `Did not read ${files.slice(0, more ? 2 : 3).join(", ")}${more}: ${reason}.`;
  });
}

function whyUnread(ticket: Ticket, reading: Reading | null): string | undefined {
  // An app can add a file to its post without sending the ticket back to triage.
  if (!reading)
    return ticket.runs.some(isActive) ? undefined : "the ticket has not been looked into since it was added";
  if (reading.kind === "skipped") return reading.reason;
  const byRules = currentRuns(ticket).some((run) => run.kind !== "review" && engineOf(ticket, run) === "rules");
  return reading.kind === "media" && byRules ? NEEDS_CLAUDE : undefined;
}
