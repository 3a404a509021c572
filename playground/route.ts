import { useSyncExternalStore } from "react";

/** The place is kept in the address, so that links, reloading and the Back button work. */
export type Route = { channel: string; ts?: string };

export const HOME = "home";
export const SUPPORT_CHANNEL = "C0SUPPORT";

export function hrefOf({ channel, ts }: Route): string {
  return ts ? `#${channel}/${ts}` : `#${channel}`;
}

export function goTo(route: Route): void {
  location.hash = hrefOf(route);
  // The browser's own event comes later, and a key pressed before it would go to the place just left.
  dispatchEvent(new Event("hashchange"));
}

export function useRoute(): Route {
  const hash = useSyncExternalStore(onHashChange, () => location.hash);
  const [channel, ts] = hash.slice(1).split("/");
  return { channel: channel || SUPPORT_CHANNEL, ts };
}

/** A link into this workspace stays in the page. Anything but the web and mail, such as `javascript:`, has no target. */
export function targetOf(url: string, workspaceUrl: string): { href: string; external: boolean } | undefined {
  if (url.startsWith(workspaceUrl)) {
    const [, channel, digits] = url.slice(workspaceUrl.length).match(/^archives\/(\w+)(?:\/p(\d+))?/) ?? [];
    const ts = digits?.replace(/\d{6}$/, ".$&");
    return channel ? { href: hrefOf({ channel, ts }), external: false } : undefined;
  }
  // The sample company's addresses, such as its helpdesk's, lead nowhere.
  if (/^https?:\/\/[^/]+\.example(\/|$)/i.test(url)) return undefined;
  return /^(https?:\/\/|mailto:)/i.test(url) ? { href: url, external: true } : undefined;
}

function onHashChange(listener: () => void): () => void {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}
