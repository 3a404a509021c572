import { type KeyboardEvent, type ReactNode, useRef, useState } from "react";

type Props = {
  label: string;
  samples?: readonly string[];
  /** False gives the words back, so that a failure loses nothing. */
  onSend(text: string): Promise<boolean>;
};

/** Enter sends and Shift+Enter starts a line. An Enter that only confirms an input method's choice does neither. */
export function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

export function Composer({ label, samples = [], onSend }: Props): ReactNode {
  const [draft, setDraft] = useState("");
  const box = useRef<HTMLTextAreaElement>(null);

  async function send(): Promise<void> {
    const text = draft.trim();
    if (!text) return;
    setDraft("");
    if (!(await onSend(text))) setDraft((typedSince) => typedSince || text);
  }

  function fill(sample: string): void {
    setDraft(sample);
    box.current?.focus();
  }

  return (
    <form
      className="composer"
      onSubmit={(event) => {
        event.preventDefault();
        void send();
      }}
    >
      {samples.length > 0 && (
        <fieldset className="samples">
          <legend>Try an example</legend>
          {samples.map((sample) => (
            <button key={sample} type="button" title={sample} onClick={() => fill(sample)}>
              {sample}
            </button>
          ))}
        </fieldset>
      )}
      <div className="box">
        <textarea
          ref={box}
          aria-label={label}
          placeholder={label}
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
          onKeyDown={submitOnEnter}
        />
        <button type="submit" className="button primary" disabled={!draft.trim()}>
          Send
        </button>
      </div>
    </form>
  );
}
