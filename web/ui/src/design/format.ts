const numberFormat = new Intl.NumberFormat("en");
const compactFormat = new Intl.NumberFormat("en", { notation: "compact" });
const dateFormat = new Intl.DateTimeFormat("en", { dateStyle: "medium" });
const dateTimeFormat = new Intl.DateTimeFormat("en", { dateStyle: "full", timeStyle: "long" });

export const formatNumber = (n: number) => numberFormat.format(n);
export const formatCompact = (n: number) => compactFormat.format(n);
/** Formats n followed by noun, pluralized with "s". */
export const formatCount = (n: number, noun: string) => `${formatNumber(n)} ${noun}${n === 1 ? "" : "s"}`;
export const computeFraction = (part: number, total: number) => (total > 0 ? part / total : 0);
export const formatDate = (time: string) => dateFormat.format(new Date(time));
export const formatDateTime = (time: string) => dateTimeFormat.format(new Date(time));
export const capitalize = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** Formats a fraction as a percentage. A positive fraction never rounds to 0%. */
export const formatPercent = (fraction: number) =>
  fraction > 0 && fraction < 0.01 ? "<1%" : `${Math.round(fraction * 100)}%`;
