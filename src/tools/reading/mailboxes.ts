export function domainOf(address: string): string {
  return address.slice(address.lastIndexOf("@") + 1);
}

/** Whether the address is at one of these domains, or under one. */
export function isAt(address: string, domains: readonly string[]): boolean {
  const domain = domainOf(address);
  return domains.some((known) => domain === known || domain.endsWith(`.${known}`));
}

/** The mailboxes that mail servers report from. */
export function isMailServer(address: string): boolean {
  return /^(?:mailer-daemon|postmaster)@/.test(address);
}

/** The mailboxes that a desk or its software usually writes from. */
export function isServiceMailbox(address: string): boolean {
  return /^(?:support|help|helpdesk|(?:do[._-]?not|no)[._-]?reply)[@+]/.test(address);
}
