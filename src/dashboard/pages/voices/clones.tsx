import { Group, Loader, Text } from '@mantine/core';
import { Trash2 } from 'lucide-react';
import { api } from '../../api/client.js';
import { useApi } from '../../api/queries.js';
import type { Voice } from '../../api/types.js';
import type { Previews } from '../../audio/use-previews.js';
import { type Column, DataTable, Named } from '../../components/data-table.js';
import { Confirm, useDialog } from '../../components/dialogs.js';
import { IconButton } from '../../components/icon-button.js';
import { Panel } from '../../components/page.js';
import { PreviewButton } from '../../components/preview-button.js';
import { StateBadge, type Tone } from '../../components/state-badge.js';
import { formatLanguage } from '../../format.js';
import { SpeakLink } from './voice-card.js';

const TONES: Record<Voice['state'], Tone> = { enrolling: 'busy', ready: 'good', failed: 'bad' };

/** Only a voice that is read by itself says why it failed, or what its enrolment had to do without. */
function Outcome({ voice }: { voice: Voice }) {
  const { data } = useApi<Voice>(`/v1/voices/${voice.id}`, { staleTime: 'static' });
  const note = data?.failure ? `${data.failure.message} Delete it, and try again.` : data?.warning;
  return (
    note && (
      <Text size="xs" c={data?.failure ? 'var(--mantine-color-error)' : undefined}>
        {note}
      </Text>
    )
  );
}

export function Clones({ voices, previews }: { voices: Voice[]; previews: Previews }) {
  const [dialog, open] = useDialog();
  const remove = (voice: Voice) =>
    open((close) => (
      <Confirm
        title={`Delete ${voice.name}?`}
        action="Delete"
        submit={() => api.delete(`/v1/voices/${voice.id}`)}
        onClose={close}
      >
        Its recording is deleted too, and requests that name it will fail.
      </Confirm>
    ));

  const columns: Column<Voice>[] = [
    {
      header: 'Voice',
      kind: 'main',
      cell: (voice) => (
        <Named name={voice.name}>
          {voice.id}
          {voice.state !== 'enrolling' && <Outcome voice={voice} />}
        </Named>
      ),
    },
    { header: 'Language', cell: ({ language }) => formatLanguage(language) },
    {
      header: 'State',
      cell: ({ state }) => (
        <span role="status">
          <StateBadge tone={TONES[state]}>{state}</StateBadge>
        </span>
      ),
    },
    {
      header: 'Actions',
      kind: 'actions',
      cell: (voice) => (
        <Group gap="xs" wrap="nowrap" justify="flex-end">
          {voice.state === 'enrolling' && <Loader size="xs" />}
          {voice.state === 'ready' && <PreviewButton voice={voice} previews={previews} />}
          {voice.state === 'ready' && <SpeakLink voice={voice} />}
          <IconButton icon={Trash2} label={`Delete ${voice.name}`} onClick={() => remove(voice)} />
        </Group>
      ),
    },
  ];
  const description =
    voices.length > 0
      ? 'Only your organisation can use them.'
      : 'There are none yet. Choose “Clone a voice”, and record or upload about 20 s of speech.';
  return (
    <Panel title="Your clones" description={description}>
      {voices.length > 0 && <DataTable label="Clones" columns={columns} rows={voices} keyOf={({ id }) => id} />}
      {dialog}
    </Panel>
  );
}
