import type { ErrorCode } from '#server/errors.js';
import { api, type Query, withQuery } from '../../api/client.js';
import { ApiError } from '../../api/errors.js';
import { tapMicrophone } from '../../audio/tap.js';

type Message =
  | { type: 'transcript'; text: string; is_final: boolean }
  | { type: 'error'; message: string; error_code: ErrorCode }
  | { type: 'done' };

interface Listener {
  onOpen: () => void;
  /** Text that is not final replaces the last such text. */
  onText: (text: string, isFinal: boolean) => void;
  onError: (error: Error) => void;
}

const NORMAL_CLOSE = 1000;
const LOST =
  'The service ended or refused the connection. See on the Usage page whether you have funds left. If so, it is busy or under maintenance, so try again shortly.';

/** Sends the microphone to the live socket until `signal` aborts, and resolves once the last words have come. */
export async function listen(hints: Query, signal: AbortSignal, { onOpen, onText, onError }: Listener): Promise<void> {
  const { sampleRate, port } = await tapMicrophone(signal);
  signal.throwIfAborted();
  const path = withQuery('/stt/websocket', { ...hints, encoding: 'pcm_s16le', sample_rate: sampleRate });
  const socket = new WebSocket(location.origin.replace('http', 'ws') + path);
  let refusal: Error | undefined;

  socket.onopen = () => {
    // The port has kept what was said while the socket opened.
    port.onmessage = ({ data }: MessageEvent<Int16Array>) => {
      if (socket.readyState === WebSocket.OPEN) socket.send(data);
    };
    onOpen();
  };
  socket.onmessage = ({ data }: MessageEvent<string>) => {
    const message = JSON.parse(data) as Message;
    if (message.type === 'transcript') onText(message.text, message.is_final);
    if (message.type === 'error') onError((refusal = new ApiError(message.message, message.error_code)));
  };
  signal.addEventListener('abort', () => {
    port.close();
    if (socket.readyState === WebSocket.OPEN) socket.send('close');
    else socket.close();
  });

  const { code } = await new Promise<CloseEvent>((resolve) => (socket.onclose = resolve));
  if (code === NORMAL_CLOSE) return;
  // A browser does not tell why a socket was refused, but a plain request shows an ended session or an absent service.
  await api.get('/v1/account');
  throw refusal ?? new ApiError(LOST);
}
