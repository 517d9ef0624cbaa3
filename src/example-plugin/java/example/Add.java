package example;

import io.logmill.api.ScalarFunction;
import java.math.BigDecimal;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** example_add(1, 2) is 3, and example_add(1, 2.1) is 3.1. */
public final class Add implements ScalarFunction {
    @Override
    public String name() {
        return "example_add";
    }

    public int evaluate(int... terms) {
        return IntStream.of(terms).reduce(0, Math::addExact);
    }

    public double evaluate(double... terms) {
        return DoubleStream.of(terms).sum();
    }

    public BigDecimal evaluate(BigDecimal first, BigDecimal second) {
        return first.add(second);
    }
}
