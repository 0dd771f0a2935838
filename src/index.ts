export { verdicts as default } from './starlight/plugin.ts';
export type { VerdictsOptions } from './starlight/options.ts';
export { verdictsSidebarGroup, verdictsSidebarItems } from './starlight/sidebar.ts';
export type { Claim } from './model/claims.ts';
export type { Config } from './model/config.ts';
export type { ReasonCode } from './model/reasons.ts';
export type { CheckResult, ClaimReport, Report, ScenarioResult, TargetReport } from './model/report.ts';
export type { Reason, Verdict } from './model/verdict.ts';
export type { FileFacts, ResultFormat, TestFact } from './suites/custom/types.ts';
