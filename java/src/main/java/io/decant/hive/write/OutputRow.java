package io.decant.hive.write;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.io.Writable;

/** A row on its way from the SerDe to the output format, which formats whole batches. */
public final class OutputRow implements Writable {
  Object value;
  StructObjectInspector inspector;

  public OutputRow() {}

  public OutputRow holding(Object row, StructObjectInspector rowInspector) {
    value = row;
    inspector = rowInspector;
    return this;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    throw new IOException("DecantSerDe writes only through io.decant.hive.DecantOutputFormat");
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    write(null);
  }
}
