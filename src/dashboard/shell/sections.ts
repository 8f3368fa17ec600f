import {
  AudioLines,
  BookOpen,
  Boxes,
  Building2,
  Captions,
  ChartColumn,
  ChartPie,
  Gauge,
  History,
  KeyRound,
  type LucideIcon,
  MicVocal,
  ScrollText,
  Settings,
  Users,
} from 'lucide-react';
import { type ComponentType, lazy } from 'react';
import type { Role } from '../api/types.js';

interface Destination {
  path: string;
  page: ComponentType;
  /** Without one, the page is not in the navigation. */
  link?: { label: string; icon: LucideIcon };
}

interface Section {
  title: string;
  /** Everyone, if there are none. */
  roles?: Role[];
  destinations: Destination[];
}

type Load = () => Promise<{ default: ComponentType }>;

const unlisted = (path: string, load: Load): Destination => ({ path, page: lazy(load) });
const listed = (path: string, label: string, icon: LucideIcon, load: Load) => ({
  ...unlisted(path, load),
  link: { label, icon },
});

/** Every page. Each one's code is fetched when it is first opened. */
export const SECTIONS: Section[] = [
  {
    title: 'Playground',
    destinations: [
      listed('/speak', 'Speak', AudioLines, () => import('../pages/speak/speak.js')),
      listed('/transcribe', 'Transcribe', Captions, () => import('../pages/transcribe/transcribe.js')),
      listed('/voices', 'Voices', MicVocal, () => import('../pages/voices/voices.js')),
      listed('/history', 'History', History, () => import('../pages/history/history.js')),
    ],
  },
  {
    title: 'Develop',
    destinations: [
      listed('/keys', 'API keys', KeyRound, () => import('../pages/keys/keys.js')),
      listed('/usage', 'Usage', ChartColumn, () => import('../pages/usage/usage.js')),
      listed('/reference', 'API reference', BookOpen, () => import('../pages/reference/reference.js')),
      unlisted('/account', () => import('../pages/account/account.js')),
    ],
  },
  {
    title: 'Organisation',
    roles: ['admin', 'operator'],
    destinations: [
      listed('/members', 'Members', Users, () => import('../pages/members/members.js')),
      listed('/audit', 'Audit log', ScrollText, () => import('../pages/audit/audit.js')),
      listed('/settings', 'Settings', Settings, () => import('../pages/settings/settings.js')),
    ],
  },
  {
    title: 'Operator',
    roles: ['operator'],
    destinations: [
      listed('/operator/organisations', 'Organisations', Building2, () => import('../pages/operator/organisations.js')),
      unlisted('/operator/organisations/:id/:tab?', () => import('../pages/operator/organisation.js')),
      listed('/operator/usage', 'All usage', ChartPie, () => import('../pages/operator/all-usage.js')),
      listed('/operator/models', 'Models', Boxes, () => import('../pages/operator/models.js')),
      listed('/operator/status', 'Status', Gauge, () => import('../pages/operator/status.js')),
    ],
  },
];

export const isOpenTo = ({ roles }: Section, role: Role) => roles?.includes(role) ?? true;
