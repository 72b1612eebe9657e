import { scaleLinear } from "d3-scale";
import { curveStepAfter, line } from "d3-shape";

const [width, height] = [84, 24];

export function Sparkline({ values }: { values: number[] }) {
  const x = scaleLinear([0, values.length - 1], [1, width - 1]);
  const y = scaleLinear([Math.min(...values), Math.max(...values)], [height - 2, 2]);
  const path = line<number>((_, index) => x(index), y).curve(curveStepAfter);
  return (
    <svg className="sparkline" width={width} height={height} aria-hidden>
      <path d={path(values) ?? ""} />
    </svg>
  );
}
