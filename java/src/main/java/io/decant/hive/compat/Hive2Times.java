package io.decant.hive.compat;

import java.sql.Date;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;

/**
 * Hive 2 has the types of {@code java.sql}, which count in the JVM's time zone and the Julian
 * calendar. Passing a value by its year, month, day and time keeps it what the file says.
 */
@SuppressWarnings("deprecation")
final class Hive2Times implements Times {
  private static final long YEAR_ONE = Date.valueOf("0001-01-01").getTime();

  @Override
  public void setDate(Object writable, int days) {
    ((org.apache.hadoop.hive.serde2.io.DateWritable) writable)
        .set(Date.valueOf(LocalDate.ofEpochDay(days)));
  }

  @Override
  public void setTimestamp(Object writable, long seconds, int nanos) {
    ((org.apache.hadoop.hive.serde2.io.TimestampWritable) writable)
        .set(Timestamp.valueOf(LocalDateTime.ofEpochSecond(seconds, nanos, ZoneOffset.UTC)));
  }

  @Override
  public long daysOf(Object date, PrimitiveObjectInspector inspector) {
    return fieldsOf(new Timestamp(((Date) inspector.getPrimitiveJavaObject(date)).getTime()))
        .toLocalDate()
        .toEpochDay();
  }

  @Override
  public long secondsOf(Object timestamp, PrimitiveObjectInspector inspector) {
    return fieldsOf((Timestamp) inspector.getPrimitiveJavaObject(timestamp))
        .toEpochSecond(ZoneOffset.UTC);
  }

  /** The JDK's own conversions drop the era. */
  private static LocalDateTime fieldsOf(Timestamp time) {
    int year = time.getYear() + 1900;
    return LocalDateTime.of(
        time.getTime() < YEAR_ONE ? 1 - year : year,
        time.getMonth() + 1,
        time.getDate(),
        time.getHours(),
        time.getMinutes(),
        time.getSeconds());
  }

  @Override
  public int nanosOf(Object timestamp, PrimitiveObjectInspector inspector) {
    return ((Timestamp) inspector.getPrimitiveJavaObject(timestamp)).getNanos();
  }
}
