import { Radio, Text } from '@mantine/core';
import { useEffect, useRef } from 'react';
import type { Voice } from '../../api/types.js';
import { usePreviews } from '../../audio/use-previews.js';
import { PreviewButton } from '../../components/preview-button.js';
import { capitalise } from '../../format.js';
import classes from './voice-list.module.css';

interface Props {
  voices: Voice[];
  value: Voice | undefined;
  onChange: (voice: Voice | undefined) => void;
}

export function VoiceList({ voices, value, onChange }: Props) {
  const previews = usePreviews();
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const row = list.current?.querySelector<HTMLElement>(':scope > :has(:checked)');
    if (row) list.current?.scrollTo({ top: row.offsetTop - 2 * row.offsetHeight });
  }, [value?.model, value?.language]);

  return (
    <Radio.Group
      label="Voice"
      value={value?.id}
      onChange={(chosen) => onChange(voices.find(({ id }) => id === chosen))}
    >
      <div ref={list} className={classes.list}>
        {voices.map((voice) => (
          <div key={voice.id} className={classes.voice}>
            <Radio
              value={voice.id}
              label={voice.name}
              size="xs"
              classNames={{ root: classes.choice, labelWrapper: classes.choice, label: classes.name }}
            />
            <Text size="xs" c="dimmed">
              {voice.kind === 'cloned' ? 'Clone' : capitalise(voice.gender ?? '')}
            </Text>
            <PreviewButton voice={voice} previews={previews} />
          </div>
        ))}
      </div>
    </Radio.Group>
  );
}
