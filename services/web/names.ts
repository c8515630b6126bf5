// Plain names and units for the keys that metrics.csv and the JSON results use.

const NAMES: Record<string, string> = {
  reward: "Reward per second",
  tracking: "Command tracking, 0 to 1",
  action_std: "Exploration noise, in actions",
  kl: "Policy change per update (KL)",
  value_loss: "Critic's loss",
  upright: "Share of episodes that stay up",
  single_support: "Share of the time on one foot",
  alternation: "Share of swings that alternate",
  walks: "Walks",
};

const UNITS: [string, string][] = [
  ["_steps_per_s", "steps/s"], ["_rad_s", "rad/s"], ["_m_s", "m/s"], ["_nm", "N m"], ["_ms", "ms"], ["_kg", "kg"],
  ["_m", "m"], ["_s", "s"], ["_w", "W"], ["_n", "N"],
];

export function plainName(key: string): string {
  if (Object.hasOwn(NAMES, key)) return NAMES[key];
  if (key.startsWith("level/")) return `Curriculum: ${key.slice("level/".length)}`;
  if (key.startsWith("reward/")) return `${key.slice("reward/".length)}, per second`;
  const [suffix, unit] = UNITS.find(([end]) => key.endsWith(end)) ?? ["", ""];
  const words = key.slice(0, key.length - suffix.length).replaceAll("_", " ");
  return words[0].toUpperCase() + words.slice(1) + (unit && `, ${unit}`);
}
