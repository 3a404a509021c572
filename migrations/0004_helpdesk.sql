CREATE TABLE "helpdesk_state" (
	"id" integer PRIMARY KEY DEFAULT 1 NOT NULL,
	"read_until" timestamp with time zone,
	"notes_stopped" boolean DEFAULT false NOT NULL
);
--> statement-breakpoint
ALTER TABLE "tickets" ADD COLUMN "helpdesk_id" text;--> statement-breakpoint
ALTER TABLE "tickets" ADD COLUMN "helpdesk_number" text;--> statement-breakpoint
ALTER TABLE "tickets" ADD COLUMN "follows" text;--> statement-breakpoint
CREATE INDEX "tickets_helpdesk_id" ON "tickets" USING btree ("helpdesk_id") WHERE "tickets"."helpdesk_id" is not null;--> statement-breakpoint
CREATE INDEX "tickets_helpdesk_number" ON "tickets" USING btree ("helpdesk_number") WHERE "tickets"."helpdesk_number" is not null;--> statement-breakpoint
ALTER TABLE "tickets" ADD CONSTRAINT "tickets_follows_unique" UNIQUE("follows");