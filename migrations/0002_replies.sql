CREATE TABLE "own_messages" (
	"ts" text NOT NULL,
	"ticket_id" integer NOT NULL,
	CONSTRAINT "own_messages_ts_ticket_id_pk" PRIMARY KEY("ts","ticket_id")
);
--> statement-breakpoint
ALTER TABLE "tickets" ADD COLUMN "has_work" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "own_messages" ADD CONSTRAINT "own_messages_ticket_id_tickets_id_fk" FOREIGN KEY ("ticket_id") REFERENCES "public"."tickets"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
UPDATE "tickets" SET "has_work" = true WHERE "status" = 'working';--> statement-breakpoint
INSERT INTO "own_messages" ("ts", "ticket_id")
SELECT DISTINCT substring("event"::text from '"ts":"([0-9.]+)"'), "ticket_id" FROM "events"
WHERE "event"::text ~ '^\{"type":"PostShown","post":"esc-[0-9]+-copy","ts":"[0-9.]+"';
