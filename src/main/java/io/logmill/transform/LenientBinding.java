package io.logmill.transform;

import com.google.common.collect.ImmutableList;
import dev.cel.common.values.ErrorValue;
import dev.cel.common.values.NullValue;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelFunctionOverload;
import java.util.Collections;

/** Binds a function that is called even if evaluating an argument ran into NULL, which CEL treats as an error. */
@SuppressWarnings("Immutable") // As for the compiler's callbacks.
record LenientBinding(String name, int argumentCount, CelFunctionOverload body) implements CelFunctionBinding {
    @Override
    public String getOverloadId() {
        return name;
    }

    @Override
    public ImmutableList<Class<?>> getArgTypes() {
        return ImmutableList.copyOf(Collections.<Class<?>>nCopies(argumentCount, Object.class));
    }

    @Override
    public boolean isStrict() {
        return false;
    }

    @Override
    public CelFunctionOverload getDefinition() {
        return arguments -> {
            Object[] values = arguments.clone();
            for (int i = 0; i < values.length; i++) {
                Object value = values[i] instanceof ErrorValue error ? error.value() : values[i];
                if (value instanceof Exception failure && !Expression.metNull(failure)) {
                    throw new IllegalStateException(failure);
                }
                values[i] = value instanceof Exception ? NullValue.NULL_VALUE : value;
            }
            return body.apply(values);
        };
    }
}
