interface Panel {
  title: string;
  bars: { label: string; value: number; text: string }[];
}

const WIDTH = 720;
const ROW = 24;
const LABELS = 90;
const LONGEST = 430;

/** Bar charts, one above the other, with Pannier's bar in colour. */
export function plot(panels: Panel[]): string {
  let y = 0;
  const shapes = panels.flatMap(({ title, bars }) => {
    const most = Math.max(...bars.map(({ value }) => value));
    const heading = `<text x="12" y="${(y += ROW + 8)}" font-weight="600">${title}</text>`;
    const rows = bars.map(({ label, value, text }) => {
      const length = Math.max(2, Math.round((LONGEST * value) / most));
      const bar = `<rect x="${LABELS}" y="${(y += ROW) - 13}" width="${length}" height="17" fill="${label === 'Pannier' ? '#0b6bcb' : '#aab1ba'}"/>`;
      return `<text x="12" y="${y}">${label}</text>${bar}<text x="${LABELS + length + 6}" y="${y}">${text}</text>`;
    });
    return [heading, ...rows];
  });
  const frame = `width="${WIDTH}" height="${y + 16}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${frame} font-family="sans-serif" font-size="13">\n<rect ${frame} fill="#fff"/>\n${shapes.join('\n')}\n</svg>\n`;
}
