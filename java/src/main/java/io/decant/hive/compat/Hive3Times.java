package io.decant.hive.compat;

import java.nio.ByteBuffer;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.serde2.io.DateWritableV2;
import org.apache.hadoop.hive.serde2.io.TimestampWritableV2;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;

/** Hive 3 and 4 count days and seconds as we do, with no time zone. */
final class Hive3Times implements Times {
  private final ByteBuffer packed = ByteBuffer.allocate(Integer.BYTES);

  @Override
  public void setDate(Object writable, int days) {
    ((DateWritableV2) writable).set(days);
  }

  @Override
  public void setTimestamp(Object writable, long seconds, int nanos) {
    if (nanos == 0 && seconds >= 0 && seconds <= Integer.MAX_VALUE) {
      // The writable's own binary form spares a calendar calculation that may never be needed.
      ((TimestampWritableV2) writable).set(packed.putInt(0, (int) seconds).array(), 0);
    } else {
      ((TimestampWritableV2) writable).set(Timestamp.ofEpochSecond(seconds, nanos));
    }
  }

  @Override
  public long daysOf(Object date, PrimitiveObjectInspector inspector) {
    return ((DateWritableV2) inspector.getPrimitiveWritableObject(date)).getDays();
  }

  @Override
  public long secondsOf(Object timestamp, PrimitiveObjectInspector inspector) {
    return ((TimestampWritableV2) inspector.getPrimitiveWritableObject(timestamp)).getSeconds();
  }

  @Override
  public int nanosOf(Object timestamp, PrimitiveObjectInspector inspector) {
    return ((TimestampWritableV2) inspector.getPrimitiveWritableObject(timestamp)).getNanos();
  }
}
