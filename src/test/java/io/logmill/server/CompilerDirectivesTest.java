package io.logmill.server;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CompilerDirectivesTest {
    /** The service goes on silently without them, so a slip in the file would only show as a slow first minute. */
    @Test
    void theJvmTakesThem() {
        assertThat(CompilerDirectives.install()).isTrue();
    }
}
