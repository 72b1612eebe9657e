import type { LucideIcon } from "lucide-react";
import { type ReactNode, useId } from "react";

export type Tone = "gray" | "accent" | "red" | "amber" | "green" | "blue" | "teal" | "orange" | "pink" | "violet";

export function Badge(props: { tone?: Tone; icon?: LucideIcon; title?: string; children: ReactNode }) {
  return (
    <span className="badge" data-tone={props.tone ?? "gray"} title={props.title}>
      {props.icon && <props.icon size={12} />}
      <span className="truncate">{props.children}</span>
    </span>
  );
}

export function IconButton(props: { icon: LucideIcon; label: string; disabled?: boolean; onClick: () => void }) {
  const { icon: Icon, label, ...button } = props;
  return (
    <button type="button" className="button subtle icon" aria-label={label} title={label} {...button}>
      <Icon size={15} />
    </button>
  );
}

interface ChoiceProps<T extends string> {
  label: string;
  value: T;
  options: readonly { value: T; label: string; hint?: string }[];
  onChange: (value: T) => void;
}

export function SegmentedControl<T extends string>({ label, value, options, onChange }: ChoiceProps<T>) {
  return (
    <fieldset className="segments" aria-label={label}>
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          title={option.hint}
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
        >
          {option.label}
        </button>
      ))}
    </fieldset>
  );
}

export function Select<T extends string>({ label, value, options, onChange }: ChoiceProps<T>) {
  return (
    <select
      className="button"
      aria-label={label}
      title={label}
      value={value}
      onChange={(event) => onChange(options[event.target.selectedIndex]?.value ?? value)}
    >
      {options.map((option) => (
        <option key={option.value} value={option.value}>
          {option.label}
        </option>
      ))}
    </select>
  );
}

export function Menu({ icon: Icon, label, children }: { icon: LucideIcon; label: string; children: ReactNode }) {
  const id = useId();
  return (
    <>
      <button type="button" className="button subtle" popoverTarget={id}>
        <Icon size={14} />
        {label}
      </button>
      <div id={id} className="menu" popover="auto">
        {children}
      </div>
    </>
  );
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ label, onClose, children }: { label: string; onClose: () => void; children: ReactNode }) {
  return (
    <dialog ref={showModal} aria-label={label} closedby="any" onClose={onClose}>
      {children}
    </dialog>
  );
}

function showModal(dialog: HTMLDialogElement | null) {
  dialog?.showModal();
  dialog?.querySelector("input")?.focus();
}

export function Meter({ fraction, tone = "accent" }: { fraction: number; tone?: Tone }) {
  return (
    <span className="meter" data-tone={tone}>
      <span style={{ width: fraction > 0 ? `max(4px, ${fraction * 100}%)` : 0 }} />
    </span>
  );
}
