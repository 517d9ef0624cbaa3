package io.logmill.transform;

import static java.util.Objects.requireNonNull;

import dev.cel.bundle.Cel;
import dev.cel.bundle.CelBuilder;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelIssue;
import dev.cel.common.CelOptions;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.navigation.CelNavigableAst;
import dev.cel.common.navigation.CelNavigableExpr;
import dev.cel.common.types.CelType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.values.NullValue;
import dev.cel.extensions.CelExtensions;
import dev.cel.parser.CelMacro;
import dev.cel.parser.CelMacroExprFactory;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelFunctionOverload;
import io.logmill.api.ScalarFunction;
import io.logmill.config.CheckedFunction;
import io.logmill.config.Plugins;
import io.logmill.row.DataType;
import io.logmill.row.DataType.Kind;
import io.logmill.transform.builtin.BuiltIns;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compiles expressions with CEL, which picks an overload by exact types and has no variable arguments. Each call of a Logmill
 * function is therefore declared as a function of its own. Calls are declared from the innermost outwards, once CEL's checker has
 * found the types of their arguments.
 */
@SuppressWarnings(
        "Immutable") // CEL asks for annotated types. What its callbacks see does not change once it is compiled.
final class ExpressionCompiler {
    private static final CelOptions OPTIONS = CelOptions.current()
            .enableHeterogeneousNumericComparisons(true)
            .comprehensionMaxIterations(100_000)
            .build();

    private final Function<String, Optional<DataType>> types;
    private final Map<String, ScalarFunction> functions = new TreeMap<>();
    /** By the names that they have for CEL, inner calls first. */
    private final Map<String, Call> calls = new LinkedHashMap<>();

    private final Map<String, DataType> variables = new HashMap<>();

    private static final class Call {
        final ScalarFunction function;
        final List<CelExpr> arguments;
        boolean keepsDigits;

        @Nullable
        Overload overload;

        CelFunctionOverload body = values -> NullValue.NULL_VALUE;

        Call(ScalarFunction function, List<CelExpr> arguments) {
            this.function = function;
            this.arguments = arguments;
        }

        boolean givesText() {
            return keepsDigits && overload != null && overload.result() == Kind.DECIMAL;
        }

        CelType resultType() {
            return overload == null ? SimpleType.DYN : CelValues.typeOf(givesText() ? Kind.STRING : overload.result());
        }
    }

    ExpressionCompiler(Function<String, Optional<DataType>> types, Plugins plugins) {
        this.types = types;
        BuiltIns.FUNCTIONS.forEach(function -> functions.put(function.name(), function));
        plugins.functions().values().forEach(function -> functions.put(function.name(), function));
    }

