import { DateTime } from "luxon";

const WRITTEN = ["MMMM d yyyy", "MMM d yyyy", "d MMMM yyyy", "d MMM yyyy"];

/** The day that a date names, as in 2026-03-05. Undefined when it is no date, or could be either of two. */
export function dayOf(text: string): string | undefined {
  // Unix time, in seconds or milliseconds.
  if (/^\d{9,13}(?:\.\d+)?$/.test(text)) {
    return (
      DateTime.fromMillis(Number(text) * (Number(text) < 1e11 ? 1_000 : 1), { zone: "utc" }).toISODate() ?? undefined
    );
  }
  const [, year, month, day] =
    /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)/.exec(text) ?? /^(\d{4})(\d\d)(\d\d)$/.exec(text) ?? [];
  if (year) return dayFrom(year, month, day);

  const [, first, second, last] = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)/.exec(text) ?? [];
  if (last) {
    const readings = [...new Set([dayFrom(last, first, second), dayFrom(last, second, first)])].filter(Boolean);
    return readings.length === 1 ? readings[0] : undefined;
  }

  const words = /(?:\d\d?[ -][a-z]{3,9}|[a-z]{3,9} \d\d?),?[ -]\d{4}/i.exec(
    text.replace(/(?<=\d)(?:st|nd|rd|th)\b/, ""),
  );
  const written = words?.[0].replace(",", "").replaceAll("-", " ") ?? "";
  const readings = WRITTEN.map((format) => DateTime.fromFormat(written, format, { locale: "en-US", zone: "utc" }));
  return readings.find(({ isValid }) => isValid)?.toISODate() ?? undefined;
}

function dayFrom(year: string, month?: string, day?: string): string | undefined {
  return DateTime.utc(Number(year), Number(month), Number(day)).toISODate() ?? undefined;
}
