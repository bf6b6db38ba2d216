package io.decant.hive.table;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** A table's data columns. */
public final class Schema {
  public final List<String> names = new ArrayList<>();
  public final List<TypeInfo> types = new ArrayList<>();

  private Schema() {}

  /** The columns that the properties list, up to the first of the {@code others}. */
  public static Schema of(UnaryOperator<String> table, Set<String> others) throws IOException {
    Schema schema = new Schema();
    String listed = table.apply("columns");
    if (listed == null || listed.isEmpty() || table.apply("columns.types") == null) {
      return schema;
    }
    String delimiter = table.apply("column.name.delimiter");
    String[] names =
        listed
            .toLowerCase(Locale.ROOT)
            .split(
                Pattern.quote(delimiter != null && listed.contains(delimiter) ? delimiter : ","));
    List<TypeInfo> types = TypeInfoUtils.getTypeInfosFromTypeString(table.apply("columns.types"));
    if (types.size() == 1) {
      names = new String[] {listed.toLowerCase(Locale.ROOT)};
    }
    if (names.length > types.size()) {
      throw new IOException(
          "this engine does not tell where a column's name with a comma ends. Rename the column,"
              + " and set decant.column.<name>.header to its header text");
    }
    for (int i = 0; i < names.length && !others.contains(names[i]); i++) {
      schema.names.add(names[i]);
      // A bare NULL in a query that is written to a directory has no type.
      schema.types.add(
          types.get(i).equals(TypeInfoFactory.voidTypeInfo)
              ? TypeInfoFactory.stringTypeInfo
              : types.get(i));
    }
    return schema;
  }

  public static Schema ofOneString(String name) {
    Schema schema = new Schema();
    schema.names.add(name);
    schema.types.add(TypeInfoFactory.stringTypeInfo);
    return schema;
  }

  public int size() {
    return names.size();
  }

  /**
   * In lower case, since engines keep the case of a STRUCT's fields in some places and not in
   * others.
   */
  String columnList() {
    StringJoiner list = new StringJoiner(",");
    for (int i = 0; i < size(); i++) {
      list.add(
          "`"
              + names.get(i).replace("`", "``")
              + "` "
              + types.get(i).getTypeName().toLowerCase(Locale.ROOT));
    }
    return list.toString();
  }
}
