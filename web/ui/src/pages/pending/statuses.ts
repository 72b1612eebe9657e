import type { PendingScenario } from "../../api/schema";
import type { Tone } from "../../design/controls";

export type PendingStatus = PendingScenario["status"];

/** The groups that the home page counts, each with its statuses. */
export const statusGroups: { label: string; tone: Tone; statuses: PendingStatus[] }[] = [
  { label: "Not passed", tone: "red", statuses: ["failed", "error", "unsupported", "skipped"] },
  { label: "Changed since a pass", tone: "amber", statuses: ["selected", "revised", "edited"] },
  { label: "Never run", tone: "blue", statuses: ["never-run"] },
];

export const pendingStatuses = statusGroups.flatMap((group) => group.statuses);

export const getStatusTone = (status: PendingStatus) =>
  statusGroups.find((group) => group.statuses.includes(status))?.tone;
