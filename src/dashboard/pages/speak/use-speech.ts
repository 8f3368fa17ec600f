import type { OutputFormat } from '#server/audio/encoder.js';
import { useEffect, useState } from 'react';
import { request } from '../../api/client.js';
import { ApiError } from '../../api/errors.js';
import { fetchReceipt } from '../../api/receipts.js';
import type { Receipt } from '../../api/types.js';
import { PcmPlayer } from '../../audio/pcm-player.js';
import { useAbortable } from '../../use-abortable.js';

/** One generation, from its first sample on. */
export interface Take {
  number: number;
  player: PcmPlayer;
  pieces: Uint8Array<ArrayBuffer>[];
  format: OutputFormat;
  firstAudioMs: number;
  receipt?: Receipt;
}

async function* piecesOf({ body }: Response) {
  // Safari's streams cannot be iterated.
  const reader = (body as ReadableStream<Uint8Array<ArrayBuffer>>).getReader();
  try {
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) yield piece.value;
  } catch {
    throw new ApiError('The audio broke off before its end. Try again.');
  }
}

/** Streams bare samples, which every browser can play at once, and has History keep the format that was chosen. */
export function useSpeech({ output_format: format, ...fields }: { output_format: OutputFormat }) {
  const [take, setTake] = useState<Take>();
  const shown = take?.player;
  useEffect(() => () => shown?.close(), [shown]);

  const work = useAbortable(async (signal) => {
    shown?.pause();
    const began = performance.now();
    const player = new PcmPlayer();
    const pieces: Take['pieces'] = [];
    try {
      const streamed = { ...fields, stream: true, output_format: 'pcm', history: true, history_format: format };
      const response = await request('POST', '/v1/tts', streamed, signal);
      for await (const piece of piecesOf(response)) {
        player.push(piece);
        if (pieces.push(piece) > 1) continue;
        setTake({ number: began, player, pieces, format, firstAudioMs: performance.now() - began });
      }
      const receipt = await fetchReceipt(response.headers.get('X-Request-Id'));
      setTake((latest) => (latest?.player === player ? { ...latest, receipt } : latest));
    } finally {
      player.complete();
      if (signal.aborted) player.pause();
      if (pieces.length === 0) player.close();
    }
  });
  return { ...work, take };
}
