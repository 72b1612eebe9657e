import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import type { ImpactSummary } from "../../api/schema";
import { ListFooter } from "./ListFooter";
import type { ListName } from "./selection";

const renderFooter = (list: ListName, summary: Partial<ImpactSummary>) =>
  renderToStaticMarkup(<ListFooter list={list} summary={summary as ImpactSummary} />);

const summary = {
  absent_kinds: ["site", "docs"],
  refused_scenarios: [
    { scenario: "a.B/outcome/c", code: "CODE-1", covered_by: "authored/c" },
    { subject: "a.D", code: "CODE-2" },
  ],
};

test("the scenario list names each refused scenario", () => {
  const markup = renderFooter("scenarios", summary);
  expect(markup).toContain("lacks 2 scenarios");
  expect(markup).toContain("a.B/outcome/c <code>CODE-1</code>, covered by authored/c");
  expect(markup).toContain("a.D <code>CODE-2</code>");
});

test("only the scenario list shows the note on a suite without steps", () => {
  const withNote = { steps_note: "the suite has no steps: run `ripple ingest`" };
  expect(renderFooter("scenarios", withNote)).toContain(
    'The suite has no steps: run <code class="inline-code">ripple ingest</code>',
  );
  expect(renderFooter("artifacts", withNote)).toBe("");
});

test("the artifact list names the absent kinds", () => {
  expect(renderFooter("artifacts", summary)).toContain("site, docs");
});

test("the footer is empty if nothing applies to the list", () => {
  expect(renderFooter("constructs", summary)).toBe("");
  expect(renderFooter("scenarios", { new_scenarios: 0 })).toBe("");
});
