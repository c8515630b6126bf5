// What services/reports puts into a page.

export type Series = (number | null)[];
export type Curves = Record<string, Series>;

export interface RobotAnimation {
  frame_s: number;
  shapes: { type: string; size_m: number[]; rgba: number[]; poses: number[] }[];
  base_m: number[];
  ground_force_n: number[];
  footsteps: number[];
}

export interface GridCell {
  value: number;
  trained: boolean;
  upright: number;
  interval: [number, number];
}

export interface Band {
  gait: string;
  upright: number;
  speed_error_m_s: number | null;
  yaw_rate_error_rad_s: number | null;
  clearance_m: number | null;
  jitter_nm: number | null;
}

export interface Test {
  engine: string;
  origin: { steps: number | string };
  peak_torque_nm: Record<string, number>;
  walks: boolean;
  gait: string;
  // Velocity commands give the first, and footsteps the second.
  bands?: Record<string, Band>;
  modes?: Record<string, { success: number; landing_error_m: number | null }>;
  failures: string[];
  joint_power_w: Record<string, number>;
  torque_over_cycle_nm: Curves;
  ground_force_over_cycle_n: Curves;
  recovery?: Record<string, { largest_push_m_s: number; recovery_s: number | null }>;
  grid?: Record<string, GridCell[]>;
  [measure: string]: unknown;
}

export interface Live {
  phase: "training" | "waiting" | "testing" | "judging" | "reporting" | "comparing" | "done" | "stopped" | "failed";
  steps: number;
  total_steps: number;
  steps_per_s: number;
  // Only at the end.
  message?: string;
  results_path?: string;
  results_html?: string;
}

export interface Run {
  kind: "run";
  name: string;
  state: {
    steps: number;
    command: string;
    seconds_to_walk: number | null;
    final_policy_test: { walks: boolean; gait: string; failures: string[] } | null;
    final_policy_judged_by_mujoco: boolean;
    curricula: Record<string, { level: number; stage: number; stages: number; waits_for: string }>;
  };
  curves: Curves;
}

export interface Report extends Run {
  total_steps: number;
  animation: RobotAnimation;
  test: Test;
  torque_limits_nm: Record<string, number>;
}

export interface LiveRun extends Run {
  live: Live;
  actors: { name: string; threads: number; results: number }[];
}

export interface Sweep {
  kind: "sweep";
  name: string;
  live: Live;
  runs: { variant: string; seed: number; state: string; steps: number; total_steps: number; curves: Curves }[];
}

export interface Group {
  name: string;
  runs: { seed: number; curves: Curves; [measure: string]: unknown }[];
  measures: Record<string, number[] | null>;
}

export interface Comparison {
  kind: "comparison";
  conditions: string;
  differences: Record<string, string[]>;
  groups: Group[];
}

export interface Fitted {
  value: number;
  deviation: number;
  determined: boolean;
}

export interface Identification {
  kind: "identification";
  name: string;
  fit: {
    delay_ms: Fitted;
    joints: Record<string, Record<string, Fitted & { before: number }>>;
    logs: { name: string; fitted: boolean; error_before_rad: number; error_after_rad: number }[];
  };
  plots: { name: string; fitted: boolean; times_s: Series; joints: Record<string, Record<"measured" | "before" | "after", Series>> }[];
}
