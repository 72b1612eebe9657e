import { diffArrays } from "diff";
import type { Snippet } from "../api/schema";

interface Line {
  text: string;
  before?: number;
  after?: number;
}

type SourceText = Pick<Snippet, "first_line" | "text">;

/** Splits a snippet into lines, and removes the first line's indentation from each. */
function splitLines(snippet: SourceText | undefined) {
  const indent = new RegExp(`^ {0,${Math.max(snippet?.text.search(/\S/) ?? 0, 0)}}`);
  return (snippet?.text.trimEnd().split(/\r?\n/) ?? []).map((line) => line.replace(indent, ""));
}

/** Renders a line of source with a hanging indent, so that its wrapped part does not read as a less indented line. */
function LineText({ text }: { text: string }) {
  const indent = Math.min(text.search(/\S|$/) + 2, 16);
  return <span style={{ paddingLeft: `${indent}ch`, textIndent: `-${indent}ch` }}>{text}</span>;
}

export function Source({ snippet }: { snippet: SourceText }) {
  return (
    <pre className="source">
      {splitLines(snippet).map((text, index) => (
        <span key={index}>
          <span className="gutter">{snippet.first_line + index}</span>
          <span className="sign" />
          <LineText text={text} />
        </span>
      ))}
    </pre>
  );
}

function diffSnippets(before: Snippet | undefined, after: Snippet | undefined): Line[] {
  let beforeLine = before?.first_line ?? 1;
  let afterLine = after?.first_line ?? 1;
  return diffArrays(splitLines(before), splitLines(after)).flatMap(({ value, added, removed }) =>
    value.map((text) => ({ text, before: added ? undefined : beforeLine++, after: removed ? undefined : afterLine++ })),
  );
}

const isChanged = (line: Line) => line.before === undefined || line.after === undefined;
const contextLines = 3;

/** Renders a unified diff of a declaration, with contextLines of context. */
export function SourceDiff({ before, after }: { before?: Snippet; after?: Snippet }) {
  const lines = diffSnippets(before, after);
  const identical = !lines.some(isChanged);
  const visible = lines.map(
    (_, index) => identical || lines.slice(Math.max(index - contextLines, 0), index + contextLines + 1).some(isChanged),
  );
  return (
    <pre className="source">
      {lines.map((line, index) => {
        if (!visible[index]) {
          return visible[index - 1] && <span key={index} className="gutter gap" />;
        }
        const [tone, sign] = line.after === undefined ? ["red", "−"] : line.before === undefined ? ["green", "+"] : [];
        return (
          <span key={index} data-tone={tone}>
            <span className="gutter">{line.before}</span>
            <span className="gutter">{line.after}</span>
            <span className="sign">{sign}</span>
            <LineText text={line.text} />
          </span>
        );
      })}
    </pre>
  );
}
