/** Text at a place on a page, or a raw drawing operator. */
export type Mark = [x: number, y: number, text: string, size?: number] | string;

const draw = (mark: Mark) =>
  typeof mark === 'string'
    ? mark
    : `BT /F ${mark[3] ?? 10} Tf ${mark[0]} ${mark[1]} Td (${mark[2].replace(/[()\\]/g, '\\$&')}) Tj ET`;

/** A small valid PDF of Letter pages in Helvetica. */
export function pdfOf(pages: Mark[][], info = '', box = '/MediaBox[0 0 612 792]'): Buffer {
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, index) => `${5 + 2 * index} 0 R`).join(' ')}]>>`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>',
    `<<${info}>>`,
    ...pages.flatMap((marks, index) => {
      const stream = marks.map(draw).join('\n');
      return [
        `<</Type/Page/Parent 2 0 R${box}/Resources<</Font<</F 3 0 R>>>>/Contents ${6 + 2 * index} 0 R>>`,
        `<</Length ${stream.length}>>stream\n${stream}\nendstream`,
      ];
    }),
  ];
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer<</Size ${objects.length + 1}/Root 1 0 R/Info 4 0 R>>\nstartxref\n${file.length}\n%%EOF`;
  return Buffer.from(file + table + trailer, 'latin1');
}
