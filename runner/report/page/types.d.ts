// The data that html.cpp writes into the page.

interface PhaseResult {
  name: string;
  main: boolean;
  ns: number;
  spread: number;
  bytesPerS: number;
  itemsPerS: number;
  unit: string;
  share: number;
  cached: boolean;
}

interface CaseResult {
  id: string;
  job: string;
  size: number;
  sizeUnit: string;
  device: string;
  peak: number;
  build: string;
  settings: string;
  status: string;
  expected: boolean;
  expectation: string;
  reason: string;
  outputs: string;
  notes: string;
  reproduce: string;
  phases: PhaseResult[];
  /** One entry per run: nanoseconds, -1 where the case is absent, -2 where it failed. */
  trend: number[];
}

interface PhaseVerdict {
  id: string;
  phase: string;
  verdict: string;
  ratio: number;
  interval: [number, number];
  old_ns: number;
  new_ns: number;
}

interface ReportData {
  summary: string;
  problems: string[];
  comparison: {
    summary: string;
    got_worse: boolean;
    phases: PhaseVerdict[];
    stopped_passing: { id: string }[];
    environment: string[];
  } | null;
  environment: [string, string][];
  dates: string[];
  cases: CaseResult[];
}

type Attributes = Record<string, string | number>;
type Child = Node | string;
