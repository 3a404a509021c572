CREATE TABLE "article_sync" (
	"id" integer PRIMARY KEY DEFAULT 1 NOT NULL,
	"stamp" text,
	"read_at" timestamp with time zone,
	"claimed_until" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "synced_articles" (
	"id" text PRIMARY KEY NOT NULL,
	"digest" text NOT NULL,
	"article" json NOT NULL
);
