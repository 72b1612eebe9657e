import type { Params } from "../../api/hooks";
import type { ImpactSummary, OwedItem, StepFigures } from "../../api/schema";
import type { View } from "../../shell/view";
import { isConstruct, type Kind, parseNodeId } from "../../domain/kinds";

/** The input of an impact query: two revisions, or hypothetical changes. */
export type ImpactParams = NonNullable<Params<"impact">>;

export const listNames = ["scenarios", "artifacts", "constructs"] as const;
export type ListName = (typeof listNames)[number];

/** Clears the URL state that refers to one result. Apply it whenever the query changes. */
export const noSelection = {
  change: undefined,
  item: undefined,
  cause: undefined,
  open: undefined,
  step: undefined,
  base: undefined,
  dependent: undefined,
};

/** Returns the URL state that names cause's revisions as the step of a cumulative result. A net result has none. */
export const getStepState = (view: View, cause: ImpactParams) =>
  view.get("mode") === "cumulative" ? { step: cause.to, base: cause.from } : {};

export const getListName = (kind: Kind): ListName =>
  isConstruct(kind) ? "constructs" : kind === "artifact" ? "artifacts" : "scenarios";

/** Returns the list named in the URL, or else the list that contains the selected item. */
export function readSelectedList(view: View): ListName | undefined {
  const item = view.get("item");
  return view.getOneOf("list", listNames) ?? (item ? getListName(parseNodeId(item).kind) : undefined);
}

/** Returns the list to show by default: the first of scenarios, constructs and artifacts that has an item. */
export function suggestList(summary: (StepFigures & { new_scenarios?: number }) | undefined): ListName {
  if (!summary || summary.scenarios.owed + (summary.new_scenarios ?? 0) > 0) return "scenarios";
  return summary.reached === 0 && summary.artifacts.owed > 0 ? "artifacts" : "constructs";
}

/** Returns the title of a whole result. Its artifacts can be whole while its scenarios are not, and the reverse. */
export function formatWholeTitle(summary: ImpactSummary | undefined) {
  if (!summary) return "The result is whole";
  if (!summary.scenarios.whole) return "Every artifact is owed";
  return summary.artifacts.whole ? "Everything is owed" : "Every scenario is owed";
}

type Label = NonNullable<OwedItem["label"]>;

/** The display text for each label token of the API. */
export const labelDescriptions: Record<Label, string> = {
  "committed-tree": "Owed by the check of the committed tree",
  "shared-set": "Reached only through a shared set",
  "event-absence": "Only asserts that a reached event is absent",
  documentation: "Reached only by a documentation change",
  whole: "Owed because the result is whole",
  revised: "Revised in the after revision",
  new: "New in the after revision",
};

/** Reports whether label is that of a scenario that is listed but not owed: only the after revision has it in this form. */
export const isUnowedLabel = (label: Label | undefined) => label === "new" || label === "revised";

/** The greatest distance whose path fits in the initial columns of the graph. */
const maxSuggestedDistance = 2;

/** Returns the default selection: the unlabeled item with the longest path that fits in the graph, or else the first. */
export function suggestItem(items: OwedItem[]): OwedItem | undefined {
  const getScore = ({ distance, label }: OwedItem) => (label || distance > maxSuggestedDistance ? 0 : distance);
  return items.toSorted((a, b) => getScore(b) - getScore(a))[0];
}
