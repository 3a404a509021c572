import type { ReactNode } from "react";
import { useSession } from "./session.ts";

export function TopBar({ onActAs }: { onActAs(user: string): void }): ReactNode {
  const { people, user } = useSession();
  return (
    <header className="top-bar">
      <img src="/icon.svg" alt="" width={26} height={26} />
      <h1>Backline playground</h1>
      <p>A local stand-in for Slack</p>
      <div className="acting-as" role="radiogroup" aria-labelledby="acting-as">
        <span id="acting-as">Acting as</span>
        {people.map(({ id, name, role }) => (
          <label key={id}>
            <input type="radio" name="person" checked={id === user} onChange={() => onActAs(id)} />
            <strong>{role}</strong> <span className="name">({name})</span>
          </label>
        ))}
      </div>
    </header>
  );
}
