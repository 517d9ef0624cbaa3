package io.logmill.transform.builtin;

import com.google.common.base.CaseFormat;
import io.logmill.api.ScalarFunction;

/** A function whose result is NULL when any argument is. Its name is that of its class, as in url_decode. */
public interface NullPropagating extends ScalarFunction {
    @Override
    default String name() {
        return CaseFormat.UPPER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, getClass().getSimpleName());
    }
}
