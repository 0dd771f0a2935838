import { join } from 'node:path';
import { allFormats, loadFormat, targetSchema } from '../../../src/suites/index.ts';
import { expandTarget } from '../../../src/model/target.ts';
import { reportOfUnstored } from '../../../src/report/report.ts';
import { memo } from '../../../src/util/memo.ts';
import { makeFolder } from '../../support/cli.js';

const formats = await allFormats();
const schemaOf = memo((format) => targetSchema(format));

export function targetOf(settings) {
  const format = formats.get(settings.format);
  return expandTarget('unit', schemaOf(format).parse(settings), format)[0];
}

/** Reads one file's content, or a folder of files by name, and judges it. */
export async function read(format, content, settings = {}) {
  const isFolder = typeof content === 'object' && !Buffer.isBuffer(content);
  const folder = makeFolder(isFolder ? content : { report: content });
  const target = targetOf({ format, ...settings });
  const reading = await (
    await loadFormat(format)
  ).read([isFolder ? folder : join(folder, 'report')], target, folder);
  const [{ scenarios, counts }] = (await reportOfUnstored([{ target, ...reading }], folder)).targets;
  return { scenarios, counts, verdicts: verdictsOf(scenarios), provenance: reading.provenance };
}

/** By id: `passed`, `failed`, or the reason's code. */
export function verdictsOf(results) {
  return Object.fromEntries(results.map(({ id, verdict, reason }) => [id, reason?.code ?? verdict]));
}
