import { expect, test } from "vitest";
import { stripSubject } from "./changes";

test.each([
  ["type a.Size: variant `S` removed", "variant `S` removed"],
  ["size limit: reworded by the server", "size limit: reworded by the server"],
])("stripSubject of %j", (description, expected) => {
  expect(stripSubject({ id: "type/a.Size/variant-removed/S", description })).toBe(expected);
});
