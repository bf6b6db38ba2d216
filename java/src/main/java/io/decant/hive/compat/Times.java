package io.decant.hive.compat;

import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;

/**
 * Dates and timestamps, whose classes changed in Hive 3. Spark has Hive 2 inside. Tested on Hive
 * 2.3, 3.1 and 4.0.
 */
public interface Times {
  static Times ofEngine() {
    Class<?> date =
        PrimitiveObjectInspectorFactory.writableDateObjectInspector.getJavaPrimitiveClass();
    return date == java.sql.Date.class ? new Hive2Times() : new Hive3Times();
  }

  void setDate(Object writable, int days);

  void setTimestamp(Object writable, long seconds, int nanos);

  long daysOf(Object date, PrimitiveObjectInspector inspector);

  long secondsOf(Object timestamp, PrimitiveObjectInspector inspector);

  int nanosOf(Object timestamp, PrimitiveObjectInspector inspector);
}
