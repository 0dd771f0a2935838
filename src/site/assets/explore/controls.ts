import { element, saveFields, showFields } from '../browser/dom.ts';
import { writeParams, type Column } from './view.ts';

function select(name: string, label: string, options: string[][]) {
  return element(
    'select',
    { name, ariaLabel: label },
    ...options.map(([value, text]) => new Option(text ?? value, value)),
  );
}

const checkbox = (name: string, value: string, label: string) =>
  element('label', {}, element('input', { type: 'checkbox', name, value }), label);

function columnTools(columns: Column[]): HTMLElement[] {
  const anyColumn = [['', 'any'], ...columns.map(({ id, name }) => [id, name])];
  const setAll = (label: string, checked: boolean) => {
    const onclick = () => {
      for (const input of picker.querySelectorAll('input')) input.checked = checked;
      picker.dispatchEvent(new Event('input', { bubbles: true }));
    };
    return element('button', { type: 'button', onclick }, label);
  };
  const boxes = columns.map(({ id, name }) => checkbox('columns', id, name));
  const picker = element(
    'div',
    {},
    element('span', {}, setAll('All', true), setAll('None', false)),
    ...boxes,
  );
  const orders = [
    ['', 'Columns as listed'],
    ['share', 'Most passed first'],
    ['name', 'Columns by name'],
  ];
  return [
    checkbox('differences', '1', 'Only differences'),
    select('sort', 'Order of the columns', orders),
    element(
      'div',
      { className: 'vd-versus' },
      element('label', {}, 'Fails in', select('fails', 'Fails in', anyColumn)),
      element('label', {}, 'Passes in', select('passes', 'Passes in', anyColumn)),
    ),
    element('details', { className: 'vd-picker' }, element('summary', {}, 'Pick columns'), picker),
  ];
}

/** The form above the matrices. It writes to the address, and `show` sets it from there. */
export function createControls(columns: Column[], canCompare: boolean, onChange: () => void) {
  const output = element('output', {});
  const form = element(
    'form',
    { className: 'vd vd-filter vd-explore not-content', role: 'search', ariaLabel: 'Scenarios' },
    element('input', {
      type: 'search',
      name: 'q',
      ariaLabel: 'Filter by text',
      placeholder: 'Filter by text',
    }),
    select('verdict', 'Filter by verdict', [['', 'Any verdict'], ['passed'], ['failed'], ['blocked']]),
    ...(canCompare ? columnTools(columns) : []),
    output,
  );
  const fields = [...form.querySelectorAll<HTMLInputElement>('[name]:not([name=columns])')];
  const boxes = [...form.querySelectorAll<HTMLInputElement>('[name=columns]')];

  function save(params: URLSearchParams): void {
    saveFields(fields, params);
    const picked = boxes.filter(({ checked }) => checked).map(({ value }) => value);
    // The address may give an order of its own, which a newly picked column joins at the end.
    const kept = (params.get('columns')?.split(',') ?? []).filter((id) => picked.includes(id));
    if (picked.length === boxes.length) params.delete('columns');
    else params.set('columns', [...new Set([...kept, ...picked])].join(','));
  }
  form.addEventListener('submit', (event) => event.preventDefault());
  form.addEventListener('input', ({ target }) => {
    writeParams(save, { replace: target === fields[0] });
    onChange();
  });

  function show(params: URLSearchParams, summary: string): void {
    showFields(fields, params);
    const picked = params.get('columns')?.split(',');
    for (const box of boxes) box.checked = picked?.includes(box.value) ?? true;
    const shown = boxes.filter(({ checked }) => checked).length;
    form.querySelector('summary')?.replaceChildren(`Pick columns (${shown} of ${boxes.length})`);
    output.value = summary;
  }
  return { form, show };
}
