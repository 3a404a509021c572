import type { ReactNode } from "react";
import type { Inspection } from "../src/local/playground/inspection.ts";
import type { Place } from "../src/local/playground/protocol.ts";
import { useInspection } from "./api.ts";
import { Helpdesk } from "./helpdesk.tsx";

const NEARLY_SPENT = 0.8;

export function Inspector(place: Place): ReactNode {
  const inspection = useInspection(place);
  return (
    <aside className="pane inspector" aria-label="Behind the scenes">
      <header>
        <h2>{inspection?.ref ?? "Behind the scenes"}</h2>
        {inspection && <span className="status">{inspection.status}</span>}
      </header>
      {inspection === null && <p className="empty">This thread is not a ticket.</p>}
      {inspection?.helpdesk && <Helpdesk ticket={inspection.helpdesk} />}
      {inspection && inspection.plan.length > 0 && <Plan tasks={inspection.plan} />}
      {inspection && <Blackboard facts={inspection.facts} />}
      {inspection && <Budget lines={inspection.budget} />}
    </aside>
  );
}

function Plan({ tasks }: { tasks: Inspection["plan"] }): ReactNode {
  return (
    <section className="budget" aria-label="Plan">
      <h3>Plan</h3>
      {tasks.map(({ id, note, status }) => (
        <div key={id}>
          <span>
            {id} <span className="quiet">{note}</span>
          </span>
          <span className="quiet">{status}</span>
        </div>
      ))}
    </section>
  );
}

function Blackboard({ facts }: { facts: Inspection["facts"] }): ReactNode {
  // Two records can say the same thing, so a fact's only identity here is its place.
  const numbered = facts.map((fact, place) => ({ ...fact, place }));
  return (
    <section className="blackboard" aria-label="Blackboard">
      <h3>
        Blackboard <span>{facts.length === 1 ? "1 fact" : `${facts.length} facts`}</span>
      </h3>
      {facts.length === 0 && <p className="quiet">What the specialists find appears here.</p>}
      <ul>
        {numbered.map(({ place, value, source, foundBy, disputed }) => (
          <li key={place} className={disputed ? "disputed" : undefined}>
            {disputed && <strong>Disputed</strong>}
            <p className="fact">{value}</p>
            <p className="quiet">
              {source}
              {foundBy.length > 0 && ` · found by ${foundBy.join(", ")}`}
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Budget({ lines }: { lines: Inspection["budget"] }): ReactNode {
  return (
    <section className="budget" aria-label="Budget">
      <h3>Budget</h3>
      {lines.map(({ label, used, limit, text }) => (
        <div key={label}>
          <span>{label}</span>
          <span className="quiet">{text}</span>
          <progress
            aria-label={label}
            className={used >= limit * NEARLY_SPENT ? "nearly-spent" : undefined}
            value={used}
            max={limit}
          />
        </div>
      ))}
    </section>
  );
}
