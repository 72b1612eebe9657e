import { expect, test } from "vitest";
import { buildFileName } from "./fileName";

test("a name has the subject and the parameters that are set", () => {
  const params = { from: "v1.0.0", to: "ab".repeat(20), all: true, q: undefined, last: 0, kind: ["type", "event"] };
  expect(buildFileName(["pedal", "impact/owed"], params, "csv")).toBe(
    "pedal-impact-owed-from-v1.0.0-to-abababab-all-kind-type-event.csv",
  );
});

test("long and non-ASCII names are short and distinct", () => {
  const values = ["x".repeat(300) + "1", "x".repeat(300) + "2", "é", "ü"];
  const names = values.map((q) => buildFileName(["pedal"], { q }, "csv"));
  expect(new Set(names).size).toBe(values.length);
  for (const name of names) expect(name).toMatch(/^[\w.-]{1,170}$/);
});
