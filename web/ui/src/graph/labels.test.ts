import { describe, expect, test } from "vitest";
import { characterWidth, createEdge, createNode, stubTextMeasurement } from "../testing/fixtures";
import { fonts, formatEdgeLabel, formatNodeLabel, truncateMiddle } from "./labels";

stubTextMeasurement();

describe("formatEdgeLabel", () => {
  test.each([
    [{ relation: "field-type", phrase: "has a field of type" }, "field of"],
    [{ relation: "field-type", phrase: "reworded by the server" }, "field of"],
    [{ relation: "generated-from", mark: "added" }, "+ generates"],
    [{ relation: "checks", mark: "removed" }, "− checked by"],
    [{ relation: "triggers" }, "triggered by"],
    [{ relation: "shares-rows" }, "shares rows with"],
    [{ relation: "sends" }, "sent by"],
    [{ relation: "affected-by" }, "affects"],
    [{ relation: "unknown-token", phrase: "extends" }, "← extends"],
    [{ relation: "field-type", count: 1200 }, "1,200"],
    [{}, ""],
  ] as const)("labels %j as %j", (fields, expected) => {
    expect(formatEdgeLabel(createEdge("type a.A", "type a.B", fields))).toBe(expected);
  });

  test("labels an edge between groups with its count", () => {
    expect(formatEdgeLabel(createEdge("domain a", "component b", { relation: "owns" }))).toBe("1");
  });
});

test.each([
  [createNode("type shop.cart.Size"), "Size", "type · shop.cart"],
  [createNode("scenario shop.cart.Add/outcome/added"), "Add", "outcome/added"],
  [createNode("artifact docs/domains/cart.md"), "cart.md", "artifact · docs/domains"],
  [createNode("domain shop.cart", { count: 1 }), "shop.cart", "1 construct"],
  [createNode("fold scenarios", { count: 42, holds: "scenarios" }), "42 more", "scenarios"],
])("formatNodeLabel of $id", (node, title, caption) => {
  expect(formatNodeLabel(node)).toEqual({ title, caption });
});

test("truncateMiddle elides only text that is too wide, and keeps both ends", () => {
  expect(truncateMiddle("abcdefghij", fonts.title, 10 * characterWidth)).toBe("abcdefghij");
  expect(truncateMiddle("abcdefghij", fonts.title, 6 * characterWidth)).toBe("ab…hij");
});
