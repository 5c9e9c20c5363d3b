// Resolves a file's settings to a `Config` with defaults applied.
import { removeDuplicates } from '../core/collections.ts';
import { PRICES } from '../core/facts/prices.ts';
import { formatDidYouMean } from '../core/text/closest-match.ts';
import { normalizeSourcePattern } from '../core/text/source-address.ts';
import { quoteText } from '../core/text/strings.ts';
import { type Config, DEFAULT_CONFIG } from './config.ts';
import { compileGlob } from './glob.ts';
import type { Settings } from './schema.ts';

/** Strips a leading `@` and lowercases `login`, since GitHub logins and team names are case-insensitive. */
const normalizeLogin = (login: string): string => login.replace(/^@/, '').toLowerCase();

const hasPrice = ({ tokens: { model, price } = {} }: Settings): boolean =>
  model === undefined || price !== undefined || Object.hasOwn(PRICES, model);

/**
 * Returns a note if the model has no known price. This is not a config error, since new models appear between releases.
 */
export function listPriceNotes(settings: Settings): string[] {
  if (hasPrice(settings)) return [];
  const model = settings.tokens?.model ?? '';
  const hint = formatDidYouMean(model, Object.keys(PRICES)) + ' Set `tokens.price` to use your own price.';
  return [`The price of ${quoteText(model)} is not known, so costs are for ${quoteText(DEFAULT_CONFIG.model)}.${hint}`];
}

export function toConfig(settings: Settings): Config {
  const { tokens = {}, approvals = {} } = settings;
  return {
    portability: settings.portability ?? DEFAULT_CONFIG.portability,
    failOn: settings['fail-on'] ?? DEFAULT_CONFIG.failOn,
    hosts: removeDuplicates(settings.hosts ?? []),
    include: settings.include?.map(compileGlob) ?? [],
    exclude: settings.exclude?.map(compileGlob) ?? [],
    projectCode: settings['project-code']?.map(compileGlob) ?? [],
    rules: settings.rules ?? {},
    maxBodyLines: settings['max-body-lines'] ?? DEFAULT_CONFIG.maxBodyLines,
    model: (hasPrice(settings) ? tokens.model : undefined) ?? DEFAULT_CONFIG.model,
    price: tokens.price,
    maxBodyTokens: tokens['max-body'],
    maxListingTokens: tokens['max-listing'],
    deny: removeDuplicates(settings.permissions?.deny ?? []),
    allowedSources: settings.sources?.allow?.map(normalizeSourcePattern).map(compileGlob),
    ignore: settings.ignore?.map(({ path, ...entry }) => ({ ...entry, matches: compileGlob(path ?? '**') })) ?? [],
    selfApproval: approvals.self ?? DEFAULT_CONFIG.selfApproval,
    reviewApproval: approvals.reviews ?? DEFAULT_CONFIG.reviewApproval,
    approvers: approvals.by?.map(normalizeLogin),
    enforced: undefined,
  };
}
