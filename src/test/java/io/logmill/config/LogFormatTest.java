package io.logmill.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.logmill.testing.Parsed;
import org.junit.jupiter.api.Test;

class LogFormatTest {
    @Test
    void anNginxDirectiveIsTakenAsItStandsInTheConfiguration() {
        String yaml = """
            parser:
              type: nginx
              log-format: |
                log_format timed '$remote_addr [$time_iso8601] "$request" '
                                 '$status $request_time $upstream_response_time "$http_user_agent"';
            columns: [remote_addr, time_iso8601, path, status, request_time, upstream_response_time, http_user_agent]""";
        assertThat(Parsed.by(
                                yaml,
                                "::1 [2025-05-06T10:00:00+02:00] \"GET /a HTTP/1.1\" 502 0.250 0.1, 0.15 \"a \\x22b\\x22\"")
                        .rows())
                .containsExactly("::1|2025-05-06T08:00:00Z|/a|502|0.25|0.1, 0.15|a \"b\"");
    }

    @Test
    void anApacheDirectiveIsTakenAsItStandsInTheConfiguration() {
        String yaml = """
            parser:
              type: apache
              log-format: 'LogFormat "%v:%p %h %{%Y-%m-%d %T}t \\"%{X-Id}i\\" %>s %D" vhost'""";
        assertThat(Parsed.compile(yaml).schema().names())
                .containsExactly("server", "port", "client", "ts", "x_id", "status", "duration_us");
        assertThat(Parsed.by(yaml, "shop:443 192.0.2.1 2025-05-06 10:00:00 \"-\" 200 731")
                        .rows())
                .containsExactly("shop|443|192.0.2.1|2025-05-06T10:00:00Z|null|200|731");
    }

    @Test
    void aFormatThatCannotBeReadFailsTheLoad() {
        assertThatThrownBy(() -> Parsed.compile("parser: {type: nginx, log-format: '$a$b'}"))
                .hasMessageContaining("where $a ends");
        assertThatThrownBy(() -> Parsed.compile("parser: {type: apache, log-format: '%h %J'}"))
                .hasMessageContaining("%J is not a directive");
    }
}
