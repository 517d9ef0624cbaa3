package io.logmill.api;

/**
 * A function for expressions. Its public methods named {@code evaluate} are its overloads. They take and return the types of
 * {@link ColumnVector#getObject} or their primitives, and the last parameter may take any number of arguments. If an argument for
 * a primitive parameter is NULL, the method is not called and the result is NULL.
 *
 * <p>All threads share one instance, and the same arguments must always give the same result.
 */
public interface ScalarFunction {
    String name();
}
