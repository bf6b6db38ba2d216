package io.decant.hive;

import io.decant.hive.compat.StandInVectorizer;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.parse.AbstractSemanticAnalyzerHook;
import org.apache.hadoop.hive.ql.parse.HiveSemanticAnalyzerHookContext;
import org.apache.hadoop.hive.ql.parse.SemanticException;

/** As {@code hive.semantic.analyzer.hook}, it gives an ADD JAR session vectorized scans. */
public final class Vectorize extends AbstractSemanticAnalyzerHook {
  public Vectorize() {}

  @Override
  public void postAnalyze(
      HiveSemanticAnalyzerHookContext context, List<Task<? extends Serializable>> roots)
      throws SemanticException {
    Configuration conf = context.getConf();
    String format = DecantInputFormat.class.getName();
    boolean isExcluded =
        conf.getTrimmedStringCollection("hive.vectorized.input.format.excludes").contains(format);
    if (roots.isEmpty()
        || isExcluded
        || !conf.getBoolean("hive.vectorized.execution.enabled", false)) {
      return;
    }
    try {
      new StandInVectorizer(conf, format).vectorize(roots);
    } catch (IOException | LinkageError e) {
      throw new SemanticException(
          "Decant cannot vectorize on this engine (" + e + "). Unset hive.semantic.analyzer.hook",
          e);
    }
  }
}
