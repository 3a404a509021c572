import type { ReactNode } from "react";
import type { Attachment } from "../src/local/playground/protocol.ts";

type Props = { files: (Attachment & { preview?: string })[]; onRemove?(id: string): void };

export function FileList({ files, onRemove }: Props): ReactNode {
  if (files.length === 0) return null;
  return (
    <ul className="files" aria-label="Files">
      {files.map(({ id, name, size, preview }) => (
        <li key={id}>
          <strong title={name}>{name}</strong>
          <span className="quiet">{sizeInWords(size)}</span>
          {onRemove && (
            <button type="button" className="icon" aria-label={`Remove ${name}`} onClick={() => onRemove(id)}>
              ×
            </button>
          )}
          {preview && <pre>{preview}</pre>}
        </li>
      ))}
    </ul>
  );
}

export function sizeInWords(bytes: number): string {
  if (bytes < 1e3) return `${bytes} B`;
  return bytes < 1e6 ? `${Math.round(bytes / 1e3)} kB` : `${Number((bytes / 1e6).toFixed(1))} MB`;
}
