import parseRange from 'range-parser';
import { ServiceError, systemCode } from '../../errors.js';
import {
  deleteEntry,
  getEntry,
  historyEntrySchema,
  historyPageSchema,
  historyQuery,
  listEntries,
  noSuchEntry,
} from '../../history/entries.js';
import type { Context } from '../../server/context.js';
import { limitIdleReading } from '../../server/replies.js';
import { AUDIO_TYPES, outputFormat } from '../../speech/output-format.js';
import { managementRoute } from '../route.js';
import { describeAudio } from './tts.js';

const UNSATISFIABLE = -1;

/** The one range of bytes that is asked for. HTTP lets a server answer any other Range header with the whole file. */
function requestedRange(ctx: Context, size: number) {
  const header = ctx.get('Range');
  const ranges = header.startsWith('bytes=') ? parseRange(size, header, { combine: true }) : [];
  if (ranges === UNSATISFIABLE) {
    ctx.set('Content-Range', `bytes */${size}`);
    throw new ServiceError('validation_error', `The audio has only ${size} bytes.`, { status: 416 });
  }
  return Array.isArray(ranges) && ranges.length === 1 ? ranges[0] : undefined;
}

export const historyRoutes = [
  managementRoute(
    {
      id: 'listHistory',
      summary: 'List or search stored generations',
      method: 'GET',
      path: '/v1/history',
      query: historyQuery,
      reply: historyPageSchema,
    },
    ({ services, caller, query }) => listEntries(services.archive, caller, query),
  ),
  managementRoute(
    {
      id: 'getHistoryEntry',
      summary: 'Read a generation',
      method: 'GET',
      path: '/v1/history/:id',
      reply: historyEntrySchema,
    },
    ({ services, caller, id }) => getEntry(services.archive, caller, id),
  ),
  managementRoute(
    {
      id: 'getHistoryAudio',
      summary: "A generation's audio, or a Range of it",
      method: 'GET',
      path: '/v1/history/:id/audio',
      media: AUDIO_TYPES,
    },
    async ({ ctx, services: { archive, runtime }, caller, id }) => {
      const { bytes, output_format, duration_s } = await getEntry(archive, caller, id);
      const range = requestedRange(ctx, bytes);
      ctx.body = await archive.files.read(id, range).catch((error: unknown) => {
        throw systemCode(error) === 'ENOENT' ? noSuchEntry() : error;
      });
      limitIdleReading(ctx, duration_s, runtime.settings);
      describeAudio(ctx, outputFormat(output_format));
      ctx.set('Accept-Ranges', 'bytes');
      ctx.length = range ? range.end - range.start + 1 : bytes;
      if (!range) return;
      ctx.status = 206;
      ctx.set('Content-Range', `bytes ${range.start}-${range.end}/${bytes}`);
    },
  ),
  managementRoute(
    {
      id: 'deleteHistoryEntry',
      summary: 'Delete a generation',
      method: 'DELETE',
      path: '/v1/history/:id',
      status: 204,
    },
    ({ services, caller, id }) => deleteEntry(services.archive, caller, id),
  ),
];
