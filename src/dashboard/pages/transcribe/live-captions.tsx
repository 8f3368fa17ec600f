import { Button, Text } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import { Download, Mic, MicOff, Square } from 'lucide-react';
import { useEffect, useRef } from 'react';
import type { Query } from '../../api/client.js';
import { MICROPHONE_BARRIER } from '../../audio/microphone.js';
import { IconButton } from '../../components/icon-button.js';
import { Panel } from '../../components/page.js';
import { StateBadge } from '../../components/state-badge.js';
import { Empty, Failure } from '../../components/states.js';
import { download } from '../../download.js';
import { useAbortable } from '../../use-abortable.js';
import { listen } from './listen.js';

const SILENT = { isOpen: false, settled: '', tentative: '', refusal: undefined as Error | undefined };

export function LiveCaptions({ hints }: { hints: Query }) {
  const [{ isOpen, settled, tentative, refusal }, update] = useSetState(SILENT);
  const { start, stop, isRunning, error } = useAbortable((signal) => {
    update(SILENT);
    return listen(hints, signal, {
      onOpen: () => update({ isOpen: true }),
      onText: (text, isFinal) =>
        update((now) => (isFinal ? { settled: now.settled + text, tentative: '' } : { tentative: text })),
      onError: (reason) => update({ refusal: reason }),
    });
  });

  const captions = useRef<HTMLParagraphElement>(null);
  useEffect(() => {
    captions.current?.scrollTo({ top: captions.current.scrollHeight });
  }, [settled, tentative]);

  if (MICROPHONE_BARRIER) {
    return (
      <Panel title="Live captions">
        <Empty icon={MicOff} title="The microphone is out of reach">
          {MICROPHONE_BARRIER}
        </Empty>
      </Panel>
    );
  }
  const actions = (
    <>
      {isRunning && <StateBadge tone={isOpen ? 'bad' : 'busy'}>{isOpen ? 'Listening' : 'Connecting'}</StateBadge>}
      {settled && (
        <IconButton
          icon={Download}
          label="Download the captions"
          onClick={() => download(`${settled}\n`, 'captions.txt')}
        />
      )}
      <Button
        variant={isRunning ? 'default' : 'filled'}
        leftSection={isRunning ? <Square /> : <Mic />}
        onClick={isRunning ? stop : start}
      >
        {isRunning ? 'Stop' : 'Start listening'}
      </Button>
    </>
  );
  return (
    <Panel title="Live captions" actions={actions}>
      <Failure error={error ?? refusal} />
      {settled || tentative ? (
        <Text
          ref={captions}
          role="log"
          aria-label="Captions"
          tabIndex={0}
          dir="auto"
          size="xl"
          lh={1.6}
          mih={160}
          mah={420}
          style={{ overflowY: 'auto' }}
        >
          {settled}
          <Text span inherit c="dimmed" aria-hidden>
            {tentative}
          </Text>
        </Text>
      ) : (
        <Empty icon={Mic} title={isRunning ? 'Say something' : 'Captions appear as you speak'}>
          You are billed for as long as the microphone is on, silence included.
        </Empty>
      )}
    </Panel>
  );
}
