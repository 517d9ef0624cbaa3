package io.logmill.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.logmill.cli.Main;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.stream.Stream;

/** Runs a command in this JVM. */
public final class Commands {
    private Commands() {}

    public record Run(int status, String out, String err) {
        /** The output of a command that must succeed. */
        public String ok() {
            assertThat(status).as(err).isZero();
            return out;
        }

        /** The message of a command that must refuse its settings. */
        public String refusal() {
            assertThat(status).as(out + err).isEqualTo(2);
            return err;
        }
    }

    public static Run run(byte[] input, Object... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Main.run(
                Stream.of(arguments).map(Object::toString).toList(), new ByteArrayInputStream(input), out, err);
        return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    public static Run run(Object... arguments) {
        return run(new byte[0], arguments);
    }
}
