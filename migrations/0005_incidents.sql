CREATE TABLE "fault_reports" (
	"ticket_id" integer PRIMARY KEY NOT NULL,
	"at" timestamp with time zone NOT NULL,
	"report" json NOT NULL,
	"incident_id" integer
);
--> statement-breakpoint
CREATE TABLE "incident_events" (
	"incident_id" integer NOT NULL,
	"position" integer NOT NULL,
	"version" integer NOT NULL,
	"at" timestamp with time zone NOT NULL,
	"event" json NOT NULL,
	CONSTRAINT "incident_events_incident_id_position_pk" PRIMARY KEY("incident_id","position")
);
--> statement-breakpoint
CREATE TABLE "incidents" (
	"id" integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "incidents_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 2147483647 START WITH 1 CACHE 1),
	"opened_at" timestamp with time zone NOT NULL,
	"changed_at" timestamp with time zone NOT NULL,
	"is_owed" boolean NOT NULL
);
--> statement-breakpoint
ALTER TABLE "fault_reports" ADD CONSTRAINT "fault_reports_ticket_id_tickets_id_fk" FOREIGN KEY ("ticket_id") REFERENCES "public"."tickets"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "incident_events" ADD CONSTRAINT "incident_events_incident_id_incidents_id_fk" FOREIGN KEY ("incident_id") REFERENCES "public"."incidents"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "fault_reports_at" ON "fault_reports" USING btree ("at");--> statement-breakpoint
CREATE INDEX "incidents_owed" ON "incidents" USING btree ("id") WHERE "incidents"."is_owed";--> statement-breakpoint
CREATE INDEX "incidents_changed" ON "incidents" USING btree ("changed_at");