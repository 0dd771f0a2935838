/** A row's cells, one for each column, as positions in `MatrixData.cells`. */
type Cells = number[];

export interface ScenarioData {
  id: string;
  title?: string;
  /** Into the specification. */
  url?: string;
  /** After the address of a column's evidence page, the address of this row's evidence. */
  suffix: string;
  cells: Cells;
}

export interface AreaData extends ScenarioData {
  scenarios: ScenarioData[];
}

/** What the site publishes of one table, for the browser. It is no public interface. */
export interface MatrixData {
  columns: { id: string; name: string; share: number }[];
  total: Cells;
  areas: AreaData[];
  /** Each distinct cell. A link to "#" leads to the evidence of the cell's row and column. */
  cells: { html: string; text: string; verdict?: string; outcome?: string }[];
}
