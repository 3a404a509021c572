import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import type { Outcome } from "../src/local/playground/protocol.ts";
import type { View } from "../src/local/slack/types.ts";
import { Blocks } from "./blocks/blocks.tsx";
import { Field } from "./blocks/field.tsx";
import { Words } from "./blocks/words.tsx";
import { useSession } from "./session.ts";

export function Modal({ view }: { view: View }): ReactNode {
  const { act } = useSession();
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const [{ errors = {}, problem }, setOutcome] = useState<Outcome>({});
  const [sending, setSending] = useState(false);
  const close = (): void => dialog.current?.close();

  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("input:not([type=radio]), input:checked, textarea, select")?.focus();
  }, []);

  async function submit(form: HTMLFormElement): Promise<void> {
    // Checkboxes share a name, and are left out of the form's data when none is ticked.
    const names = Array.from(form.querySelectorAll<HTMLInputElement>("[name]:not(fieldset)"), ({ name }) => name);
    const data = new FormData(form);
    const values = Object.fromEntries(names.map((name) => [name, data.getAll(name).join()]));
    setSending(true);
    const outcome = await act({ type: "submit", viewId: view.id, values });
    setSending(false);
    setOutcome(outcome);
    [...form.querySelectorAll<HTMLInputElement>("[name]")].find(({ name }) => outcome.errors?.[name])?.focus();
  }

  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={() => act({ type: "dismiss", viewId: view.id })}>
      {/* The local Slack validates, so that the errors are the ones a test sees. */}
      <form
        noValidate
        onSubmit={(event) => {
          event.preventDefault();
          void submit(event.currentTarget);
        }}
      >
        <header>
          <img src="/icon.svg" alt="" width={28} height={28} />
          <h2 id={titleId}>
            <Words text={view.title} />
          </h2>
          <button type="button" className="icon" aria-label="Dismiss" onClick={close}>
            ×
          </button>
        </header>
        <div className="scroller">
          <Blocks
            blocks={view.blocks}
            onPress={(press) => act({ type: "clickInView", viewId: view.id, ...press })}
            drawInput={(input) => <Field key={input.block_id} input={input} error={errors[input.block_id]} />}
          />
        </div>
        <footer>
          {problem && (
            <p className="error" role="alert">
              {problem}
            </p>
          )}
          <button type="button" className="button" onClick={close}>
            {view.close?.text ?? (view.submit ? "Cancel" : "Close")}
          </button>
          {view.submit && (
            <button type="submit" className="button primary" disabled={sending}>
              {view.submit.text}
            </button>
          )}
        </footer>
      </form>
    </dialog>
  );
}
