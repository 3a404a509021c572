CREATE TABLE "account_tickets" (
	"customer_id" text NOT NULL,
	"ticket_id" integer NOT NULL,
	"asked_at" timestamp with time zone,
	CONSTRAINT "account_tickets_customer_id_ticket_id_pk" PRIMARY KEY("customer_id","ticket_id")
);
--> statement-breakpoint
CREATE TABLE "deleted_posts" (
	"channel" text NOT NULL,
	"ts" text NOT NULL,
	"at" timestamp with time zone NOT NULL,
	CONSTRAINT "deleted_posts_channel_ts_pk" PRIMARY KEY("channel","ts")
);
--> statement-breakpoint
ALTER TABLE "account_tickets" ADD CONSTRAINT "account_tickets_ticket_id_tickets_id_fk" FOREIGN KEY ("ticket_id") REFERENCES "public"."tickets"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "account_tickets_ticket" ON "account_tickets" USING btree ("ticket_id");--> statement-breakpoint
DROP TABLE "orders_by_hand";--> statement-breakpoint
-- The events are read as text, since Postgres refuses to parse JSON that holds an escaped NUL.
INSERT INTO "account_tickets" ("customer_id", "ticket_id", "asked_at")
SELECT "customer_id", "ticket_id", max("asked_at") FROM (
	SELECT "ticket_id", substring("event"::text from '"status":"found","customer":\{"id":"([^"]+)"') AS "customer_id", NULL::timestamptz AS "asked_at"
	FROM "events" WHERE "event"::text LIKE '%"type":"CustomerIdentified"%'
	UNION ALL
	SELECT "ticket_id", substring("event"::text from '"customerId":"([^"]+)"'), "at"
	FROM "events" WHERE "event"::text LIKE '%"type":"EscalationOpened"%'
) AS "found"
WHERE "customer_id" IS NOT NULL AND "ticket_id" > 0
GROUP BY "customer_id", "ticket_id";
