package io.decant.hive.read;

import java.io.DataInput;
import java.io.DataOutput;
import org.apache.hadoop.io.Writable;

/**
 * Stands for a reader's current row, on its way from the input format to the SerDe. It holds no
 * values, so Hive's copies of it cost nothing, and one that has really been serialized is no row.
 */
public final class DecantRow implements Writable {
  RowReader reader;

  public DecantRow() {}

  @Override
  public void write(DataOutput out) {}

  @Override
  public void readFields(DataInput in) {}
}
