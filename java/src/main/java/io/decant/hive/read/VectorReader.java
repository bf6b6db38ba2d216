package io.decant.hive.read;

import io.decant.bridge.Batch;
import io.decant.hive.table.Kind;
import io.decant.hive.table.Schema;
import io.decant.hive.table.TableSettings;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorAssignRow;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatchCtx;
import org.apache.hadoop.hive.ql.exec.vector.expressions.StringExpr;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;

/** Fills Hive's vectors straight from the native batch. */
public final class VectorReader extends SplitReader<NullWritable, Writable> {
  private final VectorizedRowBatchCtx context;
  private final Object[] partitionValues;
  private final CellReader[] columns;
  private final VectorAssignRow objects = new VectorAssignRow();

  public VectorReader(DecantSplit split, TableSettings table, JobConf job, Reporter reporter)
      throws IOException {
    super(split, table.spec(), projection(table.schema.size(), job), job, reporter);
    Schema schema = table.schema;
    context = Utilities.getVectorizedRowBatchCtx(job);
    partitionValues = new Object[context.getPartitionColumnCount()];
    if (partitionValues.length > 0) {
      VectorizedRowBatchCtx.getPartitionValues(context, job, split, partitionValues);
    }
    columns = CellReader.of(schema.types);
    try {
      objects.init(schema.types.stream().map(TypeInfo::getTypeName).collect(Collectors.toList()));
    } catch (HiveException e) {
      throw new IOException(e);
    }
  }

  private static boolean[] projection(int columns, JobConf job) {
    int[] needed = Utilities.getVectorizedRowBatchCtx(job).getDataColumnNums();
    boolean[] selected = new boolean[columns];
    Arrays.fill(selected, needed == null);
    for (int i = 0; needed != null && i < needed.length; i++) {
      selected[needed[i]] = true;
    }
    return selected;
  }

  @Override
  public boolean next(NullWritable key, Writable value) throws IOException {
    VectorizedRowBatch target = (VectorizedRowBatch) value;
    target.reset();
    if (!readBatch(Math.min(BATCH_ROWS, target.getMaxSize()))) {
      return false;
    }
    for (int column = 0; column < columns.length; column++) {
      if (lanes[column] >= 0) {
        fill(target, column, lanes[column] * batch.stride, batch.rows);
      }
    }
    moveOn(batch.rows);
    // Tez reuses one batch for all the splits of a group, whatever their partitions.
    context.addPartitionColsToBatch(target, partitionValues);
    target.size = batch.rows;
    return true;
  }

  private void fill(VectorizedRowBatch target, int column, int from, int rows) {
    ColumnVector vector = target.cols[column];
    long[] cells = batch.cells;
    if (vector instanceof LongColumnVector) {
      System.arraycopy(cells, from, ((LongColumnVector) vector).vector, 0, rows);
    } else if (vector instanceof DoubleColumnVector) {
      double[] values = ((DoubleColumnVector) vector).vector;
      for (int row = 0; row < rows; row++) {
        values[row] = Double.longBitsToDouble(cells[from + row]);
      }
    } else if (vector instanceof BytesColumnVector) {
      fillBytes((BytesColumnVector) vector, columns[column].kind == Kind.CHAR, from, rows);
    } else if (columns[column].kind == Kind.DECIMAL) {
      HiveDecimalWritable[] values = ((DecimalColumnVector) vector).vector;
      int scale = ((DecimalColumnVector) vector).scale;
      for (int row = 0; row < rows; row++) {
        values[row].deserialize64(cells[from + row], scale);
      }
    } else if (vector instanceof TimestampColumnVector) {
      TimestampColumnVector timestamps = (TimestampColumnVector) vector;
      for (int row = 0; row < rows; row++) {
        timestamps.nanos[row] = (int) cells[from + batch.stride + row];
        timestamps.time[row] = cells[from + row] * 1000 + timestamps.nanos[row] / 1_000_000;
      }
    } else {
      for (int row = 0; row < rows; row++) {
        if (!batch.nulls[from + row]) {
          objects.assignRowColumn(
              target, row, column, columns[column].read(batch, cells, from + row, batch.stride));
        }
      }
    }
    boolean hasNulls = false;
    for (int row = 0; row < rows; row++) {
      hasNulls |= batch.nulls[from + row];
    }
    System.arraycopy(batch.nulls, from, vector.isNull, 0, rows);
    vector.noNulls = !hasNulls;
  }

  private void fillBytes(BytesColumnVector vector, boolean isPadded, int from, int rows) {
    Arrays.fill(vector.vector, 0, rows, batch.bytes);
    for (int row = 0; row < rows; row++) {
      vector.start[row] = Batch.start(batch.cells[from + row]);
      vector.length[row] = Batch.length(batch.cells[from + row]);
    }
    for (int row = 0; isPadded && row < rows; row++) {
      vector.length[row] = StringExpr.rightTrim(batch.bytes, vector.start[row], vector.length[row]);
    }
  }

  @Override
  public NullWritable createKey() {
    return NullWritable.get();
  }

  @Override
  public Writable createValue() {
    return context.createVectorizedRowBatch();
  }
}
