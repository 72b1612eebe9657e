import { Command } from "cmdk";
import { type ReactNode, useEffect, useState } from "react";
import { Dialog } from "./controls";

export interface Option {
  key: string;
  content: ReactNode;
  disabled?: boolean;
  /** Whether the dialog stays open after onSelect. */
  keepsOpen?: boolean;
  onSelect: () => void;
}

interface Props {
  label: string;
  text: string;
  onTextChange: (text: string) => void;
  options: Option[];
  /** The queries that load the options. */
  queries: { error: Error | null; isFetching: boolean }[];
  note?: string;
  onClose: () => void;
}

/** A dialog with a text filter and a list of options, selected with the arrow keys and Enter. */
export function CommandPalette({ label, text, onTextChange, options, queries, note, onClose }: Props) {
  const error = queries.find((query) => query.error)?.error;
  // While the options belong to an earlier text, Enter is deferred until the current ones load.
  const stale = queries.some((query) => query.isFetching);
  // cmdk activates the first option on each keystroke, while the options are stale. A new first option overrides that.
  const firstKey = options[0]?.key;
  const [active, setActive] = useState<{ key: string; firstKey: string | undefined }>();
  const setActiveKey = (key: string) => setActive({ key, firstKey });
  const current = options.find(({ key }) => key === active?.key && firstKey === active.firstKey) ?? options[0];
  const [enterPending, setEnterPending] = useState(false);
  useEffect(() => {
    if (!enterPending || stale || !current || current.disabled || current.keepsOpen) return;
    onClose();
    current.onSelect();
  }, [enterPending, stale, current, onClose]);
  return (
    <Dialog label={label} onClose={onClose}>
      <Command className="palette" label={label} shouldFilter={false} value={current?.key} onValueChange={setActiveKey}>
        <Command.Input
          placeholder={`${label}…`}
          value={text}
          onValueChange={(typed) => {
            setActiveKey("");
            setEnterPending(false);
            onTextChange(typed);
          }}
          onKeyDown={(event) => {
            if (event.key !== "Enter") setEnterPending(false);
            if (!stale || event.key !== "Enter") return;
            event.preventDefault();
            setEnterPending(true);
          }}
        />
        <Command.List hidden={options.length === 0} aria-busy={stale}>
          {options.map((option) => (
            <Command.Item
              key={option.key}
              value={option.key}
              // cmdk's disabled property would move the selection, so that Enter selects another option.
              data-unavailable={option.disabled}
              onSelect={() => {
                if (option.disabled) return;
                if (!option.keepsOpen) onClose();
                option.onSelect();
              }}
            >
              {option.content}
            </Command.Item>
          ))}
        </Command.List>
        {error && <p className="padded muted">{error.message}</p>}
        {!error && !stale && text && options.length === 0 && <p className="padded muted">Nothing matches “{text}”.</p>}
        <footer className="inline muted small">
          <kbd>↑</kbd>
          <kbd>↓</kbd> move <kbd>Enter</kbd> choose <kbd>Esc</kbd> close
          <span className="align-end truncate" title={note}>
            {note}
          </span>
        </footer>
      </Command>
    </Dialog>
  );
}
