package io.decant.hive.read;

import io.decant.bridge.Batch;
import io.decant.hive.compat.Times;
import io.decant.hive.table.Kind;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.serde2.io.ByteWritable;
import org.apache.hadoop.hive.serde2.io.DoubleWritable;
import org.apache.hadoop.hive.serde2.io.HiveCharWritable;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.io.HiveVarcharWritable;
import org.apache.hadoop.hive.serde2.io.ShortWritable;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.typeinfo.CharTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.util.ReflectionUtils;

/** Turns the cells of one type into a writable of Hive's, which the next call overwrites. */
final class CellReader {
  final Kind kind;

  /** For a nested type, the readers of its items. */
  final CellReader[] items;

  private final TypeInfo type;
  private final int scale;
  private Object target;

  /** The items of a nested value cannot share a writable, so each takes the next of these. */
  private final List<Object> writables = new ArrayList<>();

  private int writablesInUse;
  private final Times times = Times.ofEngine();

  CellReader(TypeInfo type) {
    this.type = type;
    this.kind = Kind.of(type);
    this.items = kind.isNested() ? of(Kind.itemsOf(type)) : null;
    this.scale = Kind.scaleOf(type);
    this.target = kind.isNested() ? null : newWritable();
  }

  private Object newWritable() {
    return ReflectionUtils.newInstance(
        PrimitiveObjectInspectorUtils.getTypeEntryFromPrimitiveCategory(
                ((PrimitiveTypeInfo) type).getPrimitiveCategory())
            .primitiveWritableClass,
        null);
  }

  static CellReader[] of(List<TypeInfo> types) {
    return types.stream().map(CellReader::new).toArray(CellReader[]::new);
  }

  /** Reads one item of a nested value, which stands at this place on the tape. */
  Object readItem(Batch batch, int at) {
    if (writablesInUse == writables.size()) {
      writables.add(newWritable());
    }
    target = writables.get(writablesInUse++);
    return read(batch, batch.tape, at, 1);
  }

  private void freeWritables() {
    writablesInUse = 0;
    for (int i = 0; items != null && i < items.length; i++) {
      items[i].freeWritables();
    }
  }

  /**
   * A timestamp's nanoseconds lie {@code stride} cells further on. Only the commonest kinds are set
   * here, so that the method stays small enough to be inlined.
   */
  Object read(Batch batch, long[] cells, int at, int stride) {
    long cell = cells[at];
    if (kind == Kind.STRING) {
      ((Text) target).set(batch.bytes, Batch.start(cell), Batch.length(cell));
    } else if (kind == Kind.INT) {
      ((IntWritable) target).set((int) cell);
    } else if (kind == Kind.LONG) {
      ((LongWritable) target).set(cell);
    } else if (kind == Kind.DOUBLE) {
      ((DoubleWritable) target).set(Double.longBitsToDouble(cell));
    } else if (kind == Kind.BOOLEAN) {
      ((BooleanWritable) target).set(cell != 0);
    } else if (kind == Kind.DATE) {
      times.setDate(target, (int) cell);
    } else if (kind == Kind.DECIMAL) {
      ((HiveDecimalWritable) target).deserialize64(cell, scale);
    } else if (kind == Kind.TIMESTAMP) {
      times.setTimestamp(target, cell, (int) cells[at + stride]);
    } else {
      return readRarer(batch, cell);
    }
    return target;
  }

  private Object readRarer(Batch batch, long cell) {
    int start = Batch.start(cell);
    int length = Batch.length(cell);
    switch (kind) {
      case BYTE:
        ((ByteWritable) target).set((byte) cell);
        return target;
      case SHORT:
        ((ShortWritable) target).set((short) cell);
        return target;
      case FLOAT:
        ((FloatWritable) target).set((float) Double.longBitsToDouble(cell));
        return target;
      case WIDE_DECIMAL:
        ((HiveDecimalWritable) target).setFromBytes(batch.bytes, start, length);
        return target;
      case VARCHAR:
        ((HiveVarcharWritable) target).getTextValue().set(batch.bytes, start, length);
        return target;
      case CHAR:
        ((HiveCharWritable) target)
            .set(
                new String(batch.bytes, start, length, StandardCharsets.UTF_8),
                ((CharTypeInfo) type).getLength());
        return target;
      case BINARY:
        ((BytesWritable) target).set(batch.bytes, start, length);
        return target;
      default:
        freeWritables();
        return new TapeReader(batch, (int) cell).nested(this);
    }
  }
}
