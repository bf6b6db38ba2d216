package io.decant.hive.table;

import io.decant.bridge.Batch;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector.Category;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.hive.serde2.typeinfo.UnionTypeInfo;

/** Hive's types, as far as their cells in a batch differ. The names are Hive's own. */
public enum Kind {
  BOOLEAN,
  BYTE,
  SHORT,
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  DECIMAL,
  WIDE_DECIMAL,
  DATE,
  TIMESTAMP,
  STRING,
  VARCHAR,
  CHAR,
  BINARY,
  LIST,
  MAP,
  STRUCT,
  UNION;

  public static Kind of(TypeInfo type) {
    if (type instanceof DecimalTypeInfo
        && ((DecimalTypeInfo) type).precision() > Batch.NARROW_DECIMAL_DIGITS) {
      return WIDE_DECIMAL;
    }
    return valueOf(
        type.getCategory() == Category.PRIMITIVE
            ? ((PrimitiveTypeInfo) type).getPrimitiveCategory().name()
            : type.getCategory().name());
  }

  /** The types of a nested type's items. */
  public static List<TypeInfo> itemsOf(TypeInfo type) {
    switch (type.getCategory()) {
      case LIST:
        return Collections.singletonList(((ListTypeInfo) type).getListElementTypeInfo());
      case MAP:
        return Arrays.asList(
            ((MapTypeInfo) type).getMapKeyTypeInfo(), ((MapTypeInfo) type).getMapValueTypeInfo());
      case STRUCT:
        // The type's own getter returns an ArrayList in Hive 3 and a List in Hive 4.
        return ((StructObjectInspector)
                TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(type))
            .getAllStructFieldRefs().stream()
                .map(
                    field ->
                        TypeInfoUtils.getTypeInfoFromObjectInspector(
                            field.getFieldObjectInspector()))
                .collect(Collectors.toList());
      case UNION:
        return ((UnionTypeInfo) type).getAllUnionObjectTypeInfos();
      default:
        return Collections.emptyList();
    }
  }

  public static int scaleOf(TypeInfo type) {
    return type instanceof DecimalTypeInfo ? ((DecimalTypeInfo) type).scale() : 0;
  }

  /** How many a value takes on the tape. */
  public int cells() {
    return this == TIMESTAMP ? 2 : 1;
  }

  public boolean isNested() {
    return compareTo(LIST) >= 0;
  }
}
