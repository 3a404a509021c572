import { type ClipboardEvent, type KeyboardEvent, type ReactNode, useLayoutEffect, useRef } from "react";
import { pastedFiles, useAttaching, useDropOnPane } from "./attaching.ts";
import { type Draft, draftAt, prependToDraft, takeDraft } from "./drafts.ts";
import { FileList } from "./file-list.tsx";
import type { Route } from "./route.ts";
import { useSession } from "./session.ts";
import { useStored } from "./tab-storage.ts";

type Props = {
  label: string;
  place: Route;
  samples?: readonly string[];
  /** False gives the words and the files back, so that a failure loses nothing. */
  onSend(text: string, fileIds: string[]): Promise<boolean>;
  /** Typing goes on, but nothing is sent. */
  held?: boolean;
};

/** Enter sends and Shift+Enter starts a line. An Enter that only confirms an input method's choice does neither. */
export function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

export function Composer({ label, place, samples = [], onSend, held = false }: Props): ReactNode {
  const { limits } = useSession();
  const draft = draftAt(place);
  const { text, files } = useStored(draft);
  const box = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const { attach, finished, problems, clearProblems } = useAttaching(draft);
  const dropping = useDropOnPane(box, attachAndFocus);
  const tooLong = text.trim().length > limits.characters;
  // A box that starts with a draft in it has its caret at the start, and typing should carry on from the end.
  useLayoutEffect(() => box.current?.setSelectionRange(box.current.value.length, box.current.value.length), []);

  async function send(): Promise<void> {
    box.current?.focus();
    if (held || tooLong || !(await finished())) return;
    if (!draft.get().text.trim() && draft.get().files.length === 0) return;

    clearProblems();
    const sent = takeDraft(draft);
    const fileIds = sent.files.map(({ id }) => id);
    if (!(await onSend(sent.text.trim(), fileIds))) prependToDraft(draft, sent);
  }

  function edit(change: Partial<Draft>): void {
    draft.set({ ...draft.get(), ...change });
    box.current?.focus();
  }

  function attachAndFocus(chosen: File[]): Promise<boolean> {
    box.current?.focus();
    return attach(chosen);
  }

  function paste(event: ClipboardEvent): void {
    const pasted = pastedFiles(event.clipboardData);
    if (pasted.length === 0) return;
    event.preventDefault();
    void attach(pasted);
  }

  async function attachTextAsFile(): Promise<void> {
    const attached = await attachAndFocus([new File([text], "message.txt", { type: "text/plain" })]);
    if (attached) edit({ text: draft.get().text.replace(text, "") });
  }

  return (
    <form
      className="composer"
      onSubmit={(event) => {
        event.preventDefault();
        void send();
      }}
    >
      {samples.length > 0 && <Samples samples={samples} onChoose={(sample) => edit({ text: sample })} />}
      {tooLong && (
        <p className="error" role="alert">
          That is too long to send: {text.trim().length.toLocaleString("en")} characters, and a message holds{" "}
          {limits.characters.toLocaleString("en")}.{" "}
          <button type="button" className="button" onClick={attachTextAsFile}>
            Attach it as a file
          </button>
        </p>
      )}
      {problems.length > 0 && (
        <p className="error" role="alert">
          {problems.join(" ")}
        </p>
      )}
      <FileList files={files} onRemove={(removed) => edit({ files: files.filter(({ id }) => id !== removed) })} />
      <div className={dropping ? "box dropping" : "box"}>
        <textarea
          ref={box}
          aria-label={label}
          placeholder={dropping ? "Drop to attach" : label}
          value={text}
          onChange={(event) => edit({ text: event.target.value })}
          onKeyDown={submitOnEnter}
          onPaste={paste}
        />
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ target }) => {
            void attachAndFocus(Array.from(target.files ?? []));
            // Otherwise choosing the same file again is not a change.
            target.value = "";
          }}
        />
        <button
          type="button"
          className="icon"
          aria-label="Attach a file"
          title="Attach a file"
          onClick={() => picker.current?.click()}
        >
          +
        </button>
        <button type="submit" className="button primary" disabled={tooLong || (!text.trim() && files.length === 0)}>
          Send
        </button>
      </div>
    </form>
  );
}

function Samples({ samples, onChoose }: { samples: readonly string[]; onChoose(sample: string): void }): ReactNode {
  return (
    <fieldset className="samples">
      <legend>Try an example</legend>
      {samples.map((sample) => (
        <button key={sample} type="button" title={sample} onClick={() => onChoose(sample)}>
          {sample}
        </button>
      ))}
    </fieldset>
  );
}
