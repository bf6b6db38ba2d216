package io.decant.hive.compat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFBridge;

/**
 * The functions that give the same answer wherever they run. Being deterministic is not enough:
 * {@code unix_timestamp} takes its zone from the session or the task, and Tez's planner has
 * neither. Tested on Hive 3.1 and 4.0.
 */
final class SteadyFunctions {
  private static final String PACKAGE =
      "org\\.apache\\.hadoop\\.hive\\.ql\\.udf\\.(generic\\.Generic)?UDF";

  private static final List<String> NAMES =
      Arrays.asList(
          "OP(And|Or|Not|Null|NotNull|Equal|NotEqual|EqualNS|NotEqualNS|LessThan|GreaterThan)",
          "OPEqualOr(LessThan|GreaterThan)|In|Between|If|When|Case|Coalesce|Nvl",
          "Like|RegExp|RegExpExtract|RegExpReplace|Replace|Instr|Locate|Length|Split|Index|Size",
          "Substr|SubstringIndex|Concat|ConcatWS|Lower|Upper|Trim|LTrim|RTrim|Reverse",
          "To(String|Integer|Long|Double|Date)|Date|Timestamp");

  private static final String CLASSES = PACKAGE + "(" + String.join("|", NAMES) + ")";

  private SteadyFunctions() {}

  static boolean include(ExprNodeGenericFuncDesc call, Configuration job) {
    GenericUDF function = call.getGenericUDF();
    String name =
        function instanceof GenericUDFBridge
            ? ((GenericUDFBridge) function).getUdfClassName()
            : function.getClass().getName();
    boolean hasOtherEngine =
        name.endsWith("RegExp") && job.getBoolean("hive.use.googleregex.engine", false);
    List<String> types =
        call.getChildren().stream().map(ExprNodeDesc::getTypeString).collect(Collectors.toList());
    // Even a comparison takes a zone, to make an instant of a text.
    boolean takesInstant = types.stream().anyMatch(type -> type.startsWith("timestamp with"));
    // A setting says whether a number counts seconds or milliseconds.
    boolean takesEpoch = name.endsWith("Timestamp") && !types.contains("string");
    return name.matches(CLASSES) && !hasOtherEngine && !takesInstant && !takesEpoch;
  }
}
