/** File systems limit a name to 255 bytes. */
const maxStemLength = 150;

const hashText = (text: string) =>
  Array.from(text)
    .reduce((hash, character) => (Math.imul(hash, 31) + (character.codePointAt(0) ?? 0)) >>> 0, 0)
    .toString(36);

/**
 * Returns a download's file name: subject, then each parameter that is set, with commit ids abbreviated. A name
 * that is truncated or loses non-ASCII text ends in a hash, so that it still differs from the others.
 */
export function buildFileName(subject: readonly string[], params: object, extension: string) {
  const words = Object.entries(params).flatMap(([key, value]: [string, unknown]) => {
    const values = [value].flat().filter(Boolean);
    return values.length === 0 ? [] : value === true ? [key] : [key, ...values.map(String)];
  });
  const text = [...subject, ...words].join(" ").replace(/\b([0-9a-f]{8})[0-9a-f]{32,}\b/g, "$1");
  const stem = text.replace(/[^\w.]+/g, "-").replace(/^[-.]+|[-.]+$/g, "");
  const isLossy = stem.length > maxStemLength || /[^ -~]/.test(text);
  return `${isLossy ? `${stem.slice(0, maxStemLength)}-${hashText(text)}` : stem}.${extension}`;
}