    Expression compile(String text) {
        try {
            List<CelMacro> renamers = functions.values().stream()
                    .map(function -> CelMacro.newGlobalVarArgMacro(
                            function.name(),
                            (factory, target, arguments) -> Optional.of(rename(function, arguments, factory))))
                    .toList();
            CelAbstractSyntaxTree parsed = NullTests.allowFor(
                    name -> types.apply(name).filter(DataType::isCollection).isPresent(),
                    environment().addMacros(renamers).build().parse(text).getAst());
            Optional<String> decimal = nameAt(parsed.getExpr()).filter(this::isDecimal);
            if (decimal.isPresent()) {
                // Through a function it keeps its digits.
                return compile("coalesce(" + decimal.get() + ")");
            }
            findVariables(parsed);
            callAt(parsed.getExpr()).ifPresent(call -> call.keepsDigits = true);
            for (Call call : calls.values()) {
                resolve(call, environment().build().check(parsed).getAst());
            }
            Cel cel = environment().build();
            CelAbstractSyntaxTree checked = cel.check(parsed).getAst();
            return new Expression(
                    cel.createProgram(checked),
                    MeteredNodes.of(checked, this::builtInName),
                    kindOf(checked.getExpr(), checked),
                    Set.copyOf(variables.keySet().stream()
                            .map(name -> name.replace(Expression.EXACT, ""))
                            .toList()),
                    callAt(parsed.getExpr()).map(this::directOf).orElse(null));
        } catch (CelValidationException e) {
            CelIssue issue = e.getErrors().get(0);
            String message = issue.getMessage()
                    .replaceAll("#\\d+| \\(in container ''\\)| \\(candidates: .*", "")
                    .replaceAll("wrapper\\((\\w+)\\)", "$1");
            throw new IllegalArgumentException(
                    message
                            + (issue.getSourceLocation().getColumn() < 0
                                    ? ""
                                    : ", at character "
                                            + (issue.getSourceLocation().getColumn() + 1)),
                    e);
        } catch (CelEvaluationException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /** Null if the call needs CEL, or a check of its size before it runs. A call without a variable may have been computed once. */
    private @Nullable DirectCall directOf(Call call) {
        List<DirectCall.Argument> arguments = call.arguments.stream()
                .flatMap(argument -> nameAt(argument)
                        .filter(name -> DataType.STRING.equals(variables.get(name)))
                        .map(name -> new DirectCall.Argument(name, true))
                        .or(() -> constantAt(argument, CelConstant.Kind.STRING_VALUE)
                                .map(text -> new DirectCall.Argument(text.stringValue(), false)))
                        .stream())
                .toList();
        Overload overload = requireNonNull(call.overload);
        return arguments.size() == call.arguments.size()
                        && arguments.stream().anyMatch(DirectCall.Argument::isVariable)
                        && (overload.result() == Kind.STRING || overload.result() == Kind.MAP)
                        && !Growth.BY_NAME.containsKey(call.function.name())
                ? new DirectCall(overload, arguments)
                : null;
    }

    /** A plug-in's function keeps its numbered name, since it may have taken the name of a built-in one. */
    private String builtInName(String name) {
        Call call = calls.get(name);
        return call != null && BuiltIns.FUNCTIONS.contains(call.function) ? call.function.name() : name;
    }

    private CelExpr rename(ScalarFunction function, List<CelExpr> written, CelMacroExprFactory factory) {
        List<CelExpr> arguments = written.stream()
                .map(argument -> nameAt(argument)
                        .filter(this::isDecimal)
                        .map(name -> factory.newIdentifier(name + Expression.EXACT))
                        .orElse(argument))
                .toList();
        arguments.forEach(argument -> callAt(argument).ifPresent(inner -> inner.keepsDigits = true));
        String name = function.name() + "#" + calls.size();
        calls.put(name, new Call(function, arguments));
        return factory.newGlobalCall(name, arguments);
    }

    private boolean isDecimal(String name) {
        return types.apply(name).map(DataType::kind).equals(Optional.of(Kind.DECIMAL));
    }

    private void findVariables(CelAbstractSyntaxTree parsed) {
        List<CelExpr> nodes = CelNavigableAst.fromAst(parsed)
                .getRoot()
                .allNodes()
                .map(CelNavigableExpr::expr)
                .toList();
        Set<String> local = nodes.stream()
                .filter(node -> node.getKind() == CelExpr.ExprKind.Kind.COMPREHENSION)
                .flatMap(node -> Stream.of(
                        node.comprehension().iterVar(), node.comprehension().accuVar()))
                .collect(Collectors.toCollection(HashSet::new));
        local.add("math");
        Set<Long> insidePath = new HashSet<>();
        List<String> names = new ArrayList<>();
        // CEL reads a.b as one variable if there is one of that name. An outer selection has the higher id.
        for (CelExpr node : nodes.stream()
                .sorted(Comparator.comparingLong(CelExpr::id).reversed())
                .toList()) {
            Optional<String> path = pathAt(node)
                    .filter(name -> !local.contains(name.split("\\.", -1)[0])
                            && !isKeyOfMap(name)
                            && types.apply(name.replace(Expression.EXACT, "")).isPresent());
            if (path.isPresent() && !insidePath.contains(node.id())) {
                names.add(path.get());
                CelNavigableExpr.fromExpr(node).descendants().forEach(inner -> insidePath.add(inner.id()));
            }
        }
        names.forEach(name -> types.apply(name.replace(Expression.EXACT, ""))
                .ifPresent(type -> variables.put(name, type.isText() ? DataType.STRING : type)));
    }

    /** A parser such as JSON's would take query.id for a field of its own, even where query is a map. */
    private boolean isKeyOfMap(String path) {
        int dot = path.indexOf('.');
        return dot > 0
                && types.apply(path.substring(0, dot))
                        .filter(DataType::isCollection)
                        .isPresent();
    }

    private CelBuilder environment() {
        CelBuilder cel = CelFactory.plannerCelBuilder()
                .setOptions(OPTIONS)
                .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
                .addCompilerLibraries(CelExtensions.strings(), CelExtensions.math())
                .addRuntimeLibraries(CelExtensions.strings(), CelExtensions.math());
        variables.forEach((name, type) ->
                cel.addVar(name, CelValues.typeOf(name.endsWith(Expression.EXACT) ? DataType.STRING : type)));
        calls.forEach((name, call) -> {
            int count = call.arguments.size();
            cel.addFunctionDeclarations(CelFunctionDecl.newFunctionDeclaration(
                    name,
                    CelOverloadDecl.newGlobalOverload(
                            name, call.resultType(), Collections.nCopies(count, SimpleType.DYN))));
            cel.addFunctionBindings(new LenientBinding(name, count, call.body));
        });
        return cel;
    }

    private void resolve(Call call, CelAbstractSyntaxTree checked) throws CelEvaluationException {
        List<Optional<Kind>> kinds = call.arguments.stream()
                .map(argument -> kindOf(argument, checked))
                .toList();
        Overload overload = Overload.resolve(call.function, kinds);
        call.overload = overload;
        if (call.function instanceof CheckedFunction function) {
            function.check(call.arguments.stream()
                    .map(argument ->
                            constantAt(argument, CelConstant.Kind.STRING_VALUE).map(CelConstant::stringValue))
                    .toList());
        }
        boolean givesText = call.givesText();
        call.body = values -> {
            List<@Nullable Object> arguments = new ArrayList<>(values.length);
            for (int i = 0; i < values.length; i++) {
                arguments.add(CelValues.fromCel(values[i], kinds.get(i).orElse(Kind.STRING)));
            }
            Object result = overload.call(arguments);
            return CelValues.toCel(givesText && result != null ? result.toString() : result);
        };
        // A secret that is not set fails the load.
        if (call.function.name().equals("secret")
                && call.arguments.stream()
                        .allMatch(argument -> constantAt(argument, CelConstant.Kind.STRING_VALUE)
                                .isPresent())) {
            Object constant = call.body.apply(call.arguments.stream()
                    .map(argument -> argument.constant().stringValue())
                    .toArray());
            call.body = values -> constant;
        }
    }

    /** A column, a call and a small literal keep the narrow types that they have in Hive. */
    private Optional<Kind> kindOf(CelExpr node, CelAbstractSyntaxTree checked) {
        return nameAt(node)
                .map(variables::get)
                .map(DataType::kind)
                .or(() -> callAt(node).map(call -> call.overload).map(Overload::result))
                .or(() -> constantAt(node, CelConstant.Kind.INT64_VALUE)
                        .filter(literal -> literal.int64Value() == (int) literal.int64Value())
                        .map(literal -> Kind.INT32))
                .or(() -> CelValues.kindOf(checked.getTypeOrThrow(node.id())));
    }

    private static Optional<String> nameAt(CelExpr node) {
        return node.getKind() == CelExpr.ExprKind.Kind.IDENT
                ? Optional.of(node.ident().name())
                : Optional.empty();
    }

    /** A name, or names with dots between them. */
    private static Optional<String> pathAt(CelExpr node) {
        return node.getKind() == CelExpr.ExprKind.Kind.SELECT && !node.select().testOnly()
                ? pathAt(node.select().operand())
                        .map(parent -> parent + "." + node.select().field())
                : nameAt(node);
    }

    private Optional<Call> callAt(CelExpr node) {
        return Optional.ofNullable(calls.get(node.callOrDefault().function()));
    }

    private static Optional<CelConstant> constantAt(CelExpr node, CelConstant.Kind kind) {
        return Optional.of(node.constantOrDefault()).filter(constant -> constant.getKind() == kind);
    }
}
