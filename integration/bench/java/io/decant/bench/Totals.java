package io.decant.bench;

import java.util.Arrays;
import java.util.stream.LongStream;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.BooleanObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.DateObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.DoubleObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.HiveDecimalObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.IntObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.LongObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.StringObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.TimestampObjectInspector;

/**
 * Touches every selected value, the same way for every contender, and sums it as make_data.py does.
 */
final class Totals {
  private static final int COLUMNS = 12;

  private final int[] columns;
  private final StructObjectInspector row;
  private final long[] sums = new long[COLUMNS];
  private long rows;

  /** Null where the column is not selected. */
  private final StructField[] fields = new StructField[COLUMNS];

  private final ObjectInspector[] inspectors = new ObjectInspector[COLUMNS];

  Totals(int[] columns, StructObjectInspector row) {
    this.columns = columns;
    this.row = row;
    for (int column : columns) {
      fields[column] = row.getAllStructFieldRefs().get(column);
      inspectors[column] = fields[column].getFieldObjectInspector();
    }
  }

  /** The number of rows, then each selected column's total. */
  long[] result() {
    return LongStream.concat(
            LongStream.of(rows), Arrays.stream(columns).mapToLong(column -> sums[column]))
        .toArray();
  }

  /** Spelt out, so that each call sees one class and the sums cost as little as they can. */
  void addRow(Object data) {
    rows++;
    sums[0] += fields[0] == null ? 0 : ((LongObjectInspector) inspectors[0]).get(value(data, 0));
    sums[1] += integer(data, 1);
    sums[2] +=
        fields[2] == null
            ? 0
            : ((DateObjectInspector) inspectors[2])
                .getPrimitiveWritableObject(value(data, 2))
                .getDays();
    sums[3] +=
        fields[3] == null
            ? 0
            : ((TimestampObjectInspector) inspectors[3])
                .getPrimitiveWritableObject(value(data, 3))
                .getSeconds();
    sums[4] += length(data, 4);
    sums[5] += length(data, 5);
    sums[6] += length(data, 6);
    sums[7] += integer(data, 7);
    sums[8] +=
        fields[8] == null
            ? 0
            : ((HiveDecimalObjectInspector) inspectors[8])
                .getPrimitiveWritableObject(value(data, 8))
                .serialize64(2);
    sums[9] +=
        fields[9] == null ? 0 : grams(((DoubleObjectInspector) inspectors[9]).get(value(data, 9)));
    sums[10] +=
        fields[10] != null && ((BooleanObjectInspector) inspectors[10]).get(value(data, 10))
            ? 1
            : 0;
    sums[11] += length(data, 11);
  }

  /** For OpenCSVSerde, which has no other type. */
  void addStrings(Object data) {
    rows++;
    for (int column : columns) {
      sums[column] +=
          ((StringObjectInspector) inspectors[column])
              .getPrimitiveJavaObject(value(data, column))
              .length();
    }
  }

  private Object value(Object data, int column) {
    return row.getStructFieldData(data, fields[column]);
  }

  private int integer(Object data, int column) {
    return fields[column] == null
        ? 0
        : ((IntObjectInspector) inspectors[column]).get(value(data, column));
  }

  private int length(Object data, int column) {
    return fields[column] == null
        ? 0
        : ((StringObjectInspector) inspectors[column])
            .getPrimitiveWritableObject(value(data, column))
            .getLength();
  }

  private static long grams(double kilograms) {
    return (long) (kilograms * 1000 + 0.5);
  }

  void addBatch(VectorizedRowBatch batch) {
    rows += batch.size;
    for (int column : columns) {
      sums[column] += sum(batch.cols[column], batch.size);
    }
  }

  private static long sum(ColumnVector vector, int size) {
    long sum = 0;
    for (int i = 0; vector instanceof LongColumnVector && i < size; i++) {
      sum += ((LongColumnVector) vector).vector[i];
    }
    for (int i = 0; vector instanceof DecimalColumnVector && i < size; i++) {
      sum += ((DecimalColumnVector) vector).vector[i].serialize64(2);
    }
    for (int i = 0; vector instanceof DoubleColumnVector && i < size; i++) {
      sum += grams(((DoubleColumnVector) vector).vector[i]);
    }
    for (int i = 0; vector instanceof TimestampColumnVector && i < size; i++) {
      sum += ((TimestampColumnVector) vector).time[i] / 1000;
    }
    for (int i = 0; vector instanceof BytesColumnVector && i < size; i++) {
      sum += ((BytesColumnVector) vector).length[i];
    }
    return sum;
  }
}
