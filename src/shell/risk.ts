const RISKS = ['none', 'low', 'medium', 'high', 'critical'] as const;
export type Risk = (typeof RISKS)[number];

/** The category of side effect. `fetch`: contacts any host. `send`: uploads data to it. */
export type Effect = 'code' | 'install' | 'destroy' | 'publish' | 'fetch' | 'send' | 'credentials' | 'system';

export interface Grade {
  risk: Risk;
  /** A verb phrase that follows the grant: "can run any command". */
  reason: string;
  effect?: Effect;
}

export const getRiskLevel = (risk: Risk): number => RISKS.indexOf(risk);

/** Returns the item with the highest risk; on a tie, the earliest. */
export const getHighestRisk = <T extends { risk: Risk }>(first: T, others: readonly T[]): T =>
  others.reduce(
    (highest, candidate) => (getRiskLevel(candidate.risk) > getRiskLevel(highest.risk) ? candidate : highest),
    first,
  );

/** Sorts by descending risk. */
export const compareByRiskDescending = (a: { risk: Risk }, b: { risk: Risk }): number =>
  getRiskLevel(b.risk) - getRiskLevel(a.risk);
