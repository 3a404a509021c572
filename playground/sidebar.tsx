import type { ReactNode } from "react";
import { HOME, hrefOf } from "./route.ts";
import { useSession } from "./session.ts";

export function Sidebar({ current }: { current: string }): ReactNode {
  const { channels, bot } = useSession();
  const linkTo = (channel: string) => ({ href: hrefOf({ channel }), "aria-current": channel === current });
  return (
    <nav className="sidebar" aria-label="Workspace">
      <h2>Channels</h2>
      {channels.map(({ id, name }) => (
        <a key={id} {...linkTo(id)}>
          <span aria-hidden="true">#</span>
          {name}
        </a>
      ))}
      <h2>Apps</h2>
      <a {...linkTo(HOME)}>
        <img src="/icon.svg" alt="" width={16} height={16} />
        {bot.name} Home
      </a>
      <a className="licences" href="/licenses.txt" target="_blank" rel="noreferrer">
        Licences
      </a>
    </nav>
  );
}
