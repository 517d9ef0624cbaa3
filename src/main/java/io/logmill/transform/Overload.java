package io.logmill.transform;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Primitives;
import io.logmill.api.ScalarFunction;
import io.logmill.row.DataType.Kind;
import io.logmill.transform.builtin.NullPropagating;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One {@code evaluate} method, with its parameters laid out for a call with a given number of arguments. */
record Overload(ScalarFunction function, Method method, List<Class<?>> parameters) {
    /** Hive converts a value implicitly to any type further right. */
    private static final List<Kind> WIDENING =
            List.of(Kind.INT8, Kind.INT16, Kind.INT32, Kind.INT64, Kind.DECIMAL, Kind.FLOAT, Kind.DOUBLE, Kind.STRING);

    /** A decimal such as 1e999999999 is small until its digits are written out. */
    private static final int MAX_SCALE = 100_000;

    private static final Map<Class<?>, Kind> KINDS = Map.ofEntries(
            Map.entry(Boolean.class, Kind.BOOL),
            Map.entry(Byte.class, Kind.INT8),
            Map.entry(Short.class, Kind.INT16),
            Map.entry(Integer.class, Kind.INT32),
            Map.entry(Long.class, Kind.INT64),
            Map.entry(Float.class, Kind.FLOAT),
            Map.entry(Double.class, Kind.DOUBLE),
            Map.entry(BigDecimal.class, Kind.DECIMAL),
            Map.entry(String.class, Kind.STRING),
            Map.entry(byte[].class, Kind.BINARY),
            Map.entry(LocalDate.class, Kind.DATE),
            Map.entry(Instant.class, Kind.TIMESTAMP));

    /**
     * Chooses as Hive does: the fewest conversions, then the most arguments that stay in their family, then the narrowest numbers.
     *
     * @param arguments empty for the literal null
     * @throws IllegalArgumentException if none fits, or several fit equally well
     */
    static Overload resolve(ScalarFunction function, List<Optional<Kind>> arguments) {
        List<Method> methods = Stream.of(function.getClass().getMethods())
                .filter(method -> method.getName().equals("evaluate") && !method.isBridge())
                .sorted(Comparator.comparing(Overload::describe))
                .toList();
        Comparator<Overload> preference = Comparator.<Overload>comparingLong(
                        overload -> overload.count(arguments, (given, wanted) -> given != wanted))
                .thenComparingLong(
                        overload -> overload.count(arguments, (given, wanted) -> familyOf(given) != familyOf(wanted)))
                .thenComparingInt(overload -> overload.widestNumber());
        List<Overload> fitting = methods.stream()
                .map(method -> new Overload(function, method, expand(method, arguments.size())))
                .filter(overload -> overload.parameters.size() == arguments.size()
                        && overload.count(arguments, (given, wanted) -> !converts(given, wanted)) == 0)
                .sorted(preference)
                .toList();
        String call = function.name()
                + arguments.stream()
                        .map(kind -> kind.map(Overload::nameOf).orElse("null"))
                        .collect(Collectors.joining(", ", "(", ")"));
        if (fitting.isEmpty()) {
            throw new IllegalArgumentException("there is no " + call + ". It takes "
                    + methods.stream().map(Overload::describe).collect(Collectors.joining(" or ")));
        } else if (fitting.size() > 1 && preference.compare(fitting.get(0), fitting.get(1)) == 0) {
            throw new IllegalArgumentException(call + " is ambiguous: it fits " + describe(fitting.get(0).method)
                    + " and " + describe(fitting.get(1).method) + " equally well");
        }
        fitting.get(0).method.trySetAccessible();
        return fitting.get(0);
    }

    private static List<Class<?>> expand(Method method, int count) {
        List<Class<?>> parameters = new ArrayList<>(List.of(method.getParameterTypes()));
        if (method.isVarArgs()) {
            Class<?> repeated = parameters.remove(parameters.size() - 1).getComponentType();
            parameters.addAll(Collections.nCopies(Math.max(0, count - parameters.size()), repeated));
        }
        return parameters;
    }

    private long count(List<Optional<Kind>> arguments, BiPredicate<Kind, Kind> test) {
        return IntStream.range(0, arguments.size())
                .filter(i -> arguments
                        .get(i)
                        .filter(given -> test.test(given, kindOf(parameters.get(i))))
                        .isPresent())
                .count();
    }

