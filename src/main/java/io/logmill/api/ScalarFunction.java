package io.logmill.api;

/**
 * A function for expressions. Its public methods named {@code evaluate} are its overloads. They take and return the
 * types of {@link ColumnVector#getObject} or their primitives, and the last parameter may take any number of arguments.
 * If NULL meets a primitive parameter, the result is NULL without a call.
 *
 * <p>All threads share one instance, and the same arguments must always give the same result.
 */
public interface ScalarFunction {
    String name();
}
