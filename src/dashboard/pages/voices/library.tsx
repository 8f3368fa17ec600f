import { Group, Stack, Title } from '@mantine/core';
import { SearchX } from 'lucide-react';
import { useState } from 'react';
import type { Voice } from '../../api/types.js';
import type { Previews } from '../../audio/use-previews.js';
import { LanguageSelect } from '../../components/language-select.js';
import { Panel } from '../../components/page.js';
import { PreviewButton } from '../../components/preview-button.js';
import { matches, SearchInput } from '../../components/search-input.js';
import { Empty } from '../../components/states.js';
import { formatCount, formatLanguage } from '../../format.js';
import { VoiceCard, VoiceGrid } from './voice-card.js';

export function Library({ voices, previews }: { voices: Voice[]; previews: Previews }) {
  const [search, setSearch] = useState('');
  const [language, setLanguage] = useState('');
  const shown = voices
    .filter((voice) => !language || voice.language === language)
    .filter((voice) => matches(`${voice.name} ${voice.id} ${formatLanguage(voice.language)}`, search));
  const tags = [...new Set(shown.map((voice) => voice.language))];

  return (
    <Panel
      title="Library"
      description={`${formatCount(voices.length, 'voice')}. A preview is billed like any other speech.`}
    >
      <Group gap="xs">
        <SearchInput label="Search voices" value={search} onChange={setSearch} />
        <LanguageSelect
          aria-label="Language"
          none="All languages"
          flex="1 1 12rem"
          tags={voices.map((voice) => voice.language)}
          value={language}
          onChange={setLanguage}
        />
      </Group>
      {tags.map((tag) => (
        <Stack key={tag} gap="xs">
          <Title order={3}>{formatLanguage(tag)}</Title>
          <VoiceGrid>
            {shown
              .filter((voice) => voice.language === tag)
              .map((voice) => (
                <VoiceCard key={voice.id} voice={voice} preview={<PreviewButton voice={voice} previews={previews} />} />
              ))}
          </VoiceGrid>
        </Stack>
      ))}
      {shown.length === 0 && (
        <Empty icon={SearchX} title="No voice matches">
          Try other words or another language. Your operator can install more voices.
        </Empty>
      )}
    </Panel>
  );
}
