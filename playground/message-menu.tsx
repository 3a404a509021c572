import { type KeyboardEvent, type ReactNode, type ToggleEvent, useId, useRef } from "react";

export type MenuItem = { label: string; danger?: boolean; run(): unknown };

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };
const GAP_PX = 4;

/** A popover, so the browser closes it on Escape or a click elsewhere, and no pane clips it. */
export function MessageMenu({ items }: { items: MenuItem[] }): ReactNode {
  const id = useId();
  const opener = useRef<HTMLButtonElement>(null);

  function place({ newState, currentTarget: menu }: ToggleEvent<HTMLDivElement>): void {
    const anchor = opener.current?.getBoundingClientRect();
    if (newState !== "open" || !anchor) return;
    const opensDown = anchor.top < innerHeight / 2;
    menu.style.right = `${innerWidth - anchor.right}px`;
    menu.style.top = opensDown ? `${anchor.bottom + GAP_PX}px` : "auto";
    menu.style.bottom = opensDown ? "auto" : `${innerHeight - anchor.top + GAP_PX}px`;
  }

  return (
    <>
      <button
        ref={opener}
        type="button"
        className="icon more"
        aria-label="More actions"
        aria-haspopup="menu"
        popoverTarget={id}
      >
        ⋮
      </button>
      <div
        id={id}
        className="menu"
        role="menu"
        popover="auto"
        onBeforeToggle={place}
        onToggle={({ newState, currentTarget }) =>
          newState === "open" && currentTarget.querySelector("button")?.focus()
        }
        onKeyDown={moveFocus}
      >
        {items.map(({ label, danger, run }) => (
          <button
            key={label}
            type="button"
            role="menuitem"
            className={danger ? "danger" : undefined}
            popoverTarget={id}
            popoverTargetAction="hide"
            onClick={run}
          >
            {label}
          </button>
        ))}
      </div>
    </>
  );
}

function moveFocus(event: KeyboardEvent<HTMLDivElement>): void {
  const step = STEPS[event.key];
  if (!step) return;
  event.preventDefault();
  const buttons = [...event.currentTarget.querySelectorAll("button")];
  const current = buttons.findIndex((button) => button.matches(":focus"));
  buttons.at((current + step) % buttons.length)?.focus();
}
