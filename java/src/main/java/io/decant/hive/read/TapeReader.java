package io.decant.hive.read;

import io.decant.bridge.Batch;
import io.decant.hive.table.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.serde2.objectinspector.StandardUnionObjectInspector.StandardUnion;

/** Builds one ARRAY, MAP, STRUCT or UNIONTYPE from a batch's tape. */
final class TapeReader {
  private final Batch batch;
  private int at;

  TapeReader(Batch batch, int at) {
    this.batch = batch;
    this.at = at;
  }

  Object nested(CellReader type) {
    CellReader[] items = type.items;
    int count = type.kind == Kind.STRUCT ? items.length : (int) batch.tape[at++];
    if (type.kind == Kind.UNION) {
      return new StandardUnion((byte) count, item(items[count]));
    }
    if (type.kind == Kind.MAP) {
      Map<Object, Object> map = new LinkedHashMap<>();
      for (int i = 0; i < count; i++) {
        map.put(item(items[0]), item(items[1]));
      }
      return map;
    }
    List<Object> list = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      list.add(item(items[type.kind == Kind.STRUCT ? i : 0]));
    }
    return list;
  }

  private Object item(CellReader type) {
    if (batch.tape[at++] == 0) {
      return null;
    }
    if (type.kind.isNested()) {
      return nested(type);
    }
    at += type.kind.cells();
    return type.readItem(batch, at - type.kind.cells());
  }
}
