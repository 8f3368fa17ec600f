import { TextInput } from '@mantine/core';
import { Search } from 'lucide-react';

export function SearchInput({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string;
  onChange: (text: string) => void;
}) {
  return (
    <TextInput
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<Search />}
      flex="2 1 14rem"
      maxLength={200}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

const fold = (text: string) => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

/** Whether `text` has every word of `search`, for the short lists that are filtered in the page. */
export const matches = (text: string, search: string) =>
  fold(search)
    .split(/\s+/)
    .every((word) => fold(text).includes(word));
