package io.decant.hive.write;

import io.decant.bridge.Batch;
import io.decant.hive.compat.Times;
import io.decant.hive.table.Kind;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.MapObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.UnionObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.BinaryObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.BooleanObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.ByteObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.DoubleObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.FloatObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.HiveCharObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.HiveDecimalObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.HiveVarcharObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.IntObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.LongObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.ShortObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.StringObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Text;

/** Turns Hive's values of one type into cells. */
final class CellWriter {
  private final Kind kind;
  private final int scale;
  private final ObjectInspector inspector;
  private final ObjectInspectorConverters.Converter converter;
  private final CellWriter[] items;
  private final Times times = Times.ofEngine();

  // The cells of the last primitive.
  private long cell;
  private long nanos;

  CellWriter(TypeInfo type, ObjectInspector given) {
    kind = Kind.of(type);
    scale = Kind.scaleOf(type);
    boolean fits = given.getTypeName().equalsIgnoreCase(type.getTypeName());
    inspector = fits ? given : TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(type);
    converter = fits ? null : ObjectInspectorConverters.getConverter(given, inspector);
    List<TypeInfo> itemTypes = Kind.itemsOf(type);
    items = new CellWriter[itemTypes.size()];
    for (int i = 0; i < items.length; i++) {
      items[i] = new CellWriter(itemTypes.get(i), itemInspector(i));
    }
  }

  private ObjectInspector itemInspector(int item) {
    switch (kind) {
      case LIST:
        return ((ListObjectInspector) inspector).getListElementObjectInspector();
      case MAP:
        MapObjectInspector map = (MapObjectInspector) inspector;
        return item == 0 ? map.getMapKeyObjectInspector() : map.getMapValueObjectInspector();
      case STRUCT:
        return ((StructObjectInspector) inspector)
            .getAllStructFieldRefs()
            .get(item)
            .getFieldObjectInspector();
      default:
        return ((UnionObjectInspector) inspector).getObjectInspectors().get(item);
    }
  }

  void write(Object given, Batch batch, int at) {
    Object value = converter == null || given == null ? given : converter.convert(given);
    int tapeStart = batch.tapeCount;
    boolean isSet =
        value != null && (items.length > 0 ? nested(value, batch) : primitive(value, batch));
    batch.nulls[at] = !isSet;
    batch.cells[at] = items.length > 0 ? tapeStart : cell;
    if (kind == Kind.TIMESTAMP) {
      batch.cells[at + batch.stride] = nanos;
    }
  }

  /** False if the inspector finds the value to be NULL after all. */
  private boolean primitive(Object value, Batch batch) {
    switch (kind) {
      case BOOLEAN:
        return set(((BooleanObjectInspector) inspector).get(value) ? 1 : 0);
      case BYTE:
        return set(((ByteObjectInspector) inspector).get(value));
      case SHORT:
        return set(((ShortObjectInspector) inspector).get(value));
      case INT:
        return set(((IntObjectInspector) inspector).get(value));
      case LONG:
        return set(((LongObjectInspector) inspector).get(value));
      case FLOAT:
        return set(Double.doubleToRawLongBits(((FloatObjectInspector) inspector).get(value)));
      case DOUBLE:
        return set(Double.doubleToRawLongBits(((DoubleObjectInspector) inspector).get(value)));
      case DATE:
        return set(times.daysOf(value, (PrimitiveObjectInspector) inspector));
      case TIMESTAMP:
        nanos = times.nanosOf(value, (PrimitiveObjectInspector) inspector);
        return set(times.secondsOf(value, (PrimitiveObjectInspector) inspector));
      case STRING:
        return set(((StringObjectInspector) inspector).getPrimitiveWritableObject(value), batch);
      case VARCHAR:
        return set(
            ((HiveVarcharObjectInspector) inspector)
                .getPrimitiveWritableObject(value)
                .getTextValue(),
            batch);
      case CHAR:
        return set(
            ((HiveCharObjectInspector) inspector)
                .getPrimitiveWritableObject(value)
                .getPaddedValue(),
            batch);
      case BINARY:
        BytesWritable binary =
            ((BinaryObjectInspector) inspector).getPrimitiveWritableObject(value);
        return set(batch.addBytes(binary.getBytes(), binary.getLength()));
      default:
        HiveDecimalWritable decimal =
            ((HiveDecimalObjectInspector) inspector).getPrimitiveWritableObject(value);
        if (decimal == null || kind == Kind.DECIMAL) {
          return decimal != null && set(decimal.serialize64(scale));
        }
        byte[] digits =
            decimal.getHiveDecimal().toFormatString(scale).getBytes(StandardCharsets.US_ASCII);
        return set(batch.addBytes(digits, digits.length));
    }
  }

  private boolean set(long value) {
    cell = value;
    return true;
  }

  private boolean set(Text text, Batch batch) {
    return set(batch.addBytes(text.getBytes(), text.getLength()));
  }

  private boolean nested(Object value, Batch batch) {
    if (kind == Kind.LIST) {
      List<?> list = ((ListObjectInspector) inspector).getList(value);
      if (list == null) {
        return false;
      }
      batch.addToTape(list.size());
      list.forEach(element -> items[0].item(element, batch));
    } else if (kind == Kind.MAP) {
      Map<?, ?> map = ((MapObjectInspector) inspector).getMap(value);
      if (map == null) {
        return false;
      }
      batch.addToTape(map.size());
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        items[0].item(entry.getKey(), batch);
        items[1].item(entry.getValue(), batch);
      }
    } else if (kind == Kind.STRUCT) {
      StructObjectInspector struct = (StructObjectInspector) inspector;
      List<? extends StructField> fields = struct.getAllStructFieldRefs();
      for (int i = 0; i < items.length; i++) {
        items[i].item(struct.getStructFieldData(value, fields.get(i)), batch);
      }
    } else {
      UnionObjectInspector union = (UnionObjectInspector) inspector;
      batch.addToTape(union.getTag(value));
      items[union.getTag(value)].item(union.getField(value), batch);
    }
    return true;
  }

  private void item(Object value, Batch batch) {
    int flag = batch.tapeCount;
    batch.addToTape(0);
    if (value != null && (items.length > 0 ? nested(value, batch) : primitive(value, batch))) {
      batch.tape[flag] = 1;
      for (int lane = 0; items.length == 0 && lane < kind.cells(); lane++) {
        batch.addToTape(lane == 0 ? cell : nanos);
      }
    }
  }
}
