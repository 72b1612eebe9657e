import { describe, expect, test } from "vitest";
import type { ImpactSummary, OwedItem } from "../../api/schema";
import { parseNodeId } from "../../domain/kinds";
import { readView } from "../../shell/view";
import {
  formatWholeTitle,
  isUnowedLabel,
  labelDescriptions,
  noSelection,
  readSelectedList,
  suggestItem,
  suggestList,
} from "./selection";

const createItem = (distance: number, label?: OwedItem["label"]): OwedItem => ({
  node: parseNodeId("scenario s"),
  distance,
  label,
});

test("only the labels new and revised mean that an item is not owed", () => {
  const labels = Object.keys(labelDescriptions) as OwedItem["label"][];
  expect([...labels, undefined].filter(isUnowedLabel)).toEqual(["revised", "new"]);
});

test.each([
  ["", undefined],
  ["list=unknown", undefined],
  ["item=type+a.B", "constructs"],
  ["item=scenario+a.B/outcome/c", "scenarios"],
  ["item=artifact+docs/a.md", "artifacts"],
  ["item=type+a.B&list=artifacts", "artifacts"],
])("readSelectedList of %j is %s", (search, expected) => {
  expect(readSelectedList(readView("/s/shop/impact", search))).toBe(expected);
});

test("noSelection clears the selection, and keeps the compared revisions", () => {
  const view = readView("/s/shop/impact", "to=v2&change=c&item=i&cause=2&open=a&open=b&step=s&base=b&dependent=d");
  expect(view.getUrl(noSelection)).toBe("/s/shop/impact?to=v2");
});

test.each([
  [1, 0, 1, "scenarios"],
  [0, 1, 1, "scenarios"],
  [0, 0, 1, "constructs"],
  [0, 0, 0, "artifacts"],
])("suggestList of %d owed scenarios, %d new ones and %d constructs is %s", (owed, newCount, reached, expected) => {
  const summary = { scenarios: { owed }, new_scenarios: newCount, reached, artifacts: { owed: 1 } };
  expect(suggestList(summary as ImpactSummary)).toBe(expected);
});

test.each([
  [{ whole: "reason" }, { whole: "reason" }, "Everything is owed"],
  [{}, { whole: "reason" }, "Every artifact is owed"],
  [{ whole: "reason" }, {}, "Every scenario is owed"],
])("formatWholeTitle of scenarios %j and artifacts %j is %j", (scenarios, artifacts, expected) => {
  expect(formatWholeTitle({ scenarios, artifacts } as ImpactSummary)).toBe(expected);
});

describe("suggestItem", () => {
  test("returns the unlabeled item with the longest path that fits", () => {
    expect(suggestItem([createItem(0), createItem(2, "shared-set"), createItem(1), createItem(3)])).toEqual(
      createItem(1),
    );
  });

  test("falls back to the first item", () => {
    expect(suggestItem([createItem(5), createItem(1, "new")])).toEqual(createItem(5));
    expect(suggestItem([])).toBeUndefined();
  });
});
