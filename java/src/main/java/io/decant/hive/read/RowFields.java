package io.decant.hive.read;

import io.decant.bridge.Batch;
import io.decant.hive.table.TableSettings;
import java.io.IOException;
import java.util.Properties;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.serde2.SerDeException;

/**
 * The SerDe's half of reading: it turns a reader's current row into Hive's objects, which the next
 * row overwrites.
 */
public final class RowFields {
  private final TableSettings table;
  private final Properties partition;
  private CellReader[] readers;
  private RowReader source;
  private int[] selected;
  private Object[] fields;

  /** The partition may be null. */
  public RowFields(TableSettings table, Properties partition) {
    this.table = table;
    this.partition = partition;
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
          "the rows were read with other settings than the table's: the session or hive-site.xml"
              + " sets a table property, such as field.delim or decant.on.error. Set"
              + " decant.default.<property> instead");
    }
    if (source == null) {
      checkPartition();
      readers = CellReader.of(table.schema.types);
    }
    source = reader;
    selected =
        IntStream.range(0, readers.length).filter(column -> reader.lanes[column] >= 0).toArray();
    fields = new Object[readers.length];
  }

  private void checkPartition() throws SerDeException {
    try {
      if (partition != null) {
        table.checkPartition(partition);
      }
    } catch (IOException e) {
      throw new SerDeException(e.getMessage());
    }
  }

  /** About how long the current row's text is. */
  public int textLength() {
    return source == null ? 0 : source.batch.textLength / Math.max(source.batch.rows, 1);
  }
}
