package io.decant.hive.read;

import io.decant.bridge.Batch;
import io.decant.hive.table.TableSettings;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.serde2.SerDeException;

/**
 * The SerDe's half of reading: it turns a reader's current row into Hive's objects, which the next
 * row overwrites.
 */
public final class RowFields {
  private final TableSettings table;
  private CellReader[] readers;
  private RowReader source;
  private int[] selected;
  private Object[] fields;

  public RowFields(TableSettings table) {
    this.table = table;
  }

  public Object[] of(DecantRow value) throws SerDeException {
    RowReader reader = value.reader;
    if (reader != source || reader == null) {
      adopt(reader);
    }
    reader.isTaken = true;
    Batch batch = reader.batch;
    long[] cells = batch.cells;
    boolean[] nulls = batch.nulls;
    int[] lanes = reader.lanes;
    int stride = batch.stride;
    int row = reader.row;
    for (int column : selected) {
      int at = lanes[column] * stride + row;
      Object field = nulls[at] ? null : readers[column].read(batch, cells, at, stride);
      // Storing a reference costs the collector's barrier, and these rarely change.
      if (fields[column] != field) {
        fields[column] = field;
      }
    }
    return fields;
  }

  private void adopt(RowReader reader) throws SerDeException {
    if (reader == null) {
      throw new SerDeException(
          "a row of DecantInputFormat cannot be stored or sent. Give it to DecantSerDe first");
    }
    if (reader.fingerprint != table.fingerprint) {
      throw new SerDeException(
          "the rows were read with other settings than the table's. If the session sets a table"
              + " property, such as field.delim, set decant.default.<property> instead. If a"
              + " partition has properties of its own, this engine cannot apply them");
    }
    if (source == null) {
      readers = CellReader.of(table.schema.types);
    }
    source = reader;
    selected =
        IntStream.range(0, readers.length).filter(column -> reader.lanes[column] >= 0).toArray();
    fields = new Object[readers.length];
  }

  /** About how long the current row's text is. */
  public int textLength() {
    return source == null ? 0 : source.batch.textLength / Math.max(source.batch.rows, 1);
  }
}
