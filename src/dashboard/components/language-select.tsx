import { Select, type SelectProps } from '@mantine/core';
import { formatLanguage } from '../format.js';

interface Props extends Omit<SelectProps, 'data' | 'value' | 'onChange'> {
  /** They may repeat. */
  tags: string[];
  /** The label of a choice that names no language, whose value is the empty string. */
  none?: string;
  value: string;
  onChange: (tag: string) => void;
}

export function LanguageSelect({ tags, none, onChange, ...select }: Props) {
  const choices = [...new Set(tags)]
    .map((tag) => ({ value: tag, label: formatLanguage(tag) }))
    .sort((a, b) => a.label.localeCompare(b.label));
  return (
    <Select
      data={none ? [{ value: '', label: none }, ...choices] : choices}
      onChange={(tag) => onChange(tag ?? '')}
      {...select}
    />
  );
}
