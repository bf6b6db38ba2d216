package io.decant.hive.compat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluator;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluatorFactory;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.exec.SerializationUtilities;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.Text;

/**
 * Tries a query's conditions on {@code decant_file} before any file is opened. Hive filters the
 * rows again, so it is enough to catch some. A task's plan has the filter, and a fetch's job has it
 * under {@code hive.optimize.index.filter} ({@code HiveInputFormat.pushFilters}). Tested on Hive
 * 3.1.
 */
public final class FileFilters {
  private static final String COLUMN = "decant_file";

  private final QueryPlan plan;
  private final ExprNodeDesc ofFetch;
  private final Map<ExprNodeDesc, List<Predicate<Path>>> compiled = new IdentityHashMap<>();

  public FileFilters(QueryPlan plan, Configuration job) {
    this.plan = plan;
    String serialized = job.getRaw(TableScanDesc.FILTER_EXPR_CONF_STR);
    SessionState session = SessionState.get();
    // A value that the session has SET is no filter of Hive's, and must not be deserialized.
    boolean isHives =
        serialized != null
            && session != null
            && session.getConf().getRaw(TableScanDesc.FILTER_EXPR_CONF_STR) == null;
    ofFetch =
        isHives && !plan.exists() ? SerializationUtilities.deserializeExpression(serialized) : null;
  }

  public boolean accept(Path file) throws IOException {
    ExprNodeDesc filter = plan.exists() ? plan.filterOf(file) : ofFetch;
    return filter == null
        || compiled.computeIfAbsent(filter, FileFilters::compile).stream()
            .allMatch(condition -> condition.test(file));
  }

  private static List<Predicate<Path>> compile(ExprNodeDesc filter) {
    List<Predicate<Path>> conditions = new ArrayList<>();
    if (FunctionRegistry.isOpAnd(filter)) {
      filter.getChildren().forEach(part -> conditions.addAll(compile(part)));
    } else if (needsOnlyTheFile(filter)
        && filter.getCols() != null
        && !filter.getCols().isEmpty()) {
      conditions.add(evaluator(filter));
    }
    return conditions;
  }

  private static boolean needsOnlyTheFile(ExprNodeDesc node) {
    if (node instanceof ExprNodeGenericFuncDesc) {
      boolean isSteady =
          FunctionRegistry.isDeterministic(((ExprNodeGenericFuncDesc) node).getGenericUDF());
      return isSteady && node.getChildren().stream().allMatch(FileFilters::needsOnlyTheFile);
    }
    boolean isOurs =
        node instanceof ExprNodeColumnDesc
            && !((ExprNodeColumnDesc) node).getIsPartitionColOrVirtualCol();
    return node instanceof ExprNodeConstantDesc
        || isOurs && ((ExprNodeColumnDesc) node).getColumn().equals(COLUMN);
  }

  /** A condition that fails here is left to Hive, which may never come to try it. */
  private static Predicate<Path> evaluator(ExprNodeDesc condition) {
    try {
      ExprNodeEvaluator<?> evaluator = ExprNodeEvaluatorFactory.get(condition);
      ObjectInspector row =
          ObjectInspectorFactory.getStandardStructObjectInspector(
              Collections.singletonList(COLUMN),
              Collections.singletonList(
                  PrimitiveObjectInspectorFactory.writableStringObjectInspector));
      PrimitiveObjectInspector result = (PrimitiveObjectInspector) evaluator.initialize(row);
      return file -> holds(evaluator, result, file);
    } catch (HiveException | RuntimeException e) {
      return file -> true;
    }
  }

  private static boolean holds(
      ExprNodeEvaluator<?> evaluator, PrimitiveObjectInspector result, Path file) {
    try {
      return Boolean.TRUE.equals(
          result.getPrimitiveJavaObject(
              evaluator.evaluate(new Object[] {new Text(file.toString())})));
    } catch (HiveException | RuntimeException e) {
      return true;
    }
  }
}
