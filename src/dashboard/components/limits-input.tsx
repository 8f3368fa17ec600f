import { Fieldset, NumberInput, SimpleGrid, Text } from '@mantine/core';
import type { Limits } from '../api/types.js';
import { DECIMAL_MARK, formatNumber } from '../format.js';

type Name = Exclude<keyof Limits, 'models'>;

const LABELS: Record<Name, string> = {
  requests_per_minute: 'Requests a minute',
  requests_per_day: 'Requests a day',
  audio_minutes_per_minute: 'Audio minutes a minute',
  audio_minutes_per_day: 'Audio minutes a day',
  concurrency: 'Requests at once',
  sockets: 'Open sockets',
  discovery_per_minute: 'List requests a minute',
};
const NAMES = Object.keys(LABELS) as Name[];

/** The limits that are set, by their labels. */
export const describeLimits = (limits: Limits) =>
  Object.fromEntries(
    NAMES.flatMap((name) => (limits[name] === undefined ? [] : [[LABELS[name], formatNumber(limits[name], 6)]])),
  ) as Record<string, string>;

interface Props {
  value: Limits;
  onChange: (limits: Limits) => void;
  /** Where a limit that is left empty comes from. */
  inheritedFrom: string;
  /** Only an operator sets limits. */
  disabled?: boolean;
}

/** Limits on single models are set through the API, and pass through unchanged. */
export function LimitsInput({ value, onChange, inheritedFrom, disabled }: Props) {
  return (
    <Fieldset legend="Limits">
      <Text size="xs" c="dimmed" mb="xs">
        An empty one follows {inheritedFrom}. {disabled && 'Only an operator can change them.'}
      </Text>
      <SimpleGrid cols={{ base: 2, sm: 3 }} spacing="xs" verticalSpacing="xs">
        {NAMES.map((name) => (
          <NumberInput
            key={name}
            label={LABELS[name]}
            size="xs"
            mt="auto"
            placeholder="Inherited"
            hideControls
            thousandSeparator=" "
            allowNegative={false}
            {...DECIMAL_MARK}
            allowDecimal={name.startsWith('audio_minutes')}
            readOnly={disabled}
            defaultValue={value[name]}
            onValueChange={({ floatValue }) => onChange({ ...value, [name]: floatValue })}
          />
        ))}
      </SimpleGrid>
    </Fieldset>
  );
}
