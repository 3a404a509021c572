/** Within the whole page, that is the open thread's reply box, or else the channel's. */
export function focusComposer(within: ParentNode = document): void {
  Array.from(within.querySelectorAll<HTMLElement>(".composer textarea")).at(-1)?.focus();
}

/** On a touch screen, focusing a text box raises a keyboard over what the person came to read. */
export function focusComposerUnlessTouch(): void {
  const typing = document.activeElement instanceof HTMLTextAreaElement;
  if (typing || !matchMedia("(pointer: coarse)").matches) focusComposer();
}

/** Escape leads to the composer from anywhere that has no other use for it. */
export function escapeToComposer(): void {
  document.addEventListener("keydown", ({ key, isComposing, defaultPrevented }) => {
    if (key !== "Escape" || isComposing || defaultPrevented) return;
    if (!document.querySelector("dialog[open], :popover-open")) focusComposer();
  });
}

/**
 * When the focused element is removed, as a submitted form or an answered button is, a browser forgets the person's
 * place. This goes back to where they last were outside a form: that control, else its message, else the composer.
 */
export function restoreLostFocus(): void {
  let focused: Element | undefined;
  let waysBack: (HTMLElement | null)[] = [];

  document.addEventListener("focusin", ({ target }) => {
    if (!(target instanceof HTMLElement)) return;
    focused = target;
    if (!target.closest("dialog")) waysBack = [target, target.closest("article"), target.closest(".home")];
  });

  new MutationObserver(() => {
    if (!focused || focused.isConnected || document.activeElement !== document.body) return;
    focused = undefined;
    for (const element of waysBack) {
      element?.focus({ preventScroll: true });
      if (document.activeElement === element) return;
    }
    focusComposerUnlessTouch();
  }).observe(document.body, { childList: true, subtree: true });
}
