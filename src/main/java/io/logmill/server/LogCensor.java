package io.logmill.server;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.turbo.TurboFilter;
import ch.qos.logback.core.spi.FilterReply;
import com.google.common.base.Throwables;
import io.logmill.config.yaml.EnvironmentValues;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;
import org.slf4j.helpers.FormattingTuple;
import org.slf4j.helpers.MessageFormatter;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.stereotype.Component;

/** Hides in the log the values that pipelines read from the environment, whichever library logs them and in whatever layout. */
@Component
final class LogCensor extends TurboFilter implements InitializingBean, DisposableBean {
    @Override
    public void afterPropertiesSet() {
        start();
        ((LoggerContext) LoggerFactory.getILoggerFactory()).addTurboFilter(this);
    }

    @Override
    public void destroy() {
        ((LoggerContext) LoggerFactory.getILoggerFactory()).getTurboFilterList().remove(this);
    }

    @Override
    public FilterReply decide(
            @Nullable Marker marker,
            Logger logger,
            Level level,
            @Nullable String format,
            Object @Nullable [] arguments,
            @Nullable Throwable failure) {
        if (format == null || !EnvironmentValues.hidesAny() || !level.isGreaterOrEqual(logger.getEffectiveLevel())) {
            return FilterReply.NEUTRAL;
        }
        FormattingTuple entry = MessageFormatter.arrayFormat(format, arguments);
        Throwable cause = failure != null ? failure : entry.getThrowable();
        String text = entry.getMessage() + (cause == null ? "" : "\n" + Throwables.getStackTraceAsString(cause));
        String shown = EnvironmentValues.hide(text);
        if (shown.equals(text)) {
            return FilterReply.NEUTRAL;
        }
        logger.log(marker, Logger.FQCN, Level.toLocationAwareLoggerInteger(level), shown, null, null);
        return FilterReply.DENY;
    }
}
