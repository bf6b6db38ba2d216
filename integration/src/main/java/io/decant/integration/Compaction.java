package io.decant.integration;

import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.MetaStoreThread;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.txn.TxnDbUtil;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.hive.ql.txn.compactor.Cleaner;
import org.apache.hadoop.hive.ql.txn.compactor.Initiator;
import org.apache.hadoop.hive.ql.txn.compactor.Worker;

/** Hive 3's own compactor, one round at a time. */
final class Compaction {
  private Compaction() {}

  static void createTables() throws Exception {
    TxnDbUtil.prepDb(new HiveConf());
  }

  static void runOnce() throws MetaException {
    for (MetaStoreThread step :
        new MetaStoreThread[] {new Initiator(), new Worker(), new Cleaner()}) {
      // Apache's worker fails without a session and a query id (HIVE-21280). HDInsight's has them.
      HiveConf conf = new HiveConf();
      conf.set("hive.query.id", "compaction-" + System.nanoTime());
      conf.set("hive.execution.engine", "mr");
      SessionState.start(conf);
      step.setConf(conf);
      step.init(new AtomicBoolean(true), new AtomicBoolean());
      ((Runnable) step).run();
    }
  }
}
