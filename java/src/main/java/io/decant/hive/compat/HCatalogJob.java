package io.decant.hive.compat;

import io.decant.hive.table.TableSettings;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hive.hcatalog.common.HCatConstants;
import org.apache.hive.hcatalog.common.HCatUtil;
import org.apache.hive.hcatalog.mapreduce.HCatTableInfo;
import org.apache.hive.hcatalog.mapreduce.InputJobInfo;
import org.apache.hive.hcatalog.mapreduce.PartInfo;

/**
 * The table that a job reads through HCatalog, as Pig does. HCatalog copies none of its properties
 * into the job, and gives the SerDe a set with defaults of its own mixed in ({@code
 * InternalUtil.initializeDeserializer}). Tested on Hive 3.1.
 */
public final class HCatalogJob {
  private HCatalogJob() {}

  /**
   * The job's description is a serialized Java object, and a user of HiveServer2 could SET any
   * such. So it counts only where HCatalog, which has deserialized it already, is our caller. This
   * loads none of its classes.
   */
  public static boolean isIn(Configuration conf) {
    return conf != null
        && conf.getRaw(HCatConstants.HCAT_KEY_JOB_INFO) != null
        && Callers.include(
            frame -> frame.getClassName().startsWith("org.apache.hive.hcatalog.mapreduce."));
  }

  /** Whether the job's table is the one that a SerDe was given. Pig can have several in hand. */
  public static boolean reads(Configuration conf, Properties table) throws IOException {
    if (!isIn(conf)) {
      return false;
    }
    InputJobInfo info = infoOf(conf);
    return (info.getDatabaseName() + "." + info.getTableName()).equals(table.getProperty("name"));
  }

  public static TableSettings settings(Configuration conf) throws IOException {
    InputJobInfo info = infoOf(conf);
    Table table = tableOf(info.getTableInfo());
    TableSettings settings = TableSettings.of(table, conf);
    for (int i = 0; table.getPartitionKeysSize() > 0 && i < info.getPartitions().size(); i++) {
      PartInfo partition = info.getPartitions().get(i);
      Properties own = new Properties();
      own.putAll(partition.getInputStorageHandlerProperties());
      own.put("location", partition.getLocation());
      settings.checkPartition(own);
    }
    return settings;
  }

  /** In the public set of properties, SERDEPROPERTIES win a clash. In Hive, TBLPROPERTIES do. */
  private static Table tableOf(HCatTableInfo info) throws IOException {
    try {
      Method getter = HCatTableInfo.class.getDeclaredMethod("getTable");
      getter.setAccessible(true);
      return (Table) getter.invoke(info);
    } catch (ReflectiveOperationException e) {
      throw new IOException("Decant cannot find the table in this version of HCatalog", e);
    }
  }

  private static InputJobInfo infoOf(Configuration conf) throws IOException {
    Object info = HCatUtil.deserialize(conf.getRaw(HCatConstants.HCAT_KEY_JOB_INFO));
    // Hive 4 keeps a list, whose last entry is the current one.
    return (InputJobInfo)
        (info instanceof List ? ((List<?>) info).get(((List<?>) info).size() - 1) : info);
  }
}
