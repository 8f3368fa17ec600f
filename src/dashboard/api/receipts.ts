import { formatMoney } from '../format.js';
import { api } from './client.js';
import type { Receipt } from './types.js';

/** What a finished request was charged. Its result is shown even if this cannot be had. */
export const fetchReceipt = (requestId: string | null) =>
  api.get<Receipt>(`/v1/requests/${requestId ?? ''}`).catch(() => undefined);

export function formatCost({ cost, currency, allowance_seconds, price_per_minute }: Receipt): string {
  if (Number(price_per_minute) === 0) return 'Free';
  return formatMoney(cost, currency) + (allowance_seconds > 0 ? ' after the allowance' : '');
}