    private int widestNumber() {
        return parameters.stream()
                .map(Overload::kindOf)
                .filter(kind -> familyOf(kind) == Kind.DOUBLE)
                .mapToInt(WIDENING::indexOf)
                .max()
                .orElse(-1);
    }

    private static boolean converts(Kind from, Kind to) {
        return from == to
                || (WIDENING.contains(from) && WIDENING.indexOf(from) < WIDENING.indexOf(to))
                || (from == Kind.STRING && to == Kind.DOUBLE)
                || (familyOf(from) == Kind.TIMESTAMP && to == Kind.STRING);
    }

    private static Kind familyOf(Kind kind) {
        return kind == Kind.DATE ? Kind.TIMESTAMP : WIDENING.contains(kind) && kind != Kind.STRING ? Kind.DOUBLE : kind;
    }

    private static Kind kindOf(Class<?> type) {
        Kind kind = KINDS.get(Primitives.wrap(type));
        if (kind == null) {
            throw new IllegalArgumentException(
                    "an evaluate method uses " + type.getName() + ", which no column type stands for");
        }
        return kind;
    }

    static String nameOf(Kind kind) {
        return kind.name().toLowerCase(Locale.ROOT);
    }

    private static String describe(Method method) {
        return expand(method, method.getParameterCount()).stream()
                .map(type -> nameOf(kindOf(type)))
                .collect(Collectors.joining(", ", "(", method.isVarArgs() ? "...)" : ")"));
    }

    Kind result() {
        return switch (method.getGenericReturnType().getTypeName()) {
            case "java.util.List<java.lang.String>" -> Kind.ARRAY;
            case "java.util.Map<java.lang.String, java.lang.String>" -> Kind.MAP;
            default -> kindOf(method.getReturnType());
        };
    }

    /** Throws {@link IllegalArgumentException} with whatever went wrong. */
    @Nullable
    Object call(List<@Nullable Object> arguments) {
        int fixed = method.getParameterCount() - (method.isVarArgs() ? 1 : 0);
        @Nullable Object[] values = new Object[method.getParameterCount()];
        try {
            if (method.isVarArgs()) {
                values[fixed] = Array.newInstance(
                        method.getParameterTypes()[fixed].getComponentType(), arguments.size() - fixed);
            }
            for (int i = 0; i < arguments.size(); i++) {
                Object argument = arguments.get(i);
                if (argument == null && parameters.get(i).isPrimitive()) {
                    return null;
                }
                Object value = argument == null || parameters.get(i).isInstance(argument)
                        ? argument
                        : convert(argument, kindOf(parameters.get(i)));
                if (i < fixed) {
                    values[i] = value;
                } else if (value != null) {
                    Array.set(requireNonNull(values[fixed]), i - fixed, value);
                }
            }
            // The built-in functions of text have no use for NULL.
            Object result = function instanceof NullPropagating && arguments.contains(null)
                    ? null
                    : method.invoke(function, values);
            if (result instanceof BigDecimal decimal && Math.abs((long) decimal.scale()) > MAX_SCALE) {
                throw new IllegalArgumentException(function.name() + ": the decimal has too many digits");
            }
            return result;
        } catch (ReflectiveOperationException | NumberFormatException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw new IllegalArgumentException(
                    function.name() + ": " + (cause instanceof IllegalArgumentException ? cause.getMessage() : cause),
                    cause);
        }
    }

    private static Object convert(Object value, Kind wanted) {
        if (value instanceof Number number) {
            return switch (wanted) {
                case INT8 -> number.byteValue();
                case INT16 -> number.shortValue();
                case INT32 -> number.intValue();
                case INT64 -> number.longValue();
                case FLOAT -> number.floatValue();
                case DOUBLE -> number.doubleValue();
                case DECIMAL -> number instanceof BigDecimal ? number : BigDecimal.valueOf(number.longValue());
                default -> number instanceof BigDecimal decimal ? decimal.toPlainString() : number.toString();
            };
        }
        return wanted == Kind.STRING
                ? value.toString()
                : wanted == Kind.DOUBLE ? Double.valueOf((String) value) : value;
    }
}
