import { scaleLinear } from "d3-scale";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import { Link } from "wouter";
import type { Tone } from "../design/controls";
import { useSize } from "../design/useSize";

export interface Series {
  label: string;
  tone: Tone;
  pale?: boolean;
}

export interface Bar {
  href: string;
  title: string;
  /** The axis label under this bar, shown if it fits. */
  tickLabel: string;
  /** One for each series, from the bottom up. */
  values: number[];
  detail: ReactNode;
}

interface Props {
  label: string;
  series: readonly Series[];
  bars: Bar[];
  /** Candidates for the y-axis maximum, ascending. The default is a round number. */
  axisMaximums?: number[];
  format: (value: number) => string;
  axis?: boolean;
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const [left, top, tickWidth] = [38, 8, 110];

const arrowKeyOffsets: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

function focusAdjacentBar(event: KeyboardEvent, index: number) {
  const offset = arrowKeyOffsets[event.key];
  if (offset) event.currentTarget.closest("svg")?.querySelectorAll("a")[index + offset]?.focus();
}

/** A stacked bar chart whose bars are links. Tab focuses the last bar, and the arrow keys move the focus. */
export function BarChart({ label, series, bars, axisMaximums, format, axis }: Props) {
  const [ref, size] = useSize();
  const [activeIndex, setActiveIndex] = useState<number>();
  const { width, height } = size ?? { width: left, height: 0 };
  const baseline = height - (axis ? 20 : 6);
  const maxValue = Math.max(...bars.map((bar) => sum(bar.values)));
  const max = axisMaximums && (axisMaximums.find((maximum) => maximum >= maxValue) ?? axisMaximums.at(-1));
  const y = max
    ? scaleLinear([0, max], [baseline, top])
    : scaleLinear([0, Math.max(maxValue, 2)], [baseline, top]).nice(4);
  const step = (width - left) / bars.length;
  const barWidth = Math.min(step * 0.72, 28);
  const ticks = max ? [0, max] : y.ticks(4).filter(Number.isInteger);
  const labelInterval = Math.ceil(tickWidth / step);
  const activeBar = activeIndex === undefined ? undefined : bars[activeIndex];
  const tooltipX = left + ((activeIndex ?? 0) + 0.5) * step;
  return (
    <div className="chart" ref={ref} onPointerLeave={() => setActiveIndex(undefined)}>
      {size && (
        <svg width={width} height={height} aria-label={label}>
          {ticks.map((tickLabel) => (
            <g key={tickLabel} transform={`translate(${left} ${y(tickLabel)})`}>
              <line x2={width - left} />
              <text x={-6} dy="0.32em" textAnchor="end">
                {format(tickLabel)}
              </text>
            </g>
          ))}
          {bars.map((bar, index) => {
            const x = left + index * step;
            return (
              <g key={bar.href}>
                <Link
                  href={bar.href}
                  aria-label={`${bar.title}: ${series.map((entry, seriesIndex) => `${format(bar.values[seriesIndex] ?? 0)} ${entry.label}`).join(", ")}`}
                  tabIndex={index === bars.length - 1 ? 0 : -1}
                  onKeyDown={(event) => focusAdjacentBar(event, index)}
                  onFocus={() => setActiveIndex(index)}
                  onBlur={() => setActiveIndex(undefined)}
                  onPointerEnter={() => setActiveIndex(index)}
                >
                  <rect className="band" x={x} y={top} width={step} height={baseline - top} />
                  {series.map(({ label: name, tone, pale }, seriesIndex) => {
                    const value = bar.values[seriesIndex] ?? 0;
                    const barHeight = Math.max(y(0) - y(value), 1.5);
                    const base = y(sum(bar.values.slice(0, seriesIndex)));
                    const box = {
                      x: x + (step - barWidth) / 2,
                      y: base - barHeight,
                      width: barWidth,
                      height: barHeight,
                    };
                    return value > 0 && <rect key={name} data-tone={tone} data-pale={pale} rx={1} {...box} />;
                  })}
                </Link>
                {axis && index % labelInterval === 0 && x + tickWidth * 0.7 < width && (
                  <text x={x + (step - barWidth) / 2} y={height - 4}>
                    {bar.tickLabel}
                  </text>
                )}
              </g>
            );
          })}
        </svg>
      )}
      {activeBar && (
        <div
          className="tooltip stack"
          style={tooltipX < width / 2 ? { left: tooltipX + 16 } : { right: width - tooltipX + 16 }}
        >
          <strong className="truncate">{activeBar.title}</strong>
          {activeBar.detail}
        </div>
      )}
    </div>
  );
}

export function ChartLegend({ series }: { series: readonly Series[] }) {
  return (
    <ul className="legend muted small">
      {series.map(({ label, tone, pale }) => (
        <li key={label} data-tone={tone} data-pale={pale}>
          {label}
        </li>
      ))}
    </ul>
  );
}
