/** Newer Claude and GPT models answer 400 to a temperature, so an unlisted model is sent none. */
const ACCEPTS_TEMPERATURE = [
  /^claude-3/,
  /^claude-(haiku|sonnet|opus)-4(-[0-6])?(-\d{8})?$/,
  /^gpt-(3\.5|4)/,
  /llama|qwen|mi[sx]tral|gemma|deepseek|gpt-oss/i,
];

export function acceptsTemperature(model: string): boolean {
  return ACCEPTS_TEMPERATURE.some((pattern) => pattern.test(model));
}
