package io.decant.hive.compat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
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
 * Tries a query's conditions on {@code decant_file} and {@code decant_member} before what they
 * exclude is opened. Hive filters the rows again, so it is enough to catch some. A task's plan has
 * the filter, and a fetch's job has it under {@code hive.optimize.index.filter} ({@code
 * HiveInputFormat.pushFilters}). Tested on Hive 3.1 and 4.0.
 */
public final class FileFilters {
  private static final String FILE = "decant_file";
  public static final String MEMBER = "decant_member";
  private static final List<String> COLUMNS = Arrays.asList(FILE, MEMBER);

  private final QueryPlan plan;
  private final Configuration job;
  private final ExprNodeDesc ofFetch;
  private final Map<ExprNodeDesc, List<Condition>> compiled = new IdentityHashMap<>();

  public FileFilters(QueryPlan plan, Configuration job) {
    this.plan = plan;
    this.job = job;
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
    return conditionsOf(file).stream()
        .allMatch(condition -> condition.needsMember || condition.holds(file, null));
  }

  /** Null if no condition is on members. */
  public Predicate<String> ofMembers(Path file) throws IOException {
    List<Condition> conditions = conditionsOf(file);
    if (conditions.stream().noneMatch(condition -> condition.needsMember)) {
      return null;
    }
    return member -> conditions.stream().allMatch(condition -> condition.holds(file, member));
  }

  private List<Condition> conditionsOf(Path file) throws IOException {
    ExprNodeDesc filter = plan.exists() ? plan.filterOf(file) : ofFetch;
    return filter == null
        ? Collections.emptyList()
        : compiled.computeIfAbsent(filter, this::compile);
  }

  private List<Condition> compile(ExprNodeDesc filter) {
    List<Condition> conditions = new ArrayList<>();
    if (FunctionRegistry.isOpAnd(filter)) {
      filter.getChildren().forEach(part -> conditions.addAll(compile(part)));
    } else if (needsOnlyPaths(filter) && filter.getCols() != null && !filter.getCols().isEmpty()) {
      conditions.add(new Condition(filter));
    }
    return conditions;
  }

  private boolean needsOnlyPaths(ExprNodeDesc node) {
    if (node instanceof ExprNodeGenericFuncDesc) {
      return SteadyFunctions.include((ExprNodeGenericFuncDesc) node, job)
          && node.getChildren().stream().allMatch(this::needsOnlyPaths);
    }
    boolean isOurs =
        node instanceof ExprNodeColumnDesc
            && !((ExprNodeColumnDesc) node).getIsPartitionColOrVirtualCol();
    return node instanceof ExprNodeConstantDesc
        || isOurs && COLUMNS.contains(((ExprNodeColumnDesc) node).getColumn());
  }

  private static final class Condition {
    final boolean needsMember;
    private final ExprNodeDesc expression;
    private ExprNodeEvaluator<?> evaluator;
    private PrimitiveObjectInspector result;

    Condition(ExprNodeDesc expression) {
      // A copy, because an operator may be running the plan's own functions.
      this.expression = expression.clone();
      needsMember = expression.getCols().contains(MEMBER);
    }

    /** A condition that fails here is left to Hive, which may never come to try it. */
    boolean holds(Path file, String member) {
      try {
        if (result == null) {
          prepare();
        }
        Object[] row = {new Text(file.toString()), member == null ? null : new Text(member)};
        return Boolean.TRUE.equals(result.getPrimitiveJavaObject(evaluator.evaluate(row)));
      } catch (HiveException | RuntimeException e) {
        return true;
      }
    }

    private void prepare() throws HiveException {
      ObjectInspector text = PrimitiveObjectInspectorFactory.writableStringObjectInspector;
      ObjectInspector row =
          ObjectInspectorFactory.getStandardStructObjectInspector(
              COLUMNS, Arrays.asList(text, text));
      evaluator = ExprNodeEvaluatorFactory.get(expression);
      result = (PrimitiveObjectInspector) evaluator.initialize(row);
    }
  }
}
