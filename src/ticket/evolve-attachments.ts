import type { AttachmentEvent } from "./files.ts";
import type { Ticket } from "./state.ts";

export function attachmentChanges({ attachments }: Ticket, event: AttachmentEvent): Pick<Ticket, "attachments"> {
  if (event.type === "AttachmentsRead") {
    return {
      attachments: attachments.map((one) => {
        return { ...one, reading: event.readings.find(({ file }) => file.id === one.file.id) ?? one.reading };
      }),
    };
  }

  const { replyTs, files } = event;
  const now = files.map((file) => {
    const known = attachments.find((one) => one.file.id === file.id && one.file.source.kind === file.source.kind);
    return { replyTs, file, reading: known?.reading ?? null };
  });
  return { attachments: [...attachments.filter((one) => one.replyTs !== replyTs), ...now] };
}
