import type { ReactNode } from "react";
import { focusComposer } from "./focus.ts";

/** Shown only while it has the focus. It is a button because the address's fragment holds the route. */
export function SkipLink(): ReactNode {
  return (
    <button
      type="button"
      className="button skip"
      onClick={({ currentTarget }) => focusComposer(currentTarget.closest(".pane") ?? document)}
    >
      Skip to the message box
    </button>
  );
}
