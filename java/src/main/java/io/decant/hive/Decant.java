package io.decant.hive;

import io.decant.hive.create.TableMaker;
import java.util.Map;
import org.apache.hadoop.hive.metastore.HiveMetaHook;
import org.apache.hadoop.hive.ql.metadata.DefaultStorageHandler;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.serde2.AbstractSerDe;

/**
 * {@code STORED BY 'io.decant.hive.Decant'}: a short way to name Decant's three classes, which also
 * finds the columns if none are listed. What Hive stores is an ordinary table, since one with a
 * handler has no partitions or LOAD DATA.
 */
public final class Decant extends DefaultStorageHandler {
  public Decant() {}

  @Override
  public Class<? extends AbstractSerDe> getSerDeClass() {
    return DecantSerDe.class;
  }

  @Override
  public HiveMetaHook getMetaHook() {
    return new TableMaker(
        getConf(), DecantInputFormat.class.getName(), DecantOutputFormat.class.getName());
  }

  /**
   * Only CREATE TABLE AS writes through a handler, and it would leave a file behind and then fail.
   */
  @Override
  public void configureOutputJobProperties(TableDesc table, Map<String, String> jobProperties) {
    throw new IllegalArgumentException(
        "STORED BY Decant cannot be used with AS SELECT. Create the table with its columns, and"
            + " then INSERT");
  }
}
